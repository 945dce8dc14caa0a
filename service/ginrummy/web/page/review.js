// The review of a finished game, as a player sees it.
/** @import { Reply, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { h } from "../common/dom.js";
import { withLocalNames } from "../table/words.js";
import { link, panel } from "./parts.js";
import { chancesPanel, skillPanel } from "./review-summary.js";
import { tokenFor } from "./seats.js";
import { stepper } from "./stepper.js";

/** @param {Site} site @param {Visit} visit */
export async function reviewScreen(site, { place, show, signal }) {
  const [{ t }, id, progress] = [site, place.get("review") || "-", h("progress")];
  const table = await site.client.table(id, { token: tokenFor(site, id), signal, recent: 0 });
  const review = await table.review((value) => {
    progress.setAttribute("value", String(value));
    if (!progress.isConnected) show(panel(t("review"), h("label", {}, t("reviewing"), progress)));
  });
  const game = withLocalNames(t, table.game);
  /** @param {Reply["Decision"]} decision */
  const tryAgain = ({ event_id: event, hand_number: hand, seat, stock_count: stock }) =>
    // The stock has grown only if it was shuffled again, and that cannot be dealt twice.
    !review.decisions.some(
      (d) => d.hand_number === hand && d.event_id < event && d.stock_count < stock,
    ) &&
    link(
      `#practice=${game.id}&event=${event}&hand=${hand}&seat=${seat}`,
      t("try_it_again"),
      "button.primary",
    );
  const mayPlay = site.player || site.refusal?.code !== "guests_not_allowed";
  const steps = stepper(
    t,
    game,
    review,
    Number(place.get("event")),
    mayPlay ? tryAgain : undefined,
  );
  const back = link(`#game=${game.id}`, t("back_to_game"), "button");
  const summary = h(
    "div.stack",
    {},
    chancesPanel(t, game, review),
    skillPanel(t, game, review),
    back,
  );
  show(h("div.columns.review", {}, steps, summary));
}
