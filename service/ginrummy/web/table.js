// <gin-rummy-table game-id="…" token="…">: see docs/table.md.
/** @import { Actions, Display, Game, GameEvent, Move } from "./types" */
import { HOME, Problem, randomHex } from "./api.js";
import { board } from "./board.js";
import { withSuitSigns } from "./cards.js";
import { h, pause } from "./dom.js";
import { Seat } from "./seat.js";
import { scoreSheet, showdown } from "./sheets.js";
import { clockFace, describe, explain, headline, prompt, verdict } from "./words.js";

const PACE_MS = 650;
const MOST_EVENTS_TO_PACE = 16;

/** @returns {Display} */
const freshDisplay = () => ({
  news: [],
  notice: "",
  selected: null,
  busy: false,
  offline: false,
  acting: null,
});

class GinRummyTable extends HTMLElement {
  static observedAttributes = ["game-id", "token", "server"];

  #root = this.attachShadow({ mode: "open" });
  #felt = h("div.felt", { part: "felt" });
  #voice = h("div.unseen", { role: "log" });
  #dialog = /** @type {HTMLDialogElement} */ (h("dialog", { "aria-labelledby": "title" }));
  #link = new AbortController();
  #display = freshDisplay();
  #keepsFocus = false;
  /** @type {Seat | null} */
  #seat = null;
  /** @type {Game | null} */
  #game = null;

  constructor() {
    super();
    // A linked sheet, because a strict Content-Security-Policy forbids inline ones.
    const styles = h("link", { rel: "stylesheet", href: new URL("table.css", import.meta.url) });
    this.#root.append(styles, this.#felt, this.#voice, this.#dialog);
    this.#felt.addEventListener("focusin", () => (this.#keepsFocus = true));
  }

  connectedCallback() {
    this.#restart();
  }

  attributeChangedCallback() {
    this.#restart();
  }

  disconnectedCallback() {
    this.#link.abort();
  }

  /** Wait a moment first, so that a host can set several attributes at once. */
  async #restart() {
    this.#link.abort();
    const { signal } = (this.#link = new AbortController());
    await null;
    const gameId = this.getAttribute("game-id");
    if (signal.aborted || !this.isConnected || !gameId) return;

    [this.#game, this.#display] = [null, freshDisplay()];
    this.#dialog.close();
    this.#felt.replaceChildren(h("p.message", {}, "Loading the game…"));
    const ticker = setInterval(() => this.#tick(), 250);
    signal.addEventListener("abort", () => clearInterval(ticker));
    this.#seat = new Seat(
      this.getAttribute("server") ?? HOME,
      gameId,
      this.getAttribute("token"),
      signal,
      {
        onChange: (events, game) => this.#show(events, game, signal),
        onConnection: (online) => {
          if (online === this.#display.offline) this.#update({ offline: !online });
        },
      },
    );
    try {
      await this.#seat.follow();
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Problem)) throw error;
      // The cursor is beyond the log: the service was restored to an earlier state.
      if (error.code === "invalid_request") return void this.#restart();
      this.#link.abort();
      this.#game = null;
      this.#felt.replaceChildren(h("p.message", { role: "alert" }, explain(error)));
      this.#raise("gin-error", { code: error.code, detail: error.message, fatal: true });
    }
  }

