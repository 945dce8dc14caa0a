// Laying off by hand. The player chooses the cards, and the service says whether they fit.
/** @import { Card, Scene } from "../types" */
import { button } from "../common/dom.js";

/** The service's own choice, if it is this seat's turn to lay off. @param {Scene} scene */
export const bestLayoff = ({ game }) => game.legal_moves.find(({ type }) => type === "lay_off");

/** The melds that the chosen cards leave whole, from the service's two ways to arrange the hand.
 * @param {Scene} scene @returns {Card[][]} */
export function meldsBesideLayoffs(scene) {
  const [{ layoffs: chosen }, best] = [scene.display, bestLayoff(scene)];
  const own = scene.game.you?.melds ?? [];
  const isWhole = (/** @type {Card[]} */ meld) => !meld.some((card) => chosen.includes(card));
  const [cards, melds] = [best?.layoffs ?? [], best?.melds ?? []];
  const isTheBest = cards.length > 0 && cards.every((card) => chosen.includes(card));
  const ways = isTheBest ? [melds, own] : [own, melds];
  return ways.find((way) => way.every(isWhole)) ?? own.filter(isWhole);
}

/** @param {Scene} scene @param {Card} card */
export function toggleLayoff({ display: { layoffs }, actions }, card) {
  const others = layoffs.filter((each) => each !== card);
  actions.chooseLayoffs(layoffs.includes(card) ? others : [...others, card]);
}

/** @param {Scene} scene */
export function layoffButtons(scene) {
  const [{ display, actions, t }, best] = [scene, bestLayoff(scene)];
  if (!best) return [];
  const { layoffs, busy } = display;
  const send = () => actions.move({ type: "lay_off", layoffs, melds: meldsBesideLayoffs(scene) });
  const label = layoffs.length ? t("lay_off.cards", { n: layoffs.length }) : t("lay_off.none");
  const chooseBest = () =>
    best.layoffs?.length ? actions.chooseLayoffs(best.layoffs) : actions.move(best);
  return [
    button("lay_off", label, !busy && send, "primary"),
    button("lay_off.best", t("lay_off.best"), !busy && chooseBest),
  ];
}
