// What only the console's screens are made of. The rest are the site's parts.
/** @import { Child } from "../common/dom.js" */
/** @import { Question } from "../page/question.js" */
/** @import { Office } from "./office.js" */
import { button, h } from "../common/dom.js";
import { field } from "../page/parts.js";
import { askFirst } from "../page/question.js";

/** @param {string} key @param {...Child} content */
export const entry = (key, ...content) => h("div.entry", { "data-key": key }, ...content);

/** @param {Node[]} entries @param {string} otherwise */
export const entriesOr = (entries, otherwise) =>
  entries.length ? h("div.stack", {}, ...entries) : h("p.empty-list", {}, otherwise);

/** @param {Record<string, Child | number>} values those with none are left out */
export function facts(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    value || value === 0
      ? [h("dt", {}, name), h("dd", {}, value instanceof Node ? value : String(value))]
      : [],
  );
  return h("dl.facts", {}, ...pairs);
}

/** @param {string} label @param {string} name @param {Record<string, unknown>} [attributes] */
export const needed = (label, name, attributes) =>
  field(label, name, { required: true, autocomplete: "off", ...attributes });

export const reasonField = () => needed("Reason, for the audit log", "reason", { maxlength: 500 });

/** @typedef {Omit<Question, "yes" | "fields"> & {fields?: () => Child[]}} Action */

/**
 * A button that asks before it changes something. It then says that it was done, and the screen is
 * read again. That is so even after no answer, since the change may have been made.
 * @param {Office} office @param {string} label @param {Action} action
 */
export function action(office, label, { fields = () => [reasonField()], act, ...question }) {
  const refresh = () => office.dispatchEvent(new Event("notice"));
  /** @type {Question["act"]} */
  const actAndTell = async (values) =>
    (await act(values).finally(refresh)) || `Done: ${question.title.replace(/\?$/, ".")}`;
  return button(label, label, () =>
    askFirst(office, { ...question, fields: fields(), yes: "Confirm", act: actAndTell }),
  );
}

/** The end of a change whose reply is of no use. */
export const nothing = () => undefined;
