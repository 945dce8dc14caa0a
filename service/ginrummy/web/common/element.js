// What both elements share: their properties, words and styles, and starting afresh when changed.
/** @import { Catalogue } from "./language.js" */
/** @import { Renewal } from "./renewal.js" */
import { h } from "./dom.js";
import { chooseLanguage, translator, wellFormed } from "./language.js";

const camelCase = (/** @type {string} */ name) => name.replace(/-(.)/g, (_, c) => c.toUpperCase());

/**
 * Define an element, with a property for each attribute. A property has both spellings, because
 * React and Vue set one only if it is spelt as in their template.
 * @param {string} tag @param {typeof GinElement} type
 */
export function define(tag, type) {
  if (customElements.get(tag)) return;
  for (const name of type.observedAttributes.filter((name) => !(name in type.prototype))) {
    const isSwitch = type.switches.includes(name);
    /** @type {PropertyDescriptor & ThisType<GinElement>} */
    const property = {
      get() {
        return isSwitch ? this.isOn(name) : this.getAttribute(name);
      },
      set(value) {
        if (value === null || value === undefined || value === false) this.removeAttribute(name);
        else this.setAttribute(name, value === true ? "" : value);
      },
    };
    Object.defineProperties(type.prototype, { [name]: property, [camelCase(name)]: property });
  }
  customElements.define(tag, type);
}

export class GinElement extends HTMLElement {
  /** @type {string[]} */
  static observedAttributes = [];
  /** The attributes that are on or off. @type {string[]} */
  static switches = [];

  root = this.attachShadow({ mode: "open" });
  /** @type {Catalogue | null} */
  #words = null;
  #run = new AbortController();
  /** While it is set, the same player's next token does not start the element afresh.
   * @type {Renewal | null} */
  renewal = null;

  /** A linked sheet, because a strict Content-Security-Policy forbids inline ones.
   * @param {URL} styles */
  constructor(styles) {
    super();
    this.root.append(h("link", { rel: "stylesheet", href: styles }));
    // A key that is held down presses once. The next press would land on the next control.
    this.addEventListener("keydown", (event) => {
      const isTyped = event.composedPath()[0] instanceof HTMLInputElement;
      if (event.repeat && event.key === "Enter" && !isTyped) event.preventDefault();
    });
  }

  /** Vue writes "false" to an element that is not defined yet. @param {string} name a switch */
  isOn(name) {
    return (this.getAttribute(name) ?? "false") !== "false";
  }

  /** Messages that replace ours, in the language that `lang` names. */
  get words() {
    return this.#words;
  }

  set words(words) {
    // A framework may give the same words again each time that it renders.
    const copy = JSON.stringify(words ?? null);
    if (copy === JSON.stringify(this.#words)) return;
    this.#words = JSON.parse(copy);
    this.restart();
  }

  connectedCallback() {
    // A host may have set properties before this class was defined.
    const names = /** @type {typeof GinElement} */ (this.constructor).observedAttributes;
    for (const name of ["words", ...names, ...names.map(camelCase)]) {
      const early = Object.getOwnPropertyDescriptor(this, name);
      if (early && Reflect.deleteProperty(this, name)) Reflect.set(this, name, early.value);
    }
    this.restart();
  }

  /** @param {string} name @param {string | null} before @param {string | null} value */
  attributeChangedCallback(name, before, value) {
    if (value !== before && !(name === "token" && this.renewal?.take(value))) this.restart();
  }

  disconnectedCallback() {
    this.#run.abort();
  }

  /** Wait a moment first, so that a host can set several attributes at once. */
  async restart() {
    this.renewal = null;
    this.#run.abort();
    const { signal } = (this.#run = new AbortController());
    await null;
    if (this.isConnected && !signal.aborted) await this.start(signal);
  }

  /** @param {AbortSignal} signal it aborts when the element is changed or removed */
  async start(signal) {
    signal.throwIfAborted();
  }

  /** The language that the nearest `lang` asks for, and the nearest of ours. */
  get languages() {
    const asked = this.closest("[lang]")?.getAttribute("lang");
    const ours = chooseLanguage(asked);
    return { ours, shown: (this.#words && wellFormed(asked)) || ours };
  }

  /** @param {Catalogue} catalogue */
  translator(catalogue) {
    return translator(this.languages.shown, { ...catalogue, ...this.#words });
  }

  /** @param {string} type @param {any} detail */
  raise(type, detail) {
    if (type === "gin-error" && detail.fatal) this.renewal = null;
    const options = { detail, bubbles: true, composed: true, cancelable: true };
    return this.dispatchEvent(new CustomEvent(type, options));
  }
}
