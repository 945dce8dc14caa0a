// <gin-rummy-table game-id="…" token="…">: see docs/table.md.
import { countdown, tick } from "./common/clock.js";
import { h } from "./common/dom.js";
import { Dialog } from "./table/dialog.js";
import { Felt } from "./table/felt.js";
import { Sitting } from "./table/sitting.js";

class GinRummyTable extends HTMLElement {
  static observedAttributes = ["game-id", "token", "server", "lang"];

  #root = this.attachShadow({ mode: "open" });
  #felt = new Felt();
  #parts = {
    felt: this.#felt,
    dialog: new Dialog(this, this.#felt),
    offer: h("div.offer", { role: "status" }),
    voice: h("div.unseen", { role: "log" }),
  };
  /** @type {Sitting | null} */
  #sitting = null;
  #ticker = 0;
  #starts = 0;

  constructor() {
    super();
    const { felt, dialog, offer, voice } = this.#parts;
    // A linked sheet, because a strict Content-Security-Policy forbids inline ones.
    const styles = h("link", { rel: "stylesheet", href: new URL("table.css", import.meta.url) });
    this.#root.append(styles, offer, h("div.stage", {}, felt.element, dialog.element), voice);
  }

  connectedCallback() {
    this.#ticker = setInterval(() => this.#tick(), 250);
    this.#restart();
  }

  attributeChangedCallback() {
    this.#restart();
  }

  disconnectedCallback() {
    clearInterval(this.#ticker);
    this.#sitting?.end();
  }

  /** Wait a moment first, so that a host can set several attributes at once. */
  async #restart() {
    this.#sitting?.end();
    const start = ++this.#starts;
    await null;
    const gameId = this.getAttribute("game-id");
    if (start !== this.#starts || !this.isConnected || !gameId) return;
    this.#sitting = new Sitting(this, this.#parts, gameId);
    if (await this.#sitting.follow()) this.#restart();
  }

  /** A dialog hides the plates, so it shows the player's own clock too. */
  #tick() {
    const deadline = this.#sitting?.deadline;
    this.#root.querySelector(".own-clock")?.replaceChildren(deadline ? countdown(deadline) : "");
    tick(this.#root);
  }
}

if (!customElements.get("gin-rummy-table")) customElements.define("gin-rummy-table", GinRummyTable);
