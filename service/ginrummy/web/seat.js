// One viewer's link to one game. It hands on each event once and in order, and then the view.
/** @import { Game, GameEvent, Move } from "./types" */
import { call } from "./api.js";
import { pause } from "./dom.js";

const POLL_SECONDS = 25;
const REMATCH_POLL_MS = 2500;

/**
 * @typedef {object} Listener
 * @property {(events: GameEvent[], game: Game) => Promise<void>} onChange
 * @property {(online: boolean) => void} onConnection
 */

export class Seat {
  #url;
  #options;
  #listener;
  /** The latest view. @type {Game | null} */
  #game = null;
  #shown = Promise.resolve();

  /**
   * @param {string} server @param {string} gameId @param {string | null} token
   * @param {AbortSignal} signal @param {Listener} listener
   */
  constructor(server, gameId, token, signal, listener) {
    this.#url = `${server.replace(/\/$/, "")}/v1/games/${encodeURIComponent(gameId)}`;
    this.#options = { token, signal, onConnection: listener.onConnection };
    this.#listener = listener;
  }

  get #lastEventId() {
    return this.#game?.last_event_id ?? 0;
  }

  /** @param {string} path @param {Parameters<typeof call>[1]} [options] */
  ask(path, options = {}) {
    return call(this.#url + path, { ...this.#options, ...options });
  }

  /** Follow the game until it is refused or aborted. A long poll can carry the token; EventSource cannot. */
  async follow() {
    this.#deliver([], await this.ask(""));
    while (this.#game?.status !== "finished") {
      const page = await this.ask(`/events?after=${this.#lastEventId}&wait=${POLL_SECONDS}`, {
        seconds: POLL_SECONDS + 10,
      });
      if (page.last_event_id > this.#lastEventId)
        await this.#catchUp(page.events, await this.ask(""));
    }
    // A rematch is no event of the old game, so it is looked for in the view.
    while (this.#game.you && this.#game.hand_number && !this.#game.rematch_id) {
      await pause(REMATCH_POLL_MS);
      this.#options.signal.throwIfAborted();
      if (!document.hidden) this.#deliver([], await this.ask(""));
    }
  }

  /** @param {Move} move @param {number | null} version */
  async move(move, version) {
    const reply = await this.ask("/moves", { body: { ...move, expected_version: version } });
    await this.#catchUp(reply.events, reply.game);
  }

  /** Fetch any events that lie between those already shown and this view. @param {GameEvent[]} events @param {Game} game */
  async #catchUp(events, game) {
    let news = events.filter(({ id }) => id > this.#lastEventId);
    if (news.length < game.last_event_id - this.#lastEventId) {
      news = (await this.ask(`/events?after=${this.#lastEventId}&limit=1000`)).events;
    }
    await this.#deliver(
      news.filter(({ id }) => id > this.#lastEventId && id <= game.last_event_id),
      game,
    );
  }

  /** @param {GameEvent[]} events @param {Game} game */
  #deliver(events, game) {
    if (game.version > (this.#game?.version ?? 0)) {
      this.#game = game;
      this.#shown = this.#shown
        .then(() => this.#listener.onChange(events, game))
        .catch(reportError);
    }
    return this.#shown;
  }
}
