// One game at the service, as one seat or the public sees it.
/** @import { Reply } from "./index.js" */
/** @import { CallOptions, Session, Settings } from "./session.js" */
import { backOff, randomHex, Refusal, sleep, stopIfAborted, withQuery } from "./requests.js";
import { readStream } from "./stream.js";

export const POLL_SECONDS = 25;

/**
 * With `restored`, `events` start again: the service was restored, or a quick match moved.
 * @typedef {{events: Reply["Event"][], game: Reply["Game"], restored: boolean}} Change
 */

export class Table {
  /** @type {Reply["Credential"][]} */
  credentials = [];
  /** What led to `game`, each once and in order. @type {Reply["Event"][]} */
  events = [];
  #session;
  #settings;
  #recent;
  /** Whether it goes along when a quick match moves its seat to another game. */
  #followsMoves = false;
  /** How many of `events` have been handed on, and with which view. */
  #told = { count: 0, game: /** @type {Reply["Game"] | null} */ (null), restored: false };
  #seenVersion = 0;
  #wake = () => {};
  #hangUp = () => {};
  /** Replies are taken in one at a time. @type {Promise<unknown>} */
  #taking = Promise.resolve();

  /**
   * Use `Client.table`.
   * @param {Session} session @param {Reply["Game"]} game @param {Settings} settings
   * @param {number} recent
   */
  constructor(session, game, settings, recent) {
    this.#session = session;
    this.#settings = settings;
    this.#recent = recent;
    this.id = game.id;
    /** The latest view. @type {Reply["Game"]} */
    this.game = game;
  }

