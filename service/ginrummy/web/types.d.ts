// The parts of the API's replies that the table reads. openapi.json is the full description.

export interface Move {
  type: string;
  card?: string;
}

export interface Player {
  seat: number;
  name: string;
  joined: boolean;
  status: string;
  score: number;
  card_count: number;
}

export interface Arranged {
  seat: number;
  melds: string[][];
  deadwood: string[];
  deadwood_points: number;
}

export interface HandResult {
  number: number;
  outcome: string;
  knocker: number | null;
  winner: number | null;
  players: (Arranged & { layoffs: string[]; points: number })[];
  doubled: boolean;
}

export interface Game {
  id: string;
  version: number;
  status: string;
  rules: { preset: string; target_score: number };
  players: Player[];
  hand_number: number;
  dealer: number | null;
  turn: number | null;
  phase: string | null;
  knock_limit: number;
  doubled: boolean;
  stock_count: number;
  discard_pile: string[];
  you: (Arranged & { cards: string[]; drawn: string | null }) | null;
  legal_moves: Move[];
  last_hand: HandResult | null;
  winner: number | null;
  last_event_id: number;
  hints: boolean;
  turn_deadline: string | null;
  rematch_id: string | null;
}

export interface GameEvent {
  id: number;
  type: string;
  seat?: number;
  card?: string | null;
  hand_number?: number;
  upcard?: string;
  result?: HandResult;
  winner?: number | null;
}

export interface Scores {
  scoring: string;
  totals: number[];
  final_totals: number[] | null;
  hands: HandResult[];
  columns?: { totals: number[]; winner: number | null }[];
}

/** What the table shows besides the game. */
export interface Display {
  news: string[];
  notice: string;
  selected: string | null;
  busy: boolean;
  offline: boolean;
  /** The seat whose move is being shown, and where its card went. */
  acting: { seat: number; type: string } | null;
}

export interface Actions {
  move(move: Move): void;
  select(card: string): void;
  hint(): void;
  scores(): void;
  resign(): void;
  rematch(): void;
}
