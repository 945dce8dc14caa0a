// Small pieces that the screens of the site and of the console share.
/** @import { Child } from "../common/dom.js" */
/** @import { Desk } from "./desk.js" */
import { avatar, button, h } from "../common/dom.js";
import { redraw } from "../common/redraw.js";

/** @param {string} href @param {string} text @param {string} [style] */
export const link = (href, text, style = "") =>
  h(`a.${style}`, { href, "data-key": href }, h("bdi", {}, text));

/** It leads to the player's page.
 * @param {Desk} desk @param {{player_id: string, name: string, avatar?: string | null}} player */
export const playerLink = (desk, { player_id: id, name, avatar: picture }) =>
  h(
    `a.name.${id === desk.player?.id ? "me" : ""}`,
    { href: `#player=${id}`, "data-key": id },
    avatar(picture),
    h("bdi", {}, name),
  );

/** A row of a list. It goes by its title's key, so its controls never pass to another row.
 * @param {HTMLElement} title @param {Child} note @param {Child[]} controls */
export const row = (title, note, ...controls) =>
  h(
    "li",
    { "data-key": title.dataset.key },
    h("div", {}, title, typeof note === "string" ? h("small", {}, note) : note),
    h("div.controls", {}, ...controls),
  );

/** @param {Node[]} rows @param {string} otherwise */
export const listOr = (rows, otherwise) =>
  rows.length ? h("ul.list", {}, ...rows) : h("p.empty-list", {}, otherwise);

/** @param {(string | number | false | null | undefined)[]} facts */
export const dotted = (facts) => facts.filter(Boolean).join(" · ");

/** @param {string} title @param {Child[]} content */
export const panel = (title, ...content) =>
  h("section.panel", { "data-key": title }, title && h("h2", {}, h("bdi", {}, title)), ...content);

/** @param {string} label @param {string} name @param {Record<string, unknown>} [attributes] */
export const field = (label, name, attributes = {}) =>
  h("label", {}, label, h("input", { name, ...attributes }));

/** @param {string} label @param {string} name @param {[string | number, string][]} options
 * @param {string | number} [chosen] */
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

/** A control does one thing at a time. @param {Desk} desk @param {Event} event @param {() => unknown} action */
async function whileBusy(desk, event, action) {
  const control = /** @type {Element} */ (event.currentTarget);
  event.preventDefault();
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  desk.clearMessages();
  await desk.attempt(action);
  control.ariaBusy = null;
}

/** The action is told which button was pressed.
 * @param {Desk} desk
 * @param {(values: Record<string, string>, pressed: string) => Promise<unknown>} action
 * @param {Child[]} content */
export function form(desk, action, ...content) {
  const onsubmit = (/** @type {SubmitEvent} */ event) =>
    whileBusy(desk, event, () =>
      action(valuesOf(element), event.submitter?.getAttribute("value") ?? ""),
    );
  const element = /** @type {HTMLFormElement} */ (h("form", { onsubmit }, ...content));
  return element;
}

/** A button that asks the service for something.
 * @param {Desk} desk @param {string} key its message @param {() => Promise<unknown>} action @param {string} [style] */
export const actionButton = (desk, key, action, style) =>
  button(key, desk.t(key), (event) => whileBusy(desk, event, action), style);

/** A text to pass on, such as a link or a code. @param {Desk} desk @param {string} label @param {string} value */
export function copyField({ t }, label, value) {
  /** It selects too, for Ctrl-C where the clipboard is not offered. @param {Event} event */
  const select = ({ currentTarget: control }) =>
    /** @type {Element} */ (control).closest(".share")?.querySelector("input")?.select();
  /** @param {Event} event */
  async function copy(event) {
    const copier = /** @type {Element} */ (event.currentTarget);
    select(event);
    await navigator.clipboard?.writeText(value).then(
      () => (copier.textContent = t("copied")),
      () => {},
    );
  }
  const input = h("input", { readonly: true, value, onfocus: select });
  return h("div.share", {}, h("label", {}, label, input), button("copy", t("copy"), copy));
}

/** @param {string} name @param {unknown} data */
export function download(name, data) {
  const file = new Blob([JSON.stringify(data, null, 2)], { type: "application/json" });
  h("a", { href: URL.createObjectURL(file), download: name }).click();
}

/** A list that grows by a page for each press of its button.
 * @template Row
 * @param {Desk} desk
 * @param {(cursor: string | null) => Promise<[Row[], string | null]>} fetchPage
 * @param {(rows: Row[]) => Child} draw */
export function pagedList(desk, fetchPage, draw) {
  const element = h("div.paged", { tabindex: -1 });
  let [pages, readings] = [1, 0];
  async function refresh() {
    const reading = ++readings;
    /** @type {Row[]} */
    const rows = [];
    let cursor = null;
    for (let page = 0; page < pages && (cursor || !page); page++) {
      /** @type {[Row[], string | null]} */
      const [more, next] = await fetchPage(cursor);
      rows.push(...more);
      cursor = next;
    }
    if (reading !== readings) return; // a later one knows better
    const showMore = () => (pages++, refresh());
    redraw(element, [draw(rows), cursor && actionButton(desk, "more", showMore)]);
  }
  return { element, refresh };
}

/** For `pagedList`: the pages of a route, whose reply has its rows in the field `name`.
 * @param {Desk} desk @param {string} path @param {string} name
 * @param {import("../client/session.js").CallOptions["query"]} [query]
 * @returns {(cursor: string | null) => Promise<[any[], string | null]>} */
export function pagesOf(desk, path, name, query) {
  const { screenSignal: signal } = desk;
  return async (cursor) => {
    const page = await desk.ask(path, { query: { ...query, cursor }, signal });
    return [page[name], page.next_cursor];
  };
}
