// Noticing that the table has been cut off from the service, or another player from the table.
/** @import { Table } from "../client/index.js" */
/** @import { Game, Reply } from "../types" */
/** @import { Sitting } from "./sitting.js" */
import { every } from "../common/dom.js";
import { hasCompany } from "./words.js";

const LOOK_MS = 10_000;

export class Lookout {
  #sitting;
  /** @type {Table | null} */
  #table = null;
  #isReading = false;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  /** @param {Table} table */
  watch(table) {
    const { signal } = this.#sitting;
    const onReturn = () => document.hidden || this.#readAgain();
    this.#table = table;
    addEventListener("online", onReturn, { signal });
    document.addEventListener("visibilitychange", onReturn, { signal });
    every(LOOK_MS, () => this.#look(table), signal);
  }

  /** One request that gets through does not show that the table is up to date.
   * @param {boolean} isOnline what became of a request */
  note(isOnline) {
    if (!isOnline) this.#readAgain();
    this.#show(!isOnline || (this.#isReading && this.#sitting.display.offline));
  }

  /** @param {boolean} offline */
  #show(offline) {
    if (offline !== this.#sitting.display.offline) this.#sitting.update({ offline });
  }

  async #readAgain() {
    const table = this.#table;
    if (!table || this.#isReading) return;
    this.#isReading = true;
    await table.reconnect().catch(() => {}); // the table's own listening meets the same refusal
    this.#isReading = false;
    this.#show(false);
  }

  /** @param {Table} table */
  async #look(table) {
    const { you, status, legal_moves: moves } = table.game;
    const ask = (/** @type {string} */ rest) => table.call(rest, { patience: 0 }).catch(() => null);
    if (!you || status === "finished" || this.#sitting.display.isGuided) return;
    if (!hasCompany(table.game)) return;
    /** @type {[Game | null, Reply["PresenceList"] | null]} */
    const [now, presence] = await Promise.all([
      moves.length ? null : ask(""),
      status === "playing" ? ask("/presence") : null,
    ]);
    if (now && now.version > table.game.version) this.#readAgain(); // the stream has not said so
    const away = presence?.seats.filter(({ connected }) => !connected).map(({ seat }) => seat);
    if (away && String(away) !== String(this.#sitting.display.away)) this.#sitting.update({ away });
  }
}
