// <gin-rummy-table game-id="…" token="…">: see docs/reference/elements.md.
/** @import { Game, Move } from "./types" */
import { countdown, tick } from "./common/clock.js";
import { every, h } from "./common/dom.js";
import { define, GinElement } from "./common/element.js";
import { pinned } from "./common/pinned.js";
import { Dialog } from "./table/dialog.js";
import { Felt } from "./table/felt.js";
import { Sitting } from "./table/sitting.js";
import { catalogueOf } from "./table/words.js";

export class GinRummyTable extends GinElement {
  static switches = ["no-rematch", "no-sound", "player-links"];
  static observedAttributes = ["game-id", "token", "server", "lang", "pace", ...this.switches];

  /** For a lesson or a practice hand: the moves to offer in a view.
   * @type {((game: Game) => Move[]) | undefined} */
  guide;
  /** @type {Sitting | undefined} */
  #sitting;
  #felt = new Felt();
  #parts = {
    felt: this.#felt,
    dialog: new Dialog(this, this.#felt),
    offer: h("div.offer", { role: "status" }),
    call: h("div.call"),
    voice: h("div.unseen", { role: "log" }),
  };

  constructor() {
    super(new URL("table.css", import.meta.url));
    const { felt, dialog, offer, call, voice } = this.#parts;
    const stage = h("div.stage", {}, felt.element, dialog.element, pinned(call, "by-the-hand"));
    this.root.append(pinned(offer), stage, voice);
  }

  /** @param {string} name @param {string | null} before @param {string | null} value */
  attributeChangedCallback(name, before, value) {
    if (name === "pace" || GinRummyTable.switches.includes(name)) this.#sitting?.update({});
    else super.attributeChangedCallback(name, before, value);
  }

  /** @param {AbortSignal} signal */
  async start(signal) {
    const [gameId, words] = [this.getAttribute("game-id"), await catalogueOf(this.languages.ours)];
    if (signal.aborted) return;
    if (!gameId) return this.#felt.say("");
    const sitting = (this.#sitting = new Sitting(
      this,
      this.#parts,
      gameId,
      this.translator(words),
    ));
    signal.addEventListener("abort", () => sitting.end());
    every(250, () => this.#tick(sitting.deadline), signal);
    if (await sitting.follow()) this.restart();
  }

  /** A dialog hides the plates, so it shows the player's own clock too.
   * @param {string | null | undefined} deadline */
  #tick(deadline) {
    this.root.querySelector(".own-clock")?.replaceChildren(deadline ? countdown(deadline) : "");
    tick(this.root);
  }
}

define("gin-rummy-table", GinRummyTable);
