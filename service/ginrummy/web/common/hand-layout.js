// Laying a hand out in groups. On a narrow screen the styles put its two tiers one above the other.
import { h } from "./dom.js";

const MOST_IN_A_TIER = 7;

/** @typedef {{kind: string, label: string, cards: Node[]}} Group */

/** @param {Group[]} groups @param {Record<string, unknown>} [attributes] */
export function laidOut(groups, attributes) {
  const places = groups.flatMap((group) => group.cards.map(() => group));
  const cut = bestCut(places);
  const tiers = [0, cut].map((first) => {
    const own = places.slice(first, first ? undefined : cut);
    const parts = [...new Set(own)].map((group) => {
      const start = Math.max(first - places.indexOf(group), 0);
      const cards = group.cards.slice(start, start + own.filter((each) => each === group).length);
      const labels = { role: "group", "aria-label": group.label };
      return h(`div.group.${group.kind}.${start ? "continued" : ""}`, labels, ...cards);
    });
    return h("div.tier", { "--tier-cards": own.length, "--tier-groups": parts.length }, ...parts);
  });
  const counts = { "--hand-cards": places.length, "--hand-groups": new Set(places).size };
  return h("div.hand", { ...attributes, ...counts }, ...tiers);
}

/** Near the middle, and through a meld only if there is no other way.
 * @param {Group[]} places the group of each card */
function bestCut(places) {
  const cost = (/** @type {number} */ cut) =>
    Math.abs(cut - places.length / 2) +
    (Math.max(cut, places.length - cut) > MOST_IN_A_TIER ? 100 : 0) +
    (places[cut - 1] !== places[cut] ? 0 : places[cut].kind === "meld" ? 10 : 0.9);
  const cuts = places.map((_, index) => places.length - index);
  return cuts.reduce((best, cut) => (cost(cut) < cost(best) ? cut : best), cuts[0] ?? 1);
}
