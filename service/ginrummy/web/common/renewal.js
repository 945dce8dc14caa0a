// Asking the host for the next token for its page, and going on with that one.
/** @import { Client } from "../client/index.js" */
/** @import { GinElement } from "./element.js" */
import { areAlike, expiryOf } from "../client/tokens.js";
import { every, pause } from "./dom.js";

const [ASK_BEFORE_MS, ASK_AGAIN_MS, PATIENCE_MS] = [30_000, 10_000, 30_000];

export class Renewal {
  #host;
  #client;
  #askedAt = -Infinity;

  /** @param {GinElement} host @param {Client} client @param {AbortSignal} signal */
  constructor(host, client, signal) {
    this.#host = host;
    this.#client = client;
    client.settings.onExpired = () => this.#waitForNext(signal);
    const isDue = () => expiryOf(client.settings.token) - client.now() < ASK_BEFORE_MS;
    every(1000, () => isDue() && this.#ask(), signal);
  }

  /** @param {string | null} token @returns {boolean} whether it is the same player's next one */
  take(token) {
    const isNext = areAlike(token, this.#client.settings.token);
    if (isNext) this.#client.settings.token = token;
    return isNext;
  }

  /** @param {AbortSignal} signal */
  async #waitForNext(signal) {
    const [{ settings }, giveUpAt] = [this.#client, performance.now() + PATIENCE_MS];
    for (const { token } = settings; token === settings.token; await pause(100)) {
      if (signal.aborted || performance.now() > giveUpAt) return;
      this.#ask();
    }
  }

  #ask() {
    if (performance.now() - this.#askedAt < ASK_AGAIN_MS) return;
    this.#askedAt = performance.now();
    const detail = "The token is about to expire. Set a new one.";
    this.#host.raise("gin-error", { code: "token_expired", detail, params: {}, fatal: false });
  }
}
