// The one place that knows what needs the player now: a round, an offer, a turn or a friend request.
/** @import { Reply } from "../types" */
/** @import { Site } from "./site.js" */
import { lastHandSeen } from "../common/memory.js";

/** @typedef {Reply["ListedGame"]} Listed */

const REFRESH_SECONDS = 20;
const MOST_REQUESTS = 10;
const BY_URGENCY = ["round", "game_started", "rematch_offered", "challenged", "your_turn"];

/** @param {Pick<Listed, "status" | "players" | "seat">} game */
export const isOffer = ({ status, players, seat }) => status === "waiting" && !players[seat].joined;

/** It raises `change` after each reading. */
export class Needs extends EventTarget {
  /** The player's unfinished games. @type {Listed[]} */
  games = [];
  /** Those who ask to be friends. @type {Reply["Friend"][]} */
  requests = [];
  #site;
  #readings = 0;

  /** @param {Site} site */
  constructor(site) {
    super();
    this.#site = site;
  }

  follow() {
    return this.#site.keepFresh(() => this.refresh(), REFRESH_SECONDS, this.#site.signal);
  }

  async refresh() {
    const [reading, site] = [++this.#readings, this.#site];
    /** @type {[Reply["FriendList"], ...Reply["GameList"][]]} */
    const [{ friends }, ...pages] = await Promise.all([
      site.ask("players/me/friends", { query: { limit: MOST_REQUESTS } }), // requests come first
      ...["playing", "waiting"].map((status) =>
        site.ask("players/me/games", { query: { status, limit: 200, practice: false } }),
      ),
    ]);
    if (reading !== this.#readings) return;
    // A game that starts between the reads is in both. Its first row is the newer one.
    this.games = pages
      .flatMap(({ games }) => games)
      .filter((game, place, all) => all.findIndex(({ id }) => id === game.id) === place);
    this.requests = friends.filter(({ state }) => state === "received");
    this.dispatchEvent(new Event("change"));
  }

  /** The games that wait for the player, the most urgent first. */
  get ofGames() {
    return BY_URGENCY.flatMap((kind) =>
      this.games.filter((game) => kindOf(game) === kind).map((game) => ({ kind, game })),
    );
  }
}

/** @param {Listed} game */
function kindOf(game) {
  if (isOffer(game)) return game.rematch_of ? "rematch_offered" : "challenged";
  const hasPeople = game.players.some(({ seat, bot }) => seat !== game.seat && !bot); // bots can wait
  if (game.status !== "playing" || game.out || !hasPeople) return null;
  if (game.tournament_id) return "round";
  if (game.your_turn) return "your_turn";
  return lastHandSeen(game.id, game.seat) === null ? "game_started" : null;
}
