// Replies are typed from the OpenAPI document: `make lint` generates the module "#api".
import type { components } from "#api";

export type Reply = components["schemas"];
export type Card = Reply["Card"];
export type Game = Reply["Game"];
export type GameEvent = Reply["Event"];
export type HandResult = Reply["HandResult"];
export type Move = Reply["Move"];
export type Player = Reply["Player"];
export type Rules = Reply["Rules"];
export type Scores = Reply["Scores"];

/** Words a message in one language. */
export interface Translate {
  (key: string, values?: Record<string, string | number>): string;
  language: string;
}

/** What the table shows besides the game. */
export interface Display {
  news: string[];
  notice: string;
  selected: Card | null;
  busy: boolean;
  offline: boolean;
  /** The player's own order of their cards, or null while the hand is sorted for them. */
  order: Card[] | null;
  columns: Scores["columns"];
}

export interface Actions {
  move(move: Move): void;
  select(card: Card): void;
  arrange(order: Card[] | null): void;
  hint(): void;
  help(): void;
  scores(): void;
  resign(): void;
  rematch(): void;
  declineRematch(): void;
}

/** All that drawing the table needs. */
export interface Scene {
  game: Game;
  display: Display;
  actions: Actions;
  t: Translate;
}

/** What a screen of the page is given. `signal` aborts when the visitor goes elsewhere. */
export interface Visit {
  place: URLSearchParams;
  signal: AbortSignal;
  show(...content: (Node | string | false | null | undefined)[]): void;
}
