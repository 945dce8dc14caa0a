// One game at the table, from the first view until the element moves on.
/** @import { Actions, Display, Game, GameEvent, Move, Scores } from "../types" */
/** @import { Dialog } from "./dialog.js" */
/** @import { Felt } from "./felt.js" */
import { HOME, isAborted, Problem, randomHex } from "../common/api.js";
import { withSuitSigns } from "../common/cards.js";
import { h, pause } from "../common/dom.js";
import { chooseLanguage } from "../common/language.js";
import { lastHandSeen, noteHandSeen, recallForGame, rememberForGame } from "../common/memory.js";
import { howToPlay } from "./help.js";
import { partWay } from "./part-way.js";
import { rematchNotice } from "./rematch.js";
import { scoreSheet } from "./score-sheet.js";
import { Seat } from "./seat.js";
import { causeOfDeath, ownHands, showdown } from "./showdown.js";
import { describe, explain, prompt, tableWords, verdict } from "./words.js";

const PACE_MS = 650;
const MOST_EVENTS_TO_PACE = 16;
const MOST_SHOWDOWNS_MISSED = 10;
const OFFER_SECONDS = 600;

/** @typedef {{felt: Felt, dialog: Dialog, offer: HTMLElement, voice: HTMLElement}} Parts */

export class Sitting {
  #host;
  #parts;
  #t;
  #seat;
  #link = new AbortController();
  /** As it is drawn, which may be part of the way to the latest view. @type {Game | null} */
  #game = null;
  /** @type {Display} */
  #display = {
    news: [],
    notice: "",
    selected: null,
    busy: false,
    offline: false,
    order: null,
    columns: undefined,
  };
  #isLeaving = false;

  /** @param {HTMLElement} host @param {Parts} parts @param {string} gameId */
  constructor(host, parts, gameId) {
    const language = chooseLanguage(host.closest("[lang]")?.getAttribute("lang"));
    this.#host = host;
    this.#parts = parts;
    this.#t = tableWords(language);
    for (const part of [parts.felt.element, parts.dialog.element, parts.offer, parts.voice])
      part.lang = language;
    this.#display.order = recallForGame("order", gameId);
    /** @param {boolean} online */
    const onConnection = (online) =>
      online === this.#display.offline && this.#update({ offline: !online });
    const options = {
      token: host.getAttribute("token"),
      signal: this.#link.signal,
      language,
      onConnection,
    };
    this.#seat = new Seat(host.getAttribute("server") ?? HOME, gameId, options, (events, game) =>
      this.#show(events, game),
    );
  }

  /** The deadline of this seat's own turn. */
  get deadline() {
    return this.#game?.legal_moves.length ? this.#game.turn_deadline : null;
  }

  /** @returns {Promise<boolean>} whether the game must be read again from the start */
  async follow() {
    this.#parts.felt.say(this.#t("loading"));
    try {
      await this.#seat.follow();
      return true;
    } catch (error) {
      // Whoever leaves a queue has no seat there, and the poll may hear of that first.
      if (this.#link.signal.aborted || this.#isLeaving) return false;
      if (!(error instanceof Problem)) throw error;
      this.end(explain(this.#t, error));
      this.#raise("gin-error", { code: error.code, detail: error.message, fatal: true });
      return false;
    }
  }

  /** @param {string} [message] */
  end(message) {
    this.#link.abort();
    this.#game = null;
    this.#parts.dialog.cancelAll();
    this.#parts.offer.replaceChildren();
    if (message) this.#parts.felt.say(message, "alert");
  }

  /** Show others' moves one at a time, and then the view that they led to.
   * @param {GameEvent[]} events @param {Game} game */
  async #show(events, game) {
    const [t, before, { signal }] = [this.#t, this.#game, this.#link];
    const isPaced = events.length <= MOST_EVENTS_TO_PACE;
    const needsScores = game.last_hand?.number !== before?.last_hand?.number;
    /** @type {Scores | null} */
    const scores =
      needsScores || (!before && game.rules.columns > 1) ? await this.#seat.ask("/scores") : null;
    if (!before) this.#showMissedHands(game, scores);

    for (const [index, event] of events.entries()) {
      signal.throwIfAborted();
      this.#raise("gin-event", event);
      const line = describe(t, game, event);
      if (line) this.#display.news = [...this.#display.news.slice(-1), line];
      this.#speak(describe(t, game, event, true));
      const table = (this.#game = partWay(this.#game ?? game, event));
      if (event.type === "hand_dealt") this.#arrange(game, null);
      if (isPaced) this.#update({ notice: "", selected: null }, event);
      if (event.type === "hand_ended" && scores) {
        const hands = ownHands(game, scores.hands).filter(
          ({ number }) => number === event.result.number,
        );
        this.#showHands(game, scores, hands, causeOfDeath(table, events[index - 1]?.type));
      } else if (isPaced && line && index < events.length - 1) {
        await pause(Number(this.#host.getAttribute("pace") ?? PACE_MS));
      }
    }
    signal.throwIfAborted();
    this.#game = game;
    this.#update({ notice: "", selected: null, columns: scores?.columns ?? this.#display.columns });
    if (game.legal_moves.length || game.status === "finished") this.#speak(prompt(t, game));
    this.#raise("gin-update", game);
    if (game.status === "finished" && before?.status !== "finished") {
      this.#raise("gin-end", game);
      if (game.hand_number && before) this.#attempt(() => this.#showScores(verdict(t, game)));
    }
    const offer = game.rematch;
    if (game.you && offer?.status === "started" && before?.rematch?.status === "offered") {
      this.#host.setAttribute("game-id", offer.id);
    }
  }

  /** Those that ended, or were still open, while the page was away.
   * @param {Game} game @param {Scores | null} scores */
  #showMissedHands(game, scores) {
    const seen = lastHandSeen(game.id, game.you?.seat);
    if (seen === null) noteHandSeen(game.id, game.you?.seat, game.last_hand?.number ?? 0);
    else if (scores) {
      const missed = ownHands(game, scores.hands).filter(({ number }) => number > seen);
      this.#showHands(game, scores, missed.slice(-MOST_SHOWDOWNS_MISSED));
    }
  }

  /** Play goes on behind them. @param {Game} game @param {Scores} scores
   * @param {Scores["hands"]} hands @param {string} [cause] */
  #showHands(game, { scoring }, hands, cause) {
    for (const hand of hands) {
      const sheet = showdown(this.#t, game, hand, scoring, cause);
      this.#speak(sheet.title);
      this.#parts.dialog
        .show({ ...sheet, choices: this.#choices("continue") })
        .then((choice) => choice && noteHandSeen(game.id, game.you?.seat, hand.number));
    }
  }

  /** @param {string} title @param {string} [opener] */
  async #showScores(title, opener) {
    const [scores, game, { dialog }] = [await this.#seat.ask("/scores"), this.#game, this.#parts];
    if (!game) return;
    const choices = this.#choices("close", ...(game.last_hand ? ["last_hand"] : []));
    const choice = await dialog.show(
      { title, content: scoreSheet(this.#t, game, scores), choices },
      opener,
    );
    if (game.last_hand && choice === "last_hand") {
      const sheet = showdown(this.#t, game, game.last_hand, scores.scoring);
      await dialog.show({ ...sheet, choices: this.#choices("close") }, opener);
    }
  }

  /** @param {string[]} keys */
  #choices(...keys) {
    return Object.fromEntries(keys.map((key) => [key, this.#t(key)]));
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
    arrange: (order) => {
      if (this.#game) this.#arrange(this.#game, order);
      this.#update({});
    },
    hint: () =>
      this.#attempt(async () => {
        const { move, reason } = await this.#seat.ask("/hint");
        this.#update({ notice: withSuitSigns(reason), selected: move.card ?? null });
        this.#speak(this.#display.notice);
      }),
    help: () => {
      if (!this.#game) return;
      const title = `${this.#t("help")}: ${this.#t(`preset.${this.#game.rules.preset}`)}`;
      const content = howToPlay(this.#t, this.#game);
      this.#parts.dialog.show({ title, content, choices: this.#choices("close") }, "help");
    },
    scores: () => this.#attempt(() => this.#showScores(this.#t("score_sheet"), "scores")),
    resign: () => this.#attempt(() => this.#resign()),
    rematch: () => {
      if (!this.#raise("gin-rematch", this.#game)) return; // the host's backend will ask instead
      this.#attempt(async () => {
        const body = { entropy: randomHex(), expires_in: OFFER_SECONDS };
        const { game } = await this.#seat.ask("/rematch", {
          body,
          apiKey: this.#host.getAttribute("api-key"),
        });
        if (game.hand_number) this.#host.setAttribute("game-id", game.id);
      });
    },
    declineRematch: () =>
      this.#attempt(async () => {
        // With its version, so that a rematch which has just begun is not resigned.
        const id = this.#game?.rematch?.id;
        const { status, version } = await this.#seat.ask("", {}, id);
        const body = { type: "resign", expected_version: version };
        if (status === "waiting") await this.#seat.ask("/moves", { body }, id);
      }),
  };

  /** @param {Game} game @param {Display["order"]} order */
  #arrange(game, order) {
    this.#display.order = order;
    rememberForGame("order", game.id, order);
  }

  async #resign() {
    const way = this.#game?.hand_number ? "resign" : "leave";
    const content = [h("p", {}, this.#t(`${way}.meaning`))];
    const sheet = {
      title: this.#t(`${way}.question`),
      content,
      choices: this.#choices("stay", way),
    };
    if ((await this.#parts.dialog.show(sheet, "resign")) !== way) return;
    if (way === "resign") return this.#move({ type: "resign" }, null);
    if (this.#game?.status !== "waiting") return; // it was dealt while the question stood
    this.#isLeaving = true;
    try {
      await this.#seat.ask("/moves", {
        body: { type: "resign", expected_version: this.#game.version },
      });
    } finally {
      this.#isLeaving = false;
    }
    this.end(this.#t("departure.left.you"));
    this.#raise("gin-leave", null);
  }

  /** @param {Move} move @param {number | null} version */
  async #move(move, version) {
    this.#update({ busy: true });
    await this.#attempt(() => this.#seat.move(move, version));
    this.#update({ busy: false });
  }

  /** Turn a refusal into a notice. @param {() => Promise<unknown>} action */
  async #attempt(action) {
    try {
      await action();
    } catch (error) {
      if (isAborted(error)) return;
      if (!(error instanceof Problem)) throw error;
      this.#update({ notice: explain(this.#t, error) });
      this.#speak(this.#display.notice);
      this.#raise("gin-error", { code: error.code, detail: error.message, fatal: false });
    }
  }

  /** @param {Partial<Display>} change @param {GameEvent} [event] */
  #update(change, event) {
    if (this.#link.signal.aborted) return;
    const { felt, offer } = this.#parts;
    const display = Object.assign(this.#display, change);
    if (!this.#game) return void (display.offline && felt.say(this.#t("reconnecting")));
    const scene = { game: this.#game, display, actions: this.#actions, t: this.#t };
    felt.draw(scene, event);
    const notice = rematchNotice(scene);
    const text = notice.map((part) => part.textContent).join("");
    if (text !== offer.textContent) offer.replaceChildren(...notice);
  }

  /** @param {string} text */
  #speak(text) {
    const { voice } = this.#parts;
    if (text) voice.append(h("div", {}, text));
    while (voice.children.length > 12) voice.firstChild?.remove();
  }

  /** @param {string} type @param {unknown} detail */
  #raise(type, detail) {
    const options = { detail, bubbles: true, composed: true, cancelable: true };
    return this.#host.dispatchEvent(new CustomEvent(type, options));
  }
}
