// The middle of the table: the piles, or the cards of a knock that waits for its layoffs.
/** @import { Move, Reply, Scene } from "../types" */
import { back, byRank, cardName, face } from "../common/cards.js";
import { h } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { emoteChooser } from "./emotes.js";
import { legalMove } from "./hand.js";
import { shownGroup } from "./showdown.js";

/** @param {Scene} scene */
export function centre(scene) {
  const { game, actions, t } = scene;
  if (!game.hand_number) return h("div.centre", {}, h("slot", { name: "waiting" }));
  const top = game.discard_pile.at(-1);
  const take = top ? t("take_upcard", { card: cardName(t, top) }) : t("no_upcard");
  const n = game.stock_count;
  if (game.knock) return h("div.centre", {}, knock(scene, game.knock));
  return h(
    "div.centre",
    {},
    emoteChooser(scene),
    pile(scene, "draw_stock", t("draw_stock", { n }), t("stock", { n })),
    pile(scene, "draw_discard", take, t("upcard"), top),
    iconButton("history", t("history"), actions.history),
  );
}

/** @param {Scene} scene @param {Move["type"]} type @param {string} label @param {string} caption
 * @param {string} [card] */
function pile(scene, type, label, caption, card) {
  const [{ display, actions }, move] = [scene, legalMove(scene, type)];
  const picture = type === "draw_stock" ? back() : card && face(card);
  const style = [
    picture ? type : "empty",
    type === "draw_stock" && "card-back",
    display.hint?.move.type === type && "hinted",
  ];
  const attributes = { "data-key": type, "data-card": card, "aria-label": label, disabled: !move };
  const onclick = () => (move ? actions.move(move) : actions.refuse(type));
  return h(
    "div.pile",
    {},
    h(
      "div.place",
      { "data-place": type, onclick },
      h(`button.card.${style.filter(Boolean).join(".")}`, attributes, picture),
    ),
    h("span", { "aria-hidden": "true" }, caption),
  );
}

/** @param {Scene} scene @param {Reply["Knock"]} knock */
function knock({ game, t }, { seat, melds, deadwood, deadwood_points: points }) {
  return h(
    "div.groups.knocked",
    { role: "group", "aria-label": game.players[seat].name },
    ...melds.map((meld) => shownGroup(t, t("meld"), meld)),
    shownGroup(t, t("deadwood.count", { points }), byRank(deadwood)),
  );
}
