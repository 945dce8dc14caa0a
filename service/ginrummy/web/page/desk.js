// What the screens of the site and of the console share: asking the service, and saying what came of it.
/** @import { Client } from "../client/client.js" */
/** @import { Refusal } from "../client/requests.js" */
/** @import { CallOptions } from "../client/session.js" */
/** @import { Child } from "../common/dom.js" */
/** @import { Reply, Translate } from "../types" */
import { randomHex, Unreachable } from "../client/requests.js";
import { h, pause, present } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { isAborted, isProblem } from "../common/service.js";
import { explain } from "../table/words.js";

/** It raises `notice` when something may have changed. */
export class Desk extends EventTarget {
  /** @type {Reply["Profile"] | null} */
  player = null;
  problem = h("div.message", { id: "problem", role: "alert", hidden: true });
  news = h("div.message", { id: "news", role: "status", hidden: true });
  /** For how many seconds a request is tried again. */
  patience = { reading: 300, writing: 30 };
  #screen = new AbortController();
  /** Changes that got no answer, by what they asked for. @type {Map<string, CallOptions>} */
  #unanswered = new Map();

  /** @param {ParentNode} root @param {Translate} t @param {Client} client */
  constructor(root, t, client) {
    super();
    this.root = root;
    this.t = t;
    this.client = client;
  }

  /** It aborts when the visitor leaves the present screen. */
  get screenSignal() {
    return this.#screen.signal;
  }

  leaveScreen() {
    this.#screen.abort();
    this.#screen = new AbortController();
    this.clearMessages();
  }

  /**
   * A change that got no answer may have been made. So when the same change is asked for again,
   * it goes with the same idempotency key.
   * @param {string} path @param {CallOptions} [options]
   */
  async ask(path, options = {}) {
    const { method, body } = options;
    if (!body && !method)
      return this.client.call(path, { patience: this.patience.reading, ...options });
    const intention = JSON.stringify([method, path, body], withoutEntropy);
    const request = this.#unanswered.get(intention) ?? { key: randomHex(), body };
    this.#unanswered.delete(intention);
    try {
      const patience = this.patience.writing;
      return await this.client.call(path, { patience, ...options, ...request });
    } catch (error) {
      if (error instanceof Unreachable) this.#unanswered.set(intention, request);
      throw error;
    }
  }

  /**
   * Call `refresh` now, and again after each notice or `seconds`, until `signal` aborts.
   * @param {() => Promise<unknown>} refresh @param {number} seconds @param {AbortSignal} signal
   * @param {() => unknown} [show] it follows the first refresh, which must then succeed
   */
  async keepFresh(refresh, seconds, signal, show) {
    while (!signal.aborted) {
      // It listens first, so that a notice which comes during the refresh brings another.
      const round = new AbortController();
      const noticed = new Promise((resolve) => this.addEventListener("notice", resolve, round));
      await refresh().catch((error) => {
        if (show || !(error instanceof Unreachable)) throw error;
      });
      show?.();
      show = undefined;
      await Promise.race([noticed, pause(seconds * 1000)]);
      round.abort();
    }
  }

  /** @param {() => unknown} action @returns {Promise<boolean>} whether it went well */
  async attempt(action) {
    try {
      await action();
      return true;
    } catch (error) {
      if (isProblem(error)) this.showProblem(error);
      else if (!isAborted(error)) throw error;
      return false;
    }
  }

  /** @param {Refusal | Unreachable} problem */
  explain(problem) {
    return explain(this.t, problem);
  }

  /** @param {Refusal | Unreachable} problem @param {Child[]} waysOn */
  showProblem(problem, ...waysOn) {
    this.#say(this.problem, this.explain(problem), waysOn);
  }

  /** @param {string} text */
  tell(text) {
    this.#say(this.news, text, []);
  }

  clearMessages() {
    this.problem.hidden = this.news.hidden = true;
  }

  /** @param {HTMLElement} message @param {string} text @param {Child[]} waysOn */
  #say(message, text, waysOn) {
    const close = iconButton("close", this.t("dismiss"), () => (message.hidden = true));
    message.hidden = false;
    message.replaceChildren(h("div", {}, h("p", {}, text), ...present(waysOn)), close);
  }
}

/** Each press draws it afresh. @param {string} name @param {unknown} value */
const withoutEntropy = (name, value) => (name === "entropy" ? undefined : value);
