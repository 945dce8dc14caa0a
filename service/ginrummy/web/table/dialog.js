// The table's dialog. It covers the table only, so a host page around it stays in use.
/** @import { Child } from "../common/dom.js" */
/** @import { Felt } from "./felt.js" */
import { h, ignorePressesBriefly } from "../common/dom.js";

const PASSING_MS = 12_000;

/** A sheet that `isPassing` gives way to the next one, and closes by itself.
 * @typedef {{title: string, emblem?: Child, content: Child[], choices: Record<string, string>,
 *   isPassing?: boolean, onOpen?: (dialog: HTMLElement) => unknown}} Sheet */

export class Dialog {
  element = h("dialog", { "aria-labelledby": "title" });
  /** What the player must know although the dialog hides the table. */
  warning = h("p.warning", { role: "status" });
  #host;
  #waiting = 0;
  #isPassing = false;
  #felt;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #cancelled = new AbortController();
  #close = () => {};

  /** @param {HTMLElement} host @param {Felt} felt */
  constructor(host, felt) {
    this.#host = host;
    this.#felt = felt;
    this.element.addEventListener("keydown", (event) => this.#useKey(event));
  }

  /** @param {KeyboardEvent} event */
  #useKey(event) {
    if (event.key === "Escape") this.#close();
    if (event.key !== "Tab") return;
    const stops = [
      .../** @type {NodeListOf<HTMLElement>} */ (this.element.querySelectorAll(".sheet, button")),
    ];
    const place = stops.findIndex((stop) => stop === event.target);
    event.preventDefault();
    stops.at((place + (event.shiftKey ? -1 : 1)) % stops.length)?.focus();
  }

  /**
   * Show a sheet after those before it are closed, and give the key of the choice made.
   * @param {Sheet} sheet @param {string} [opener] the control that gets the focus back
   * @returns {Promise<string | null>} null if the table moved on to another game
   */
  show(sheet, opener) {
    const { signal } = this.#cancelled;
    this.#waiting++;
    if (this.#isPassing) this.#close();
    const choice = this.#queue.then(() => {
      const isOvertaken = --this.#waiting > 0 && sheet.isPassing;
      return signal.aborted || isOvertaken ? null : this.#open(sheet, opener);
    });
    this.#queue = choice;
    return choice.then((key) => (signal.aborted ? null : key));
  }

  cancelAll() {
    this.#cancelled.abort();
    this.#cancelled = new AbortController();
    this.#close();
  }

  /** @param {Sheet} sheet @param {string} [opener] @returns {Promise<string>} */
  #open({ title, emblem, content, choices, isPassing = false, onOpen }, opener) {
    this.#isPassing = isPassing;
    return new Promise((resolve) => {
      const close = (key = Object.keys(choices)[0]) => {
        clearTimeout(timer);
        [this.#isPassing, this.#close] = [false, () => {}];
        const hadFocus = this.element.matches(":focus-within");
        this.#cover(false);
        if (hadFocus) this.#felt.focus(opener);
        resolve(key);
      };
      const timer = isPassing ? setTimeout(close, PASSING_MS) : undefined;
      const buttons = Object.entries(choices).map(([key, label], index) =>
        h(index ? "button" : "button.primary", { onclick: () => close(key) }, label),
      );
      const isFocusFree =
        document.activeElement === document.body || this.#host.matches(":focus-within");
      this.#close = () => close();
      this.element.replaceChildren(
        h("div.head", {}, emblem, h("h2", { id: "title" }, title)),
        h("div.sheet", { tabindex: 0, role: "group", "aria-labelledby": "title" }, ...content),
        this.warning,
        h("div.buttons", {}, ...buttons, h("span.own-clock")),
      );
      this.#cover(true);
      onOpen?.(this.element);
      if (isFocusFree) buttons[0].focus({ preventScroll: true });
    });
  }

  /** The attribute is set directly, because `show()` would always take the focus.
   * @param {boolean} isOpen */
  #cover(isOpen) {
    this.element.toggleAttribute("open", isOpen);
    this.#felt.element.inert = isOpen;
    ignorePressesBriefly(isOpen ? this.element : this.#felt.element);
  }
}
