// One viewer's link to one game. It hands on each event once and in order, and then the view.
/** @import { Game, GameEvent, Move } from "../types" */
/** @import { CallOptions } from "../common/api.js" */
import { call } from "../common/api.js";

const POLL_SECONDS = 25;
const MOST_EVENTS = 1000;

export class Seat {
  #games;
  #gameId;
  #options;
  #onChange;
  /** The latest view. @type {Game | null} */
  #game = null;
  #shown = Promise.resolve();

  /**
   * @param {string} server @param {string} gameId @param {CallOptions} options
   * @param {(events: GameEvent[], game: Game) => Promise<void>} onChange
   */
  constructor(server, gameId, options, onChange) {
    this.#games = `${server.replace(/\/$/, "")}/v1/games/`;
    this.#gameId = gameId;
    this.#options = options;
    this.#onChange = onChange;
  }

  get #lastEventId() {
    return this.#game?.last_event_id ?? 0;
  }

  /** @param {string} path @param {CallOptions} [options] @param {string} [gameId] */
  ask(path, options = {}, gameId = this.#gameId) {
    return call(this.#games + encodeURIComponent(gameId) + path, { ...this.#options, ...options });
  }

  /**
   * Follow the game, also after its end, when a rematch may be offered. A long poll can carry the
   * token; EventSource cannot. It returns only if the service was restored to an earlier state.
   */
  async follow() {
    this.#deliver([], await this.ask(""));
    for (;;) {
      const known = this.#game?.version ?? 0;
      const game = await this.ask("", { query: { after_version: known }, wait: POLL_SECONDS });
      if (game.version < known) return;
      await this.#catchUp([], game);
    }
  }

  /** @param {Move} move @param {number | null} version */
  async move(move, version) {
    const reply = await this.ask("/moves", { body: { ...move, expected_version: version } });
    await this.#catchUp(reply.events, reply.game);
    await this.#shown;
  }

  /** Fetch any events that lie between those already shown and this view.
   * @param {GameEvent[]} events @param {Game} game */
  async #catchUp(events, game) {
    const isNews = (/** @type {GameEvent} */ { id }) =>
      id > this.#lastEventId && id <= game.last_event_id;
    let news = events.filter(isNews);
    if (news.length < game.last_event_id - this.#lastEventId) news = [];
    for (let after; (after = news.at(-1)?.id ?? this.#lastEventId) < game.last_event_id;) {
      const page = await this.ask("/events", { query: { after, limit: MOST_EVENTS } });
      if (!page.events.length) break;
      news.push(...page.events);
    }
    this.#deliver(news.filter(isNews), game);
  }

  /** @param {GameEvent[]} events @param {Game} game */
  #deliver(events, game) {
    if (game.version <= (this.#game?.version ?? 0)) return;
    this.#game = game;
    this.#shown = this.#shown
      .then(() => this.#onChange(events, game))
      .catch((error) => this.#options.signal?.aborted || reportError(error))
      .then(() => {});
  }
}