  /** Show others' moves one at a time, and then the view that they led to.
   * @param {GameEvent[]} events @param {Game} game @param {AbortSignal} signal */
  async #show(events, game, signal) {
    const pace =
      events.length > MOST_EVENTS_TO_PACE ? 0 : Number(this.getAttribute("pace") ?? PACE_MS);
    for (const [index, event] of events.entries()) {
      if (signal.aborted) return;
      this.#raise("gin-event", event);
      const line = describe(game, event);
      if (line) this.#display.news = [...this.#display.news.slice(-1), line];
      this.#speak(describe(game, event, true));
      if (this.#game) this.#game = partWay(this.#game, event);
      const acting = event.seat === undefined ? null : { seat: event.seat, type: event.type };
      this.#update({ acting, notice: "", selected: null });
      if (event.result && event.result.number === game.last_hand?.number && game.you) {
        await this.#showdown(game, event.result);
      } else if (line && index < events.length - 1) {
        await pause(pace);
      }
    }
    if (signal.aborted) return;
    const wasFinished = this.#game?.status === "finished";
    this.#game = game;
    this.#update({ notice: "", selected: null });
    if (game.legal_moves.length) this.#speak(prompt(game));
    this.#raise("gin-update", game);
    if (game.status === "finished" && !wasFinished) {
      this.#raise("gin-end", game);
      if (game.hand_number && events.length)
        this.#attempt(() => this.#scores(verdict(game, game.winner)));
    }
  }

