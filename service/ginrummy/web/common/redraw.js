// Bringing part of a page up to date in place, so that the focus and what was typed stay as they are.
/** @import { Child } from "./dom.js" */
import { present } from "./dom.js";

const LISTENERS = /** @type {const} */ (["onclick", "onfocus", "onkeydown"]);
const THE_USERS = ["open", "aria-busy"];

/**
 * Elements with the same `data-key`, or else the same first class, are kept and updated. So give
 * it new elements, and do not hold on to them. A form that is already there is left alone.
 * @param {HTMLElement} element @param {Child[]} content @returns {boolean} whether its text changed
 */
export function redraw(element, content) {
  const text = element.textContent;
  const focused = /** @type {ShadowRoot} */ (element.getRootNode()).activeElement;
  const path = focused && focused !== element && element.contains(focused) && pathTo(focused);
  updateChildren(
    element,
    present(content).map((child) => (typeof child === "string" ? new Text(child) : child)),
  );
  if (path && !focused.matches(":focus")) {
    const keyed = [...element.querySelectorAll("[data-key]")];
    const same = focused.isConnected ? focused : keyed.find((each) => pathTo(each) === path);
    // Never on a neighbour, where the next key would act on someone else.
    const target = /** @type {HTMLElement | null} */ (same ?? element.closest("[tabindex]"));
    target?.focus({ preventScroll: true });
  }
  return text !== element.textContent;
}

/** @param {Element | null | undefined} element @returns {string} */
function pathTo(element) {
  const above = element?.parentElement?.closest("[data-key]");
  return element ? `${pathTo(above)}/${element.getAttribute("data-key")}` : "";
}

/** @param {Node} node */
const keyOf = (node) =>
  node instanceof Element
    ? `${node.nodeName} ${node.getAttribute("data-key") ?? node.classList[0]}`
    : node.nodeName;

/** @param {Node} parent @param {Node[]} wanted */
function updateChildren(parent, wanted) {
  const spare = [...parent.childNodes];
  const children = wanted.map((node) => {
    const place = spare.findIndex((old) => keyOf(old) === keyOf(node));
    return place < 0 ? node : updated(spare.splice(place, 1)[0], node);
  });
  for (const old of [...parent.childNodes]) if (!children.includes(old)) old.remove();
  for (const [place, child] of children.entries()) {
    const there = parent.childNodes[place] ?? null;
    if (there !== child) parent.insertBefore(child, there);
  }
}

/** @param {Node} old @param {Node} fresh */
function updated(old, fresh) {
  if (!(old instanceof HTMLElement && fresh instanceof HTMLElement))
    return old.isEqualNode(fresh) ? old : fresh;
  if (old instanceof HTMLFormElement) return old;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (THE_USERS.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    // A strict Content-Security-Policy refuses the attribute.
    else if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of LISTENERS) Object.assign(old, { [name]: fresh[name] });
  updateChildren(old, [...fresh.childNodes]);
  return old;
}
