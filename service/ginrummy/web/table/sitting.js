// One game at the table, from the first view until the element moves on.
/** @import { Table } from "../client/index.js" */
/** @import { GinRummyTable } from "../table.js" */
/** @import { Actions, Display, Game, GameEvent, Move, Translate } from "../types" */
/** @import { Dialog } from "./dialog.js" */
/** @import { Felt } from "./felt.js" */
import { Client } from "../client/client.js";
import { useTimeOf } from "../common/clock.js";
import { h, ignorePressesBriefly, pause } from "../common/dom.js";
import { recallForGame, rememberForGame, store } from "../common/memory.js";
import { redraw } from "../common/redraw.js";
import { Renewal } from "../common/renewal.js";
import { HOME, isAborted, isProblem } from "../common/service.js";
import { actionsAt } from "./actions.js";
import { callToTable } from "./call.js";
import { Emotes } from "./emotes.js";
import { giveUpSeat } from "./leaving.js";
import { Lookout } from "./lookout.js";
import { partWay } from "./part-way.js";
import { rematchNotice } from "./rematch.js";
import { Sheets } from "./sheets.js";
import { hasSound, play, soundOf } from "./sounds.js";
import { describe, explain, headline, prompt, sinceTheDeal, withLocalNames } from "./words.js";

const PACE_MS = 650;
const MOST_EVENTS_TO_PACE = 16;
const RECENT_EVENTS = 500;

/** What belongs to one position, and goes with it. @type {Pick<Display, "notice" | "selected" | "hint" | "layoffs">} */
const AFRESH = { notice: "", selected: null, hint: null, layoffs: [] };

/** @typedef {{felt: Felt, dialog: Dialog} & Record<"offer" | "call" | "voice", HTMLElement>} Parts */

export class Sitting {
  /** As it is drawn, which may be part of the way to the latest view. @type {Game | null} */
  game = null;
  /** @type {Display} */
  display;
  #parts;
  #gameId;
  #link = new AbortController();
  signal = this.#link.signal;
  #lookout = new Lookout(this);
  #emotes = new Emotes(this);
  /** Set once the game has been read. @type {Actions | null} */
  #actions = null;
  #isMoving = false;
  #isLeaving = false;

  /** @param {GinRummyTable} host @param {Parts} parts @param {string} gameId @param {Translate} t */
  constructor(host, parts, gameId, t) {
    this.host = host;
    this.t = t;
    this.#parts = parts;
    this.#gameId = gameId;
    for (const part of Object.values(parts))
      ("element" in part ? part.element : part).lang = t.language;
    this.display = {
      ...AFRESH,
      ...{ news: [], busy: false },
      ...{ offline: false, away: [], emotes: [], isChoosingEmote: false, bubbles: {} },
      ...this.#switches,
      order: recallForGame("order", gameId),
      isGuided: Boolean(host.guide),
    };
    this.client = new Client(host.getAttribute("server") ?? HOME, {
      token: host.getAttribute("token"),
      signal: this.signal,
      language: host.languages.ours,
      store,
      patience: Infinity,
      onConnection: (isOnline) => this.#lookout.note(isOnline),
    });
    host.renewal = new Renewal(host, this.client, this.signal);
  }