  /** It stays open while play goes on behind it, unless the score sheet is to follow.
   * @param {Game} game @param {NonNullable<Game["last_hand"]>} result */
  async #showdown(game, result) {
    const { scoring } = await this.#ask("/scores");
    const closed = this.#open(headline(game, result), showdown(game, result, scoring), [
      "Continue",
    ]);
    if (game.status === "finished") await closed;
  }

  /** @param {string} title */
  async #scores(title) {
    const [scores, game] = [await this.#ask("/scores"), this.#game];
    if (!game) return;
    const last = game.last_hand;
    const choice = await this.#open(
      title,
      [scoreSheet(game, scores)],
      last ? ["Close", "Last hand"] : ["Close"],
    );
    if (last && choice === "Last hand")
      await this.#open(headline(game, last), showdown(game, last, scores.scoring), ["Close"]);
  }

  /** @param {string} title @param {Node[]} content @param {string[]} choices @returns {Promise<string>} */
  #open(title, content, choices) {
    const dialog = this.#dialog;
    dialog.dispatchEvent(new Event("replaced"));
    const buttons = choices.map((choice, index) =>
      h(
        index ? "button" : "button.primary",
        { autofocus: !index, onclick: () => dialog.close(choice) },
        choice,
      ),
    );
    const clock = h("span.clock", { role: "timer" });
    dialog.replaceChildren(
      h("h2", { id: "title" }, title),
      ...content,
      h("div.buttons", {}, ...buttons, clock),
    );
    dialog.returnValue = "";
    if (dialog.open) buttons[0].focus();
    else dialog.showModal();
    return new Promise((resolve) => {
      dialog.addEventListener("replaced", () => resolve(""), { once: true });
      dialog.onclose = () => {
        if (dialog.open) return; // a late notice of the one before
        resolve(dialog.returnValue);
        this.#focus();
      };
    });
  }

  /** @type {Actions} */
  #actions = {
    move: (move) => this.#move(move, this.#game?.version ?? null),
    select: (card) => {
      // A second press discards, except on a card that could knock, where a slip would cost the hand.
      const moves = this.#game?.legal_moves.filter((move) => move.card === card) ?? [];
      if (card === this.#display.selected && moves.length === 1) this.#actions.move(moves[0]);
      else this.#update({ selected: card });
    },
    hint: () =>
      this.#attempt(async () => {
        const { move, reason } = await this.#ask("/hint");
        this.#update({ notice: withSuitSigns(reason), selected: move.card ?? null });
        this.#speak(this.#display.notice);
      }),
    scores: () => this.#attempt(() => this.#scores("Score sheet")),
    resign: async () => {
      const waiting = this.#game?.status === "waiting";
      if (
        waiting ||
        (await this.#open("Resign this game?", [], ["Play on", "Resign"])) === "Resign"
      ) {
        this.#move({ type: "resign" }, null);
      }
    },
    rematch: () => {
      if (!this.#raise("gin-rematch", this.#game)) return; // the host's backend will ask instead
      this.#attempt(async () => {
        const request = { body: { entropy: randomHex() }, apiKey: this.getAttribute("api-key") };
        this.setAttribute("game-id", (await this.#ask("/rematch", request)).game.id);
      });
    },
  };

  /** @param {Move} move @param {number | null} version */
  async #move(move, version) {
    this.#update({ busy: true });
    await this.#attempt(async () => this.#seat?.move(move, version));
    this.#update({ busy: false });
  }

  /** @param {string} path @param {object} [options] */
  async #ask(path, options) {
    return this.#seat?.ask(path, options);
  }

  /** Turn a refusal into a notice. @param {() => Promise<unknown>} action */
  async #attempt(action) {
    try {
      await action();
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") return;
      if (!(error instanceof Problem)) throw error;
      this.#update({
        notice: error.code === "version_conflict" ? "The game moved on first." : explain(error),
      });
      this.#speak(this.#display.notice);
      this.#raise("gin-error", { code: error.code, detail: error.message, fatal: false });
    }
  }

  /** @param {Partial<Display>} change */
  #update(change) {
    Object.assign(this.#display, change);
    if (!this.#game) {
      if (this.#display.offline)
        this.#felt.replaceChildren(h("p.message", {}, "Trying to reach the service…"));
      return;
    }
    const key = /** @type {HTMLElement | null} */ (this.#root.activeElement)?.dataset.key;
    this.#felt.replaceChildren(...board(this.#game, this.#display, this.#actions));
    this.#display.acting = null; // so that its animation plays once
    this.#tick();
    this.#focus(key);
  }

  /** Redrawing drops the focus. Put it back, or on what comes next, unless the user has gone elsewhere.
   * @param {string} [key] */
  #focus(key) {
    const elsewhere = ![this, document.body].some((element) => element === document.activeElement);
    if (!this.#keepsFocus || elsewhere || this.#dialog.open) return;
    const same = key && key !== "prompt" ? [`[data-key="${key}"]:enabled`] : [];
    for (const selector of [
      ...same,
      ".drawn:enabled",
      ".card:enabled",
      ".primary:enabled",
      ".prompt",
    ]) {
      const target = this.#felt.querySelector(selector);
      if (target instanceof HTMLElement) return target.focus({ preventScroll: true });
    }
  }

  #tick() {
    const deadline = this.#game?.turn_deadline;
    const seconds = deadline
      ? Math.max(0, Math.ceil((Date.parse(deadline) - Date.now()) / 1000))
      : null;
    for (const clock of this.#root.querySelectorAll(".clock")) {
      clock.textContent = seconds === null ? "" : clockFace(seconds);
      clock.classList.toggle("urgent", seconds !== null && seconds <= 10);
    }
  }

  /** @param {string} text */
  #speak(text) {
    if (text) this.#voice.append(h("div", {}, text));
    while (this.#voice.children.length > 12) this.#voice.firstChild?.remove();
  }

  /** @param {string} type @param {unknown} detail */
  #raise(type, detail) {
    return this.dispatchEvent(
      new CustomEvent(type, { detail, bubbles: true, composed: true, cancelable: true }),
    );
  }
}

/**
 * The old view with one card moved as an event says, to draw until the new view takes over.
 * @param {Game} game @param {GameEvent} event @returns {Game}
 */
function partWay(game, event) {
  const next = structuredClone({ ...game, legal_moves: [], turn_deadline: null });
  const { you, discard_pile: pile } = next;
  const player = next.players[event.seat ?? -1];
  if (event.type === "drew_stock") next.stock_count--;
  if (event.type === "drew_discard") pile.pop();
  if (event.type === "discarded" && event.card) pile.push(event.card);
  if (player && event.type.startsWith("drew"))
    [player.card_count, next.turn] = [player.card_count + 1, player.seat];
  if (player && event.type === "discarded") player.card_count--;
  if (you && event.type === "discarded" && event.seat === you.seat) {
    const kept = (/** @type {string[]} */ cards) => cards.filter((card) => card !== event.card);
    Object.assign(you, { melds: you.melds.map(kept), deadwood: kept(you.deadwood), drawn: null });
  }
  return next;
}

if (!customElements.get("gin-rummy-table")) customElements.define("gin-rummy-table", GinRummyTable);
