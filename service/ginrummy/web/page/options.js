// The terms of a new game, as fields of a form and as the API takes them.
/** @import { Reply } from "../types" */
import { duration } from "../common/clock.js";
import { choice } from "./parts.js";
import { ask } from "./visitor.js";
import { t } from "./words.js";

const LEVELS = ["easy", "medium", "expert", "master"];
const TARGETS = [25, 50, 100, 250];
const CLOCKS = [30, 60, 120, 86400];

/** @type {Reply["Preset"][]} */
let known = [];

export async function loadPresets() {
  if (!known.length) known = (await ask("rules")).presets;
  return known;
}

/** @param {string} chosen */
export const presetChoice = (chosen) =>
  choice(
    t("rules"),
    "preset",
    known.map(({ name }) => [name, t(`preset.${name}`)]),
    chosen,
  );

/** @param {string} chosen */
export const targetChoice = (chosen) =>
  choice(
    t("play_to"),
    "target",
    TARGETS.map((target) => [target, String(target)]),
    chosen,
  );

/** @param {string} chosen */
export const botChoice = (chosen) =>
  choice(
    t("bot"),
    "bot",
    LEVELS.map((level) => [level, t(`level.${level}`)]),
    chosen,
  );

/** @param {string} chosen @param {boolean} isOptional */
export function clockChoice(chosen, isOptional) {
  /** @type {[number | string, string][]} */
  const clocks = CLOCKS.map((seconds) => [seconds, duration(t, seconds)]);
  return choice(
    t("turn_clock"),
    "clock",
    isOptional ? [["", t("none")], ...clocks] : clocks,
    chosen,
  );
}

/** A rated game takes its rule book unchanged. @param {Record<string, string>} values */
export function termsOf({ preset, target, clock, rated }) {
  return {
    rules: rated ? { preset } : { preset, target_score: Number(target) },
    clock: clock ? { turn_seconds: Number(clock) } : null,
    rated: Boolean(rated),
  };
}
