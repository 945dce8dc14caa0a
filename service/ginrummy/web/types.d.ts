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

/** What both a game's view and its file for staff say. */
export type Seating = Pick<
  Game,
  "id" | "players" | "rules" | "clock" | "hand_number" | "winner" | "end_reason"
> &
  Partial<Pick<Game, "you" | "contest">>;

/** Words a message in one language. */
export interface Translate {
  (key: string, values?: Record<string, unknown>): string;
  language: string;
  /** The service's text, unless the catalogue has its code. */
  worded(message: { code: string; params?: Record<string, unknown>; text: string }): string;
  /** An app's own rule set goes by its name, unless the catalogue has it. */
  preset(name: string): string;
  /** The same for an emote of the app's own. */
  emote(id: string): string;
  figure(value: number, digits?: number): string;
  signed(value: number, digits?: number): string;
  time(moment: string): string;
  day(date: string): string;
}

/** What the table shows besides the game. */
export interface Display {
  news: string[];
  notice: string;
  selected: Card | null;
  busy: boolean;
  offline: boolean;
  /** The seats whose people are not connected. */
  away: number[];
  /** A lesson or a practice hand: it has no resigning, no rematch and no score sheet. */
  isGuided: boolean;
  mayOfferRematch: boolean;
  hasPlayerLinks: boolean;
  /** Null if the host has turned the sounds off. */
  hasSound: boolean | null;
  /** The player's own order of their cards, or null while the hand is sorted for them. */
  order: Card[] | null;
  hint: Reply["Hint"] | null;
  /** The cards that the player has chosen to lay off. */
  layoffs: Card[];
  /** Those that can be sent now. */
  emotes: string[];
  isChoosingEmote: boolean;
  /** By seat: the emote that has just come. */
  bubbles: Record<number, string | undefined>;
}

export type Actions = ReturnType<typeof import("./table/actions.js").actionsAt>;

/** All that drawing the table needs. */
export interface Scene {
  game: Game;
  display: Display;
  actions: Actions;
  t: Translate;
}

/** What a screen of the site or the console is given. `signal` aborts when the visitor goes elsewhere. */
export interface Visit {
  place: URLSearchParams;
  signal: AbortSignal;
  show(...content: (Node | string | false | null | undefined)[]): void;
}
