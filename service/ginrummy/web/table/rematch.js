// Offering a rematch, and saying what became of the offer.
/** @import { Scene } from "../types" */
import { button, h } from "../common/dom.js";
import { about } from "./words.js";

export const OFFER_SECONDS = 600;

/** @param {Scene} scene */
export function rematchButton({ game, display, actions, t }) {
  const status = game.rematch?.status;
  if (!game.you || !game.hand_number || game.tournament_id || status === "offered") return null;
  if (display.isGuided || (!display.mayOfferRematch && status !== "started")) return null;
  const label = t(status === "started" ? "rematch.go" : "rematch");
  return button("rematch", label, !display.busy && actions.rematch, "primary");
}

/** It stands above the dialog, so that the score sheet cannot hide it. @param {Scene} scene */
export function rematchNotice(scene) {
  const parts = partsOfNotice(scene);
  return parts.length > 0 && h("div.callout", {}, ...parts);
}

/** @param {Scene} scene */
function partsOfNotice({ game, actions, t }) {
  const { rematch: offer, you } = game;
  if (!offer || !you || offer.status === "started") return [];
  const text = (/** @type {string} */ line) => h("span", {}, line);
  if (offer.status === "lapsed") return [text(t("rematch.lapsed"))];
  if (offer.status === "declined") {
    const seat = offer.declined_by;
    if (seat === null) return [text(t("verdict.called_off"))];
    return [
      text(
        about(
          t,
          game,
          seat,
          offer.accepted.includes(seat) ? "rematch.withdrew" : "rematch.declined",
        ),
      ),
    ];
  }
  if (offer.accepted.includes(you.seat)) {
    return [text(t("rematch.waiting")), button("withdraw", t("withdraw"), actions.declineRematch)];
  }
  const offerer = offer.accepted.find((seat) => !game.players[seat].bot);
  if (offerer === undefined) return []; // the offer is stored a moment before its maker sits down
  return [
    text(about(t, game, offerer, "rematch.offered")),
    button("accept", t("accept"), actions.rematch, "primary"),
    button("decline", t("decline"), actions.declineRematch),
  ];
}
