// Choosing a language, and wording messages in it.
/** @import { Translate } from "../types" */

/** A message is one text, or a pair for one and for several, chosen by the value `n`.
 * @typedef {Record<string, string | string[]>} Catalogue */

export const LANGUAGES = ["en", "es"];

/** The first that we have, of the one asked for and the browser's. @param {string | null} [asked] */
export function chooseLanguage(asked) {
  const wanted = [asked ?? "", ...navigator.languages].map((tag) =>
    tag.split("-")[0].toLowerCase(),
  );
  return wanted.find((language) => LANGUAGES.includes(language)) ?? LANGUAGES[0];
}

/** @param {string} language @param {Catalogue} catalogue @returns {Translate} */
export function translator(language, catalogue) {
  /** @param {string} key @param {Record<string, string | number>} values */
  function translate(key, values = {}) {
    const message = catalogue[key];
    if (message === undefined) throw new Error(`There is no message ${key}.`);
    const text = typeof message === "string" ? message : message[values.n === 1 ? 0 : 1];
    return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  }
  return Object.assign(translate, { language });
}
