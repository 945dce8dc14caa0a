// Small pieces that the screens share.
import { isAborted, Problem } from "../common/api.js";
import { button, h } from "../common/dom.js";
import { explain } from "../table/words.js";
import { startAgain, visitor } from "./visitor.js";
import { t } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child */

export const byId = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} href @param {string} text @param {string} [style] */
export const link = (href, text, style = "") => h(`a.${style}`, { href, "data-key": href }, text);

/** @param {string} id @param {string} name */
export const playerLink = (id, name) =>
  h(
    `a.name.${id === visitor.player?.id ? "me" : ""}`,
    { href: `#player=${id}`, "data-key": id },
    h("bdi", {}, name),
  );

/** @param {string} title @param {Child[]} content */
export const panel = (title, ...content) =>
  h("section.panel", {}, title && h("h2", {}, h("bdi", {}, title)), ...content);

/** @param {string} label @param {string} name @param {Record<string, unknown>} [attributes] */
export const field = (label, name, attributes = {}) =>
  h("label", {}, label, h("input", { name, ...attributes }));

/** @param {string} label @param {string} name @param {[string | number, string][]} options
 * @param {string | number} chosen */
export function choice(label, name, options, chosen) {
  const all = options.map(([value, text]) =>
    h("option", { value, selected: String(value) === String(chosen) }, text),
  );
  return h("label", {}, h("span", {}, label), h("select", { name, "data-key": name }, ...all));
}

/** @param {HTMLElement} form */
export const valuesOf = (form) =>
  /** @type {Record<string, string>} */ (
    Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (form)))
  );

/** A form whose buttons wait while its action runs. The action is told which was pressed.
 * @param {(values: Record<string, string>, pressed: string) => Promise<unknown>} action
 * @param {Child[]} content */
export function form(action, ...content) {
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    clearProblem();
    await attempt(() => action(valuesOf(element), event.submitter?.getAttribute("value") ?? ""));
    element.ariaBusy = "false";
  };
  const element = h("form", { onsubmit }, ...content);
  return element;
}

/** A button that asks the service for something, once at a time.
 * @param {string} key its message @param {() => Promise<unknown>} action @param {string} [style] */
export function actionButton(key, action, style) {
  let isBusy = false;
  const onclick = async () => {
    if (isBusy) return;
    isBusy = true;
    clearProblem();
    await attempt(action);
    isBusy = false;
  };
  return button(key, t(key), onclick, style);
}

/** @param {string} label @param {string} fragment */
export function shareLink(label, fragment) {
  const value = `${location.origin}${location.pathname}${location.search}#${fragment}`;
  const input = /** @type {HTMLInputElement} */ (
    h("input", { readonly: true, value, onfocus: () => input.select() })
  );
  const copy = async () => {
    input.select(); // for Ctrl-C, where the clipboard is not offered
    await navigator.clipboard?.writeText(value).then(
      () => (copier.textContent = t("copied")),
      () => {},
    );
  };
  const copier = button("copy", t("copy"), copy);
  return h("div.share", {}, h("label", {}, label, input), copier);
}

/** Replace an element's content if it differs, and keep the focus on the same control.
 * @param {HTMLElement} element @param {Child[]} content */
export function redraw(element, content) {
  const nodes = content.filter((child) => child !== false && child !== null && child !== undefined);
  const html = nodes.map((node) => (node instanceof Element ? node.outerHTML : node)).join("");
  if (html === element.innerHTML) return;
  const focused = document.activeElement;
  const key = element.contains(focused) && focused instanceof HTMLElement && focused.dataset.key;
  element.replaceChildren(...nodes);
  const same = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (same instanceof HTMLElement) same.focus({ preventScroll: true });
}

export function clearProblem() {
  byId("problem").hidden = true;
}

/** Say what went wrong, with a way forward. @param {Problem} problem */
export function showProblem(problem) {
  const isSignedOut = visitor.token && ["invalid_token", "player_not_found"].includes(problem.code);
  const isOwn = isSignedOut && (problem.code === "invalid_token" || !visitor.player);
  byId("problem").replaceChildren(
    h("span", {}, isOwn ? t("signed_out") : explain(t, problem)),
    isOwn ? button("again", t("start_again"), startAgain) : "",
    problem.code === "unreachable" ? button("retry", t("try_again"), () => location.reload()) : "",
  );
  byId("problem").hidden = false;
  byId("problem").scrollIntoView({ block: "nearest" });
}

/** @param {() => unknown} action @returns {Promise<boolean>} whether it went well */
export async function attempt(action) {
  try {
    await action();
    return true;
  } catch (error) {
    if (error instanceof Problem) showProblem(error);
    else if (!isAborted(error)) throw error;
    return false;
  }
}

/** A list that grows by a page for each press of its button.
 * @template Row
 * @param {(cursor: string | null) => Promise<[Row[], string | null]>} fetchPage
 * @param {(rows: Row[]) => Child} draw */
export function pagedList(fetchPage, draw) {
  const element = h("div.paged");
  let pages = 1;
  async function refresh() {
    /** @type {Row[]} */
    const rows = [];
    let cursor = null;
    for (let page = 0; page < pages && (cursor || !page); page++) {
      /** @type {[Row[], string | null]} */
      const [more, next] = await fetchPage(cursor);
      rows.push(...more);
      cursor = next;
    }
    redraw(element, [draw(rows), cursor && actionButton("more", () => (pages++, refresh()))]);
  }
  return { element, refresh };
}
