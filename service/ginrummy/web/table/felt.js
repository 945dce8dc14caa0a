// The playing surface. It is brought up to date for each change, and keeps the focus where it was.
/** @import { GameEvent, Scene } from "../types" */
import { h, ignorePressesBriefly } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { board } from "./board.js";
import { allowDragging } from "./dragging.js";
import { withMotion } from "./motion.js";

export class Felt {
  element = h("div.felt");
  /** @type {Scene | null} */
  #scene = null;
  #isHeld = false;
  #isStale = false;
  #stage = "";
  #hadFocus = false;

  constructor() {
    allowDragging(
      this.element,
      () => this.#scene,
      (isHeld) => {
        this.#isHeld = isHeld;
        if (this.#scene && !isHeld && (this.#isStale || this.element.querySelector(".dragged"))) {
          this.draw(this.#scene);
        }
      },
    );
  }

  /** The key of the control that has the focus. */
  get focusedKey() {
    const focused = /** @type {ShadowRoot} */ (this.element.getRootNode()).activeElement;
    const isOurs = focused instanceof HTMLElement && this.element.contains(focused);
    return isOurs ? focused.dataset.key : undefined;
  }

  /** @param {Scene} scene @param {GameEvent} [event] what has just happened */
  draw(scene, event) {
    [this.#scene, this.#isStale] = [scene, this.#isHeld];
    if (this.#isHeld) return;
    const key = this.focusedKey ?? (this.#hadFocus ? "prompt" : undefined);
    const stage = `${scene.game.id} ${scene.game.status} ${scene.game.hand_number}`;
    if (stage !== this.#stage) ignorePressesBriefly(this.element);
    [this.#stage, this.#hadFocus] = [stage, false];
    withMotion(this.element, () => redraw(this.element, board(scene)), event);
    // Only a draw moves the focus on, to the card. Anywhere else, a stray Enter would be a move.
    const drew = (event?.type === "drew_stock" || event?.type === "drew_discard") && event;
    if (key) this.focus(drew && drew.seat === scene.game.you?.seat ? drew.card : key);
  }

  /** @param {string} text @param {string} [role] */
  say(text, role) {
    this.#scene = null;
    this.#hadFocus ||=
      /** @type {ShadowRoot} */ (this.element.getRootNode()).activeElement !== null;
    this.element.replaceChildren(h("p.message", { role }, text), h("slot", { name: "menu" }));
  }

  /** @param {string} [key] with none, or if its control is gone, the prompt takes the focus */
  focus(key) {
    const own = key?.startsWith("emote-") ? "emote" : null;
    const find = (/** @type {unknown} */ key) =>
      this.element.querySelector(`[data-key="${key}"]:is(:enabled, summary)`);
    const control = find(key) ?? find(own);
    const target = control ?? this.element.querySelector(".prompt");
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }
}