  get #switches() {
    return {
      mayOfferRematch: !this.host.isOn("no-rematch"),
      hasPlayerLinks: this.host.isOn("player-links"),
      hasSound: this.host.isOn("no-sound") ? null : hasSound(),
    };
  }

  /** The deadline of this seat's own turn. */
  get deadline() {
    return this.game?.legal_moves.length ? this.game.turn_deadline : null;
  }

  /** @returns {Promise<boolean>} whether the game must be read again from the start */
  async follow() {
    this.#parts.felt.say(this.t("loading"));
    try {
      const table = await this.client.table(this.#gameId, { recent: RECENT_EVENTS });
      const sheets = new Sheets(this, this.#parts.dialog, table);
      this.#actions = actionsAt(this, table, sheets);
      useTimeOf(this.client);
      this.#lookout.watch(table);
      for await (const { events, game, restored } of table.follow({ afterEnd: true })) {
        if (restored) break;
        if (this.#isLeaving && game.status === "finished") continue;
        await this.#show(events, game, table, sheets);
      }
      return true;
    } catch (error) {
      // Whoever leaves a queue has no seat there, and the stream may hear of that first.
      if (this.signal.aborted || this.#isLeaving) return false;
      if (!isProblem(error)) throw error;
      this.end(explain(this.t, error));
      this.#report(error, true);
      return false;
    }
  }

  /** @param {string} [message] */
  end(message) {
    const { felt, dialog, offer, call } = this.#parts;
    this.#link.abort();
    this.game = null;
    dialog.cancelAll();
    if (message) felt.say(message, "alert");
    else if (offer.matches(":focus-within")) felt.focus();
    for (const notice of [offer, call]) notice.replaceChildren();
  }

  /** Show others' moves one at a time, and then the view that they led to.
   * @param {GameEvent[]} events @param {Game} sent @param {Table} table @param {Sheets} sheets */
  async #show(events, sent, table, sheets) {
    const { t, game: before, signal, host, display } = this;
    const legal_moves = host.guide?.(sent) ?? sent.legal_moves;
    const game = withLocalNames(t, { ...sent, legal_moves });
    const isPaced = events.length <= MOST_EVENTS_TO_PACE;
    const needsScores = game.last_hand?.number !== before?.last_hand?.number;
    const scores = needsScores ? await table.scores() : null;
    if (!before) {
      sheets.missedHands(game, scores);
      display.news = sinceTheDeal(events).flatMap((event) => describe(t, game, event) || []);
    } else if (before.status === "waiting" && game.status !== "waiting") {
      this.#parts.dialog.cancelAll(); // the question whether to leave has lost its meaning
    }

    for (const [index, event] of before ? events.entries() : []) {
      signal.throwIfAborted();
      host.raise("gin-event", event);
      const line = describe(t, game, event);
      if (line) display.news = [...display.news.slice(-1), line];
      this.speak(describe(t, game, event, true));
      this.game = partWay(this.game ?? game, event);
      if (event.type === "hand_dealt") this.arrange(null);
      if (isPaced) (this.update(AFRESH, event), this.sound(soundOf(event)));
      if (event.type === "hand_ended") {
        this.speak(sheets.hand(game, scores, event.result.number, before));
      } else if (isPaced && line && index < events.length - 1) {
        await pause(Number(host.getAttribute("pace") ?? PACE_MS));
      }
    }
    signal.throwIfAborted();
    this.game = game;
    const busy = this.#isMoving || game.version < table.game.version;
    this.update({ ...(events.length ? AFRESH : {}), busy });
    this.#emotes.follow(table, game, before);
    const isNews = events.length > 0 || !before;
    if (isNews && (legal_moves.length || game.status === "finished")) this.speak(prompt(t, game));
    if (before && legal_moves.length && !before.legal_moves.length) this.sound("turn");
    host.raise("gin-update", sent);
    if (game.status === "finished" && before?.status !== "finished") {
      host.raise("gin-end", sent);
      if (game.hand_number && before && !host.guide) this.attempt(() => sheets.ending(game));
    }
    const offer = game.rematch;
    if (game.you && offer?.status === "started" && before?.rematch?.status === "offered") {
      host.setAttribute("game-id", offer.id);
    }
  }

  /** @param {Display["order"]} order */
  arrange(order) {
    this.display.order = order;
    rememberForGame("order", this.#gameId, order);
  }

  /** @param {Table} table */
  async leave(table) {
    this.#isLeaving = true;
    const hasLeft = await giveUpSeat(this.client, table.game).finally(
      () => (this.#isLeaving = false),
    );
    if (!hasLeft) return this.tell(this.t("leave.too_late"));
    this.end(this.t("departure.left.you"));
    this.host.raise("gin-leave", null);
  }

  /** @param {Table} table @param {Move} move @param {number | null} version */
  async move(table, move, version) {
    this.update({ busy: (this.#isMoving = true), isChoosingEmote: false });
    try {
      await table.move(move, version);
    } finally {
      this.#isMoving = false;
      if (this.game?.version === table.game.version) this.update({ busy: false });
    }
  }

  /** Turn a refusal into a notice. @param {() => unknown} action */
  async attempt(action) {
    try {
      await action();
    } catch (error) {
      if (isAborted(error)) return;
      if (!isProblem(error)) throw error;
      this.tell(explain(this.t, error));
      this.#report(error, false);
    }
  }

  /** @param {{code: string, message: string, params?: object}} problem @param {boolean} fatal */
  #report({ code, message, params = {} }, fatal) {
    this.host.raise("gin-error", { code, detail: message, params, fatal });
  }

  /** @param {Partial<Display>} change @param {GameEvent} [event] */
  update(change, event) {
    if (this.signal.aborted) return;
    const [{ felt, offer, call, dialog }, { game, t }] = [this.#parts, this];
    const display = Object.assign(this.display, change, this.#switches);
    if (!game || !this.#actions) return void (display.offline && felt.say(t("reconnecting")));
    const scene = { game, display, actions: this.#actions, t };
    felt.draw(scene, event);
    redraw(dialog.warning, [headline(t, game) || null]);
    redraw(call, [callToTable(scene, felt)]);
    if (redraw(offer, [rematchNotice(scene)]))
      for (const moved of [offer, felt.element, dialog.element]) ignorePressesBriefly(moved);
  }

  /** @param {string} notice */
  tell(notice) {
    this.update({ notice });
    this.speak(notice);
  }

  /** For a screen reader. @param {string} text */
  speak(text) {
    const { voice } = this.#parts;
    if (text) voice.append(h("div", {}, text));
    while (voice.children.length > 12) voice.firstChild?.remove();
  }

  /** @param {import("./sounds.js").Sound | undefined} sound @param {number} [afterMs] */
  sound(sound, afterMs) {
    if (sound && this.display.hasSound) play(sound, afterMs);
  }
}
