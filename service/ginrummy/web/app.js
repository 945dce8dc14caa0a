// <gin-rummy-app token="…">: the whole site as an element. See docs/reference/elements.md.
/** @import { Visit } from "./types" */
import { areAlike } from "./client/tokens.js";
import { tick } from "./common/clock.js";
import { button, every, h, ignorePressesBriefly, present } from "./common/dom.js";
import { define, GinElement } from "./common/element.js";
import { Frame } from "./page/frame.js";
import { link, panel } from "./page/parts.js";
import { AT_A_TABLE, loadScreen, screenNameOf } from "./page/screens.js";
import { Site } from "./page/site.js";
import en from "./page/words.en.js";
import { catalogueOf } from "./table/words.js";

const READ_WHEN_NEEDED = ["share-url", "use-title"];
const SHARED = ["join", "code", "tournament"];

export class GinRummyApp extends GinElement {
  static switches = ["use-address", "use-title", "asks-for-key", "no-sound"];
  static observedAttributes = [
    "token",
    "server",
    "app",
    "lang",
    "place",
    "share-url",
    ...this.switches,
  ];

  /** @type {string | null} */
  #place = null;
  /** @type {((isLed: boolean) => void) | null} */
  #route = null;

  constructor() {
    super(new URL("page/page.css", import.meta.url));
    this.root.addEventListener("gin-error", (event) => {
      const { code } = /** @type {CustomEvent} */ (event).detail;
      if (code === "token_expired") event.stopPropagation(); // the site asks for its tables too
    });
    this.root.addEventListener("click", (event) => {
      const href = /** @type {Element} */ (event.target)
        .closest("a[href^='#']")
        ?.getAttribute("href");
      const isPassing = /^(match|practice)/.test(this.place); // Back would begin it again
      if (!href || (this.#usesAddress && !isPassing)) return;
      event.preventDefault();
      this.go(href.slice(1), { replace: isPassing });
    });
  }

  get #usesAddress() {
    return this.isOn("use-address");
  }

  /** The place of a shared link, if this page was opened by one. */
  get #sharedPlace() {
    const place = location.hash.slice(1);
    return this.hasAttribute("share-url") && SHARED.includes(screenNameOf(place)) ? place : null;
  }

  /** Where the visitor is, such as `game=ID`. An address has it as its fragment, which browsers
   * do not send, so that a join code reaches no log. @returns {string} */
  get place() {
    if (this.#usesAddress) return location.hash.slice(1);
    return this.#place ?? this.#sharedPlace ?? this.getAttribute("place") ?? "";
  }

  /** @param {string | null | undefined} place */
  set place(place) {
    this.setAttribute("place", place ?? "");
  }

  /** @param {string} name @param {string | null} before @param {string | null} value */
  attributeChangedCallback(name, before, value) {
    const tables = this.root.querySelectorAll("gin-rummy-table");
    if (name === "place") {
      // The visitor may have gone elsewhere since the same value was last set.
      if (!this.#route) this.#place = null;
      else if ((value ?? "") !== this.place) this.go(value ?? "", { byHost: true });
    } else if (name === "no-sound") {
      for (const table of tables) table.toggleAttribute(name, this.isOn(name));
    } else if (!READ_WHEN_NEEDED.includes(name)) {
      for (const table of name === "token" && value ? tables : [])
        if (areAlike(table.getAttribute("token"), value)) table.setAttribute("token", value ?? "");
      super.attributeChangedCallback(name, before, value);
    }
  }

  /** @param {string} place
   * @param {{replace?: boolean, quietly?: boolean, byHost?: boolean}} [how] `quietly` keeps the
   *   screen as it is */
  go(place, { replace = false, quietly = false, byHost = false } = {}) {
    this.#place = place;
    if (this.#usesAddress)
      history[replace || quietly ? "replaceState" : "pushState"](null, "", `#${place}`);
    if (!quietly) this.#route?.(!byHost);
    if (!byHost) this.raise("gin-place", place);
  }

  /** @param {AbortSignal} signal */
  async start(signal) {
    const { ours } = this.languages;
    const [tableWords, words] = await Promise.all([
      catalogueOf(ours),
      ours === "es" ? import("./page/words.es.js").then((module) => module.default) : en,
    ]);
    if (signal.aborted) return;
    const site = new Site(this, this.translator({ ...tableWords, ...words }), signal);
    const frame = new Frame(site);
    this.root.querySelector(".site")?.remove();
    this.root.append(frame.element);

    const route = (/** @type {boolean} */ isLed) =>
      signal.aborted || this.#open(site, frame, isLed);
    const followAddress = () => {
      if (this.#usesAddress) route(true);
      else if (this.#sharedPlace) this.go(this.#sharedPlace);
    };
    this.#route = route;
    addEventListener("hashchange", followAddress, { signal });
    addEventListener("pageshow", ({ persisted }) => persisted && route(false), { signal });
    // The table is fetched at the first sign of life, so that it is there when a game begins.
    const fetchTable = () => loadScreen(site, "game").catch(() => {});
    for (const type of ["pointerdown", "keydown"])
      this.addEventListener(type, fetchTable, { signal, once: true });
    every(250, () => tick(this.root), signal);
    route(this.#place === null && this.#sharedPlace !== null);
  }

  /** @param {Site} site @param {Frame} frame
   * @param {boolean} isLed whether the visitor asked for this screen, and so must see its top */
  async #open(site, frame, isLed) {
    site.leaveScreen();
    const [place, name] = [new URLSearchParams(this.place), screenNameOf(this.place)];
    const { t, screenSignal: signal } = site;
    let isFirst = true;
    /** @type {Visit["show"]} */
    const show = (...content) => {
      if (signal.aborted) return;
      const hadFocus = this.matches(":focus-within");
      frame.screen.replaceChildren(...present(content));
      if (hadFocus && (isFirst || !this.matches(":focus-within")))
        frame.screen.focus({ preventScroll: true });
      isFirst = false;
      ignorePressesBriefly(frame.screen);
      const { top } = this.getBoundingClientRect();
      if (isLed && (top < 0 || top > innerHeight / 2)) this.scrollIntoView({ behavior: "instant" });
    };
    show(h("p.loading", {}, t("loading_page")));
    frame.draw(name, AT_A_TABLE.includes(name));
    // A recovery code is the way back for a browser that has been signed out.
    const isWayBack = this.place === "code" && !site.isHostsUser;
    const arrival = isWayBack ? site.arrive().catch(() => {}) : site.arrive();
    const arrived = await site.attempt(() => arrival);
    if (signal.aborted) return;
    frame.draw(name, AT_A_TABLE.includes(name));
    const visit = async () => {
      const screen = await loadScreen(site, name);
      signal.throwIfAborted();
      await screen(site, { place, signal, show });
    };
    if ((arrived && (await site.attempt(visit))) || signal.aborted) return;
    frame.draw("problem");
    const retry = button("retry", t("try_again"), () => this.#route?.(true));
    const ways = [arrived && name !== "home" && link("#", t("go_home"), "button.primary"), retry];
    show(panel("", h("div.row", {}, ...ways)));
  }
}

define("gin-rummy-app", GinRummyApp);
