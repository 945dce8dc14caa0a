// Choosing a language, and wording messages in it.
/** @import { Translate } from "../types" */

/** A message is one text, or several that the value `n` chooses from: a pair for one and for
 * any other number, or texts by plural category.
 * @typedef {Record<string, string | string[] | Record<string, string>>} Catalogue */

export const LANGUAGES = ["en", "es"];

/** The first that we have, of the one asked for and the browser's. @param {string | null} [asked] */
export function chooseLanguage(asked) {
  const wanted = [asked ?? "", ...navigator.languages].map((tag) =>
    tag.split(/[-_]/)[0].toLowerCase(),
  );
  return wanted.find((language) => LANGUAGES.includes(language)) ?? LANGUAGES[0];
}

/** Servers often write a locale as fr_FR. @param {string | null | undefined} tag */
export function wellFormed(tag) {
  try {
    return Intl.getCanonicalLocales(tag?.replace(/\..*/, "").replaceAll("_", "-"))[0];
  } catch {
    return undefined;
  }
}

/** @param {string} language @param {Catalogue} catalogue @returns {Translate} */
export function translator(language, catalogue) {
  const plurals = new Intl.PluralRules(language);
  /** @param {string} key @param {Record<string, unknown>} values */
  function translate(key, values = {}) {
    const message = catalogue[key];
    if (message === undefined) throw new Error(`There is no message ${key}.`);
    const [one, other = one] = Array.isArray(message) ? message : [String(message)];
    const forms = typeof message === "string" || Array.isArray(message) ? { one, other } : message;
    const text = forms[plurals.select(Number(values.n ?? values.count))] ?? forms.other;
    return text.replace(/\{(\w+)\}/g, (_, name) => [values[name]].flat().join(" "));
  }
  /** @param {string} kind @param {string} name */
  const named = (kind, name) =>
    `${kind}.${name}` in catalogue
      ? translate(`${kind}.${name}`)
      : name.replace(/[_-]/g, " ").replace(/^./, (first) => first.toUpperCase());
  /** @type {Omit<Translate, never>} */
  const helpers = {
    language,
    worded: ({ code, params, text }) => (code in catalogue ? translate(code, params) : text),
    preset: (name) => named("preset", name),
    emote: (id) => named("emote", id),
    figure: (value, digits = 0) =>
      value.toLocaleString(language, { maximumFractionDigits: digits, useGrouping: false }),
    signed: (value, digits = 0) =>
      value.toLocaleString(language, { maximumFractionDigits: digits, signDisplay: "exceptZero" }),
    time: (moment) =>
      new Date(moment).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }),
    day: (date) =>
      new Date(date).toLocaleDateString(language, { dateStyle: "medium", timeZone: "UTC" }),
  };
  return Object.assign(translate, helpers);
}