  /**
   * @param {Session} session @param {string} gameId
   * @param {Settings & {recent?: number, followsMoves?: boolean}} [options]
   */
  static async open(session, gameId, { recent = Infinity, followsMoves = false, ...given } = {}) {
    const settings = { token: session.settings.token, ...given };
    const game = await session.call(`games/${encodeURIComponent(gameId)}`, settings);
    const table = new Table(session, game, settings, recent);
    table.#followsMoves = followsMoves;
    await ((await table.#finishMove()) ? table.refresh() : table.#take(game, [], settings));
    return table;
  }

  /** A route of this game, such as "/scores". @param {string} rest @param {CallOptions} [options] */
  call(rest, options) {
    return this.#session.call(`games/${this.id}${rest}`, { ...this.#settings, ...options });
  }

  /** @param {CallOptions} [options] */
  refresh({ wait, ...options } = {}) {
    return this.#read(options, { wait });
  }

  /** A connection can die in silence. After any sign of that, drop it and read the game again. */
  reconnect() {
    this.#hangUp();
    return this.refresh();
  }

  /**
   * The game as it stands, and then each change until its end.
   * @param {{afterEnd?: boolean}} [options] `afterEnd` goes on, to show offers of a rematch
   * @returns {AsyncGenerator<Change, void>}
   */
  async *follow({ afterEnd = false } = {}) {
    const [control, outer] = [
      new AbortController(),
      this.#settings.signal ?? this.#session.settings.signal,
    ];
    const stop = () => control.abort();
    outer?.addEventListener("abort", stop);
    /** @type {unknown} */
    let failure = null;
    this.#listen(control.signal).catch((error) => ((failure = error), this.#wake()));
    try {
      for (;;) {
        stopIfAborted(outer);
        const { game, events } = this;
        const { count, restored, game: told } = this.#told;
        if (game !== told) {
          this.#told = { count: events.length, game, restored: false };
          this.#seenVersion = game.version;
          yield { events: events.slice(count), game, restored };
        } else if (failure) throw failure;
        else if (game.status === "finished" && !afterEnd) return;
        else await new Promise((resolve) => (this.#wake = () => resolve(null)));
      }
    } finally {
      this.#told.game = null;
      outer?.removeEventListener("abort", stop);
      stop();
    }
  }

  /**
   * It is refused if the game is no longer at `version`. `game` is then up to date.
   * @param {Reply["Move"]} move
   * @param {number | null} [version] by default that of the last change or own move; null for any
   */
  async move(move, version = this.#told.game ? this.#seenVersion : this.game.version) {
    await this.#finishMove();
    const options = { ...this.#settings, body: { ...move, expected_version: version } };
    try {
      const reply = await this.#session.callDurably(this.#slot, `games/${this.id}/moves`, options);
      this.#seenVersion = reply.game.version;
      await this.#take(reply.game, reply.events, {});
    } catch (error) {
      if (error instanceof Refusal && error.status === 409) await this.refresh();
      throw error;
    }
  }

  /**
   * Play to the end.
   * @param {(game: Reply["Game"], events: Reply["Event"][]) => Reply["Move"] | Promise<Reply["Move"]>} choose
   * @returns {Promise<Reply["Scores"]>}
   */
  async play(choose) {
    for await (const { game } of this.follow()) {
      if (!game.legal_moves.length) continue;
      await this.move(await choose(game, this.events), game.version).catch((error) => {
        const hasMovedOn = error instanceof Refusal && error.status === 409 && this.game !== game;
        if (!hasMovedOn) throw error;
      });
    }
    return this.scores();
  }

  /** Offer one, or accept the offer. The new game waits until every person has asked. */
  async rematch() {
    const { game } = await this.call("/rematch", { body: { entropy: randomHex() } });
    return Table.open(this.#session, game.id, this.#settings);
  }

  /** @param {string} emote */
  async emote(emote) {
    await this.call("/emotes", { body: { emote } });
  }

  /** @returns {Promise<Reply["Hint"]>} */
  hint() {
    return this.call("/hint");
  }

  /** @returns {Promise<Reply["Scores"]>} */
  scores() {
    return this.call("/scores");
  }

  /** It waits until the review is ready. @param {(progress: number) => void} [onProgress]
   * @returns {Promise<Reply["Review"]>} */
  async review(onProgress) {
    for (let wait = 0; ; wait = onProgress ? 1 : POLL_SECONDS) {
      const reply = await this.call("/review", { wait });
      if (!("progress" in reply)) return reply;
      onProgress?.(reply.progress);
    }
  }

  get #slot() {
    return `move:${this.id}:${this.game.you?.seat}`;
  }

  async #finishMove() {
    if (!(await this.#session.recall(this.#slot))) return false;
    const sent = this.#session.callDurably(this.#slot, `games/${this.id}/moves`, this.#settings);
    await sent.catch((error) => {
      if (!(error instanceof Refusal)) throw error; // else the game has gone on without it
    });
    return true;
  }

  /** @param {CallOptions} terms @param {CallOptions} waiting more terms, for the view alone */
  async #read(terms, waiting) {
    const asked = this.game;
    const query = { after_version: asked.version };
    const game = await this.call("", { ...terms, ...waiting, query });
    // Asked after `asked` had come, so an older view than that is no slow reply.
    await this.#take(game, [], terms, asked);
  }

  /** A stream ends with the game, so after that it polls. @param {AbortSignal} signal */
  async #listen(signal) {
    const [session, terms] = [this.#session, { signal, patience: Infinity }];
    let mayStream = session.connection.canStream;
    signal.addEventListener("abort", () => this.#hangUp());
    for (let failures = 0; !signal.aborted;) {
      const line = new AbortController();
      this.#hangUp = () => line.abort();
      if (!mayStream || this.game.status === "finished") {
        await this.#read(terms, { wait: POLL_SECONDS, signal: line.signal }).catch((error) => {
          if (!line.signal.aborted) throw error;
        });
        failures = line.signal.aborted ? failures + 1 : 0;
        if (failures) await sleep(backOff(failures), signal);
        continue;
      }
      const before = this.game;
      const query = { views: true, after: before.last_event_id };
      const url = withQuery(`${session.url}/v1/games/${this.id}/stream`, query);
      const headers = session.headersFor({ ...session.settings, ...this.#settings });
      const works = await readStream(url, headers, line.signal, (game, events) =>
        this.#take(game, events, terms),
      );
      mayStream = works || line.signal.aborted;
      failures = this.game === before ? failures + 1 : 0;
      if (failures) await sleep(backOff(failures), signal);
      await this.refresh(terms); // it tells a refusal, and a restore, from a broken connection
    }
    stopIfAborted(signal);
  }

  /**
   * Add the events that lead to a view, and fetch any that did not come with it.
   * @param {Reply["Game"]} game @param {Reply["Event"][]} sent @param {CallOptions} terms
   * @param {Reply["Game"]} [asked] with this, the last event is checked even if nothing is new
   */
  #take(game, sent, terms, asked) {
    const take = async () => {
      if (game.id !== this.id) return; // a slow reply about the game that it has left
      const isFirst = game === this.game;
      const isStale = !isFirst && game.version <= this.game.version;
      if (isStale && asked !== this.game) return;
      const known = this.events[this.events.length - 1]?.id ?? 0;
      const news = sent.filter(({ id }) => id > known && id <= game.last_event_id);
      const isWhole = !asked && news.length === game.last_event_id - known;
      let found = isWhole ? news : await this.#eventsUpTo(game, terms);
      if (found && isStale && game.version === this.game.version) return;
      while (!found || (game.moved_to && this.#followsMoves)) {
        if (game.moved_to && this.#followsMoves) this.id = game.moved_to;
        [this.events, this.#told.count, this.#told.restored] = [[], 0, true];
        found = await this.#eventsUpTo((game = await this.call("", terms)), terms);
      }
      [this.game, this.events] = [game, [...this.events, ...found]];
      this.#wake();
    };
    const taken = this.#taking.then(take);
    this.#taking = taken.catch(() => {});
    return taken;
  }

  /**
   * The last event that we have is read again. If that has changed, the answer is null.
   * @param {Reply["Game"]} game @param {CallOptions} terms
   */
  async #eventsUpTo({ last_event_id: end }, terms) {
    const [last] = this.events.slice(-1);
    if (last && last.id > end) return null;
    const start = last ? last.id - 1 : Math.max(end - Math.max(this.#recent, 1), 0);
    /** @type {Reply["Event"][]} */
    const found = [];
    for (let after; (after = start + found.length) < end;) {
      const query = { after, limit: Math.min(end - after, 1000) };
      const page = await this.call("/events", { ...terms, query }).catch((error) => {
        if (!(error instanceof Refusal && error.status === 422)) throw error;
      });
      if (!page?.events.length) return null;
      found.push(...page.events);
    }
    if (!last) return found;
    return JSON.stringify(found[0]) === JSON.stringify(last) ? found.slice(1) : null;
  }
}
