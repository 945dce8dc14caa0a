// The page's language: the visitor's choice, or else the browser's.
import { chooseLanguage, translator } from "../common/language.js";
import { recall } from "../common/memory.js";
import { CATALOGUES } from "../table/words.js";
import en from "./words.en.js";
import es from "./words.es.js";

const language = chooseLanguage(
  new URLSearchParams(location.search).get("lang") ?? recall("language"),
);

export const t = translator(language, { ...CATALOGUES[language], ...{ en, es }[language] });

/** @param {number} value @param {number} [digits] */
export const figure = (value, digits = 0) =>
  value.toLocaleString(language, { maximumFractionDigits: digits, useGrouping: false });

/** @param {number} value @param {number} [digits] */
export const signed = (value, digits = 0) =>
  value.toLocaleString(language, { maximumFractionDigits: digits, signDisplay: "exceptZero" });

/** @param {string} moment */
export const dateAndTime = (moment) =>
  new Date(moment).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
