// The queue of reports.
/** @import { Reply, Visit } from "../types" */
/** @import { Office } from "./office.js" */
import { h } from "../common/dom.js";
import { link, pagedList, pagesOf, panel } from "../page/parts.js";
import { action, entriesOr, entry, nothing } from "./parts.js";

const REFRESH_SECONDS = 30;

/** @param {Office} office @param {Reply["Report"]} report */
export function reportRow(office, report) {
  const { id, at, player_id, reporter_id, name, reason, game_id, text, status } = report;
  const close = action(office, "Close", {
    title: `Close the report about ${name}?`,
    meaning: "It leaves the queue, and stays on the player's page.",
    isHarmless: true,
    act: (body) => office.ask(`admin/reports/${id}`, { method: "PATCH", body }).then(nothing),
  });
  return entry(
    id,
    h(
      "p",
      {},
      link(`#player=${player_id}`, name),
      ` · ${office.t(`report.${reason}`)} · ${status}`,
    ),
    text && h("blockquote", {}, h("bdi", {}, text)),
    h("small", {}, `${office.t.time(at)} · `, link(`#player=${reporter_id}`, "the reporter")),
    h(
      "div.row",
      {},
      game_id && link(`#game=${game_id}`, "The game", "button"),
      status === "open" && close,
    ),
  );
}

/** @param {Office} office @param {Visit} visit */
export async function reportsScreen(office, { show, signal }) {
  const list = pagedList(office, pagesOf(office, "admin/reports", "reports"), (rows) =>
    entriesOr(
      rows.map((each) => reportRow(office, each)),
      "No report is open.",
    ),
  );
  await office.keepFresh(list.refresh, REFRESH_SECONDS, signal, () =>
    show(panel("Open reports", list.element)),
  );
}
