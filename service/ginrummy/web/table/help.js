// How to play, worded from the options of the rule book in use.
/** @import { Game, Rules, Translate } from "../types" */
import { shownCard } from "../common/cards.js";
import { h } from "../common/dom.js";
import { clockTerms, goalTerms } from "./words.js";

/** @param {Translate} t @param {Rules} rules @param {number} seats @param {Game["clock"]} clock */
export function howToPlay(t, rules, seats, clock) {
  const values = /** @type {Record<string, number>} */ (/** @type {unknown} */ (rules));
  /** @param {string} heading @param {(string | false | 0)[]} keys @param {Node[]} more */
  const topic = (heading, keys, ...more) => {
    const text = keys.map((key) => (key ? t(`help.${key}`, values) : "")).join(" ");
    return h("section.topic", {}, h("h3", {}, t(`help.${heading}`)), h("p", {}, text), ...more);
  };
  const example = (/** @type {string[]} */ cards) =>
    h("div.group", {}, ...cards.map((card) => shownCard(t, card)));
  const mayKnock = rules.knock_limit > 0;
  const isDuel = seats === 2;
  return [
    topic("turn.title", [
      "turn",
      rules.eleven_cards && "eleven_cards",
      rules.reshuffle ? "reshuffle" : "dead",
      rules.last_discard_knock && "last_card",
    ]),
    topic(
      "melds.title",
      ["melds", "values"],
      h("div.groups", {}, example(["7C", "7D", "7S"]), example(["4H", "5H", "6H"])),
    ),
    topic("knock.title", [
      mayKnock ? "knock" : "gin_only",
      rules.upcard_limit && "upcard_limit",
      mayKnock && (rules.layoffs ? "layoffs" : "no_layoffs"),
      mayKnock && rules.choose_layoffs && "choose_layoffs",
    ]),
    topic("score.title", [
      isDuel ? mayKnock && "difference" : "penalties",
      isDuel && "gin",
      isDuel && mayKnock && (rules.ties === "no_score" ? "undercut_no_ties" : "undercut"),
      rules.big_gin_bonus !== null && "big_gin",
      rules.spade_double && "spade_double",
      rules.game_bonus && "game_bonus",
      rules.box_bonus && "box_bonus",
      rules.shutout_bonus && "shutout_bonus",
      rules.box_bonus && rules.gin_boxes + rules.undercut_boxes && "extra_boxes",
      rules.shutout_doubles && "shutout_doubles",
    ]),
    topic(
      "game.title",
      [],
      h("p", {}, `${goalTerms(t, rules, seats)} ${clockTerms(t, clock)}`),
      ...(rules.columns > 1 ? [h("p", {}, t("columns.meaning"))] : []),
    ),
    topic("controls.title", ["controls"]),
  ];
}
