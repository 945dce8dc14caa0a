/** The classes that a host's styles can reach with `::part()`. */
export const PARTS = ["felt", "panel", "plate", "card", "card-back", "avatar", "button", "primary"];
const SETTLE_MS = 400;

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Build an element. Strings become text nodes, so a player's name can never become markup.
 * @param {string} tag a tag name, with any classes after dots
 * @param {Record<string, unknown>} attributes those named `on…` are listeners, and `--…` CSS variables
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  const isButton = (name === "button" || classes.includes("button")) && !classes.includes("card");
  element.part.add(
    ...classes.filter((each) => PARTS.includes(each)),
    ...(isButton ? ["button"] : []),
  );
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      Object.assign(element, { [key]: value }); // where `redraw` can find it
    } else if (key.startsWith("--")) {
      element.style.setProperty(key, String(value));
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(key, value === true ? "" : String(value));
    }
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
export const present = (children) =>
  children.filter((child) => child !== false && child !== null && child !== undefined);

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @type {WeakMap<Element, number>} */
const settling = new WeakMap();

/** Controls that have only just appeared ignore the finger, which was meant for what was there.
 * @param {Element} container */
export function ignorePressesBriefly(container) {
  clearTimeout(settling.get(container));
  container.classList.add("settling");
  settling.set(
    container,
    setTimeout(() => container.classList.remove("settling"), SETTLE_MS),
  );
}

/** The host's styles give the picture. @param {string | null | undefined} id */
export function avatar(id) {
  if (!id) return null;
  const element = h("span.avatar", { "aria-hidden": "true" });
  element.style.backgroundImage = `var(--gin-avatar-${CSS.escape(id)}, none)`;
  return element;
}

/** Call `action` at intervals. @param {number} ms @param {() => unknown} action @param {AbortSignal} signal */
export function every(ms, action, signal) {
  const timer = setInterval(action, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** A button that keeps the focus across a redraw, by its key. With no action it is disabled.
 * @param {string} key @param {string} label @param {((event: Event) => unknown) | false | undefined} onclick
 * @param {string} [style] */
export function button(key, label, onclick, style = "") {
  return h(
    `button.${style}`,
    { type: "button", "data-key": key, disabled: !onclick, onclick },
    label,
  );
}

/** A table whose rows each begin with their heading.
 * @param {string} caption @param {(Node | string)[]} headings
 * @param {(Node | string | number)[][]} rows @param {(Node | string | number)[][]} [totals] */
export function grid(caption, headings, rows, totals = []) {
  const row = (/** @type {(Node | string | number)[]} */ cells) =>
    h(
      "tr",
      {},
      ...cells.map((cell, index) =>
        h(
          index ? "td" : "th",
          { scope: !index && "row" },
          typeof cell === "number" ? String(cell) : cell,
        ),
      ),
    );
  return h(
    "table",
    {},
    h("caption", {}, caption),
    h("thead", {}, h("tr", {}, ...headings.map((each) => h("th", { scope: "col" }, each)))),
    h("tbody", {}, ...rows.map(row)),
    totals.length > 0 && h("tfoot", {}, ...totals.map(row)),
  );
}
