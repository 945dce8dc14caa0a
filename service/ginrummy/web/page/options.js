// The terms of a new game, as fields of a form and as the API takes them.
/** @import { Game, Reply, Translate } from "../types" */
/** @import { Desk } from "./desk.js" */
import { duration } from "../common/clock.js";
import { h } from "../common/dom.js";
import { clockTerms, goalTerms } from "../table/words.js";
import { choice } from "./parts.js";

const LEVELS = ["easy", "medium", "expert", "master"];
const TARGETS = [25, 50, 100, 250];
const CLOCKS = [30, 60, 120, 86400];

/** The app's default comes first. @param {Desk} desk */
export async function loadPresets(desk) {
  /** @type {Reply["PresetList"]} */
  const { presets, default: usual } = await desk.ask("rules");
  return presets.sort((a, b) => Number(b.name === usual) - Number(a.name === usual));
}

/** @param {Translate} t @param {Reply["Preset"][]} presets @param {string} chosen */
export const presetChoice = (t, presets, chosen) =>
  choice(
    t("rules"),
    "preset",
    presets.map(({ name, based_on }) => [
      name,
      based_on ? t("house_rules", { name: t.preset(name) }) : t.preset(name),
    ]),
    chosen,
  );

/** @param {Translate} t @param {Reply["Preset"][]} presets @param {string} chosen */
export const targetChoice = (t, presets, chosen) =>
  choice(
    t("play_to"),
    "target",
    [...new Set([...TARGETS, ...presets.map(({ options }) => options.target_score)])]
      .sort((a, b) => a - b)
      .map((target) => [target, String(target)]),
    chosen,
  );

/** @param {Translate} t @param {string} chosen */
export const botChoice = (t, chosen) =>
  choice(
    t("bot"),
    "bot",
    LEVELS.map((level) => [level, t(`level.${level}`)]),
    chosen,
  );

/** @param {Translate} t @param {string} chosen @param {boolean} isOptional */
export function clockChoice(t, chosen, isOptional) {
  /** @type {[number | string, string][]} */
  const clocks = CLOCKS.map((seconds) => [seconds, duration(t, seconds)]);
  return choice(
    t("turn_clock"),
    "clock",
    isOptional ? [["", t("none")], ...clocks] : clocks,
    chosen,
  );
}

/** @param {Reply["Preset"]} preset */
export const targetOf = (preset) => String(preset.options.target_score);

/** A stranger who walks away must not hold the game up for long. @param {string} [chosen] */
export const clockForStrangers = (chosen) => (chosen && Number(chosen) <= 120 ? chosen : "60");

/** A rated game takes its rule book unchanged. @param {Record<string, string>} values */
export function termsOf({ preset, target, clock, rated }) {
  return {
    rules: rated ? { preset } : { preset, target_score: Number(target) || null },
    clock: clock ? { turn_seconds: Number(clock) } : null,
    rated: Boolean(rated),
  };
}

/** @param {Translate} t @param {Pick<Game, "rules" | "clock" | "rated">} game @param {number} seats */
export function termsOfGame(t, { rules, clock, rated }, seats) {
  const kind = `${t.preset(rules.preset)}${rated ? `, ${t("rated")}` : ""}.`;
  return h("p.terms", {}, `${kind} ${goalTerms(t, rules, seats)} ${clockTerms(t, clock)}`);
}
