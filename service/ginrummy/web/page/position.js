// A reviewed position. Marks show the played and the better move.
/** @import { Reply, Translate } from "../types" */
import { back, byRank, shownCard } from "../common/cards.js";
import { h } from "../common/dom.js";
import { laidOut } from "../common/hand-layout.js";
import { shownGroup } from "../table/showdown.js";
import { dotted } from "./parts.js";

/** @param {Translate} t @param {Reply["Decision"]} decision @param {Reply["HandReview"]} hand */
export function position(t, decision, { totals_before: totals, knock_limit: limit }) {
  const { cards, melds, upcard, stock_count: n, seat, played, best, reasons, knock } = decision;
  /** @param {string} subject a card, or a way to draw */
  const marksOf = (subject) => {
    const isOf = (/** @type {Reply["Move"]} */ move) =>
      [move.card ?? move.type, ...(move.layoffs ?? [])].some((each) => each === subject);
    return `${reasons.length && isOf(played) ? "played" : ""}.${isOf(reasons.length ? best : played) ? "better" : ""}`;
  };
  /** @param {string} kind @param {string[]} held */
  const group = (kind, held) => ({
    kind,
    label: t(kind),
    cards: held.map((card) => shownCard(t, card, marksOf(card))),
  });
  const deadwood = byRank(cards.filter((card) => !melds.flat().includes(card)));
  const key = (/** @type {string} */ mark) => h(`span.mark.${mark}`, {}, t(`key.${mark}`));
  const stock = h(`span.card.card-back.draw_stock.${marksOf("draw_stock")}`, {}, back());
  const top = upcard ? shownCard(t, upcard, marksOf("draw_discard")) : h("span.card.empty");
  const middle = knock
    ? [h("div.groups", {}, ...knock.melds.map((meld) => shownGroup(t, t("meld"), meld)))]
    : [h("div.pile", {}, stock, t("stock", { n })), h("div.pile", {}, top, t("upcard"))];
  const score = t("score_then", { score: `${totals[seat]}–${totals[1 - seat]}` });
  const count = [
    t("deadwood.count", { points: decision.deadwood_points }),
    limit ? t("knock_limit", { limit }) : t("gin_only"),
  ];
  return [
    h(
      "div.caption",
      {},
      h("strong", {}, dotted([t("hand", { number: decision.hand_number }), score])),
      reasons.length > 0 && key("played"),
      key("better"),
    ),
    h("div.middle", {}, ...middle),
    laidOut([...melds.map((meld) => group("meld", meld)), group("deadwood", deadwood)]),
    h("p.about", {}, dotted(count)),
  ];
}
