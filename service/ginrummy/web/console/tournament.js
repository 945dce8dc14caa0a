// One tournament, followed live.
/** @import { Reply, Visit } from "../types" */
/** @import { Office } from "./office.js" */
import { h } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { panel } from "../page/parts.js";
import { gamesOf, standingsOf } from "../page/standings.js";
import { description } from "../page/tournament-facts.js";
import { titleOf } from "../page/tournament-row.js";
import { action, facts, nothing } from "./parts.js";

const REFRESH_SECONDS = 3;

/** @param {Office} office @param {Visit} visit */
export async function tournamentScreen(office, { place, show, signal }) {
  const asked = `tournaments/${encodeURIComponent(place.get("tournament") || "-")}`;
  /** @type {Reply["Tournament"]} */
  let tournament = await office.ask(asked, { signal });
  const [{ t }, path, head] = [
    office,
    `tournaments/${tournament.id}`,
    h("div.stack", { tabindex: -1 }),
  ];
  const [standings, games] = [standingsOf, gamesOf].map((list) =>
    list(office, path, () => tournament),
  );
  async function refresh() {
    tournament = await office.ask(path, { signal });
    redraw(head, [
      ...description(t, tournament),
      facts({
        Id: tournament.id,
        Rated: tournament.rated && "Yes",
        Unlisted: tournament.unlisted && "Yes",
      }),
      h("div.row", {}, ...actions(office, tournament, path)),
    ]);
    await Promise.all([standings.refresh(), games.refresh()]);
  }
  const panels = [panel(titleOf(t, tournament), head), panel(t("standings"), standings.element)];
  show(h("div.columns", {}, ...panels), games.element);
  await office.keepFresh(refresh, REFRESH_SECONDS, signal);
}

/** @param {Office} office @param {Reply["Tournament"]} tournament @param {string} path */
function actions(office, { name, status, format, entrants: n, daily }, path) {
  const isReady = format === "same_deals" || n >= 2;
  const start = action(office, "Start", {
    title: `Start ${name}?`,
    meaning:
      format === "same_deals" ? "It opens for play now." : `Entries close, with ${n} players.`,
    fields: () => [],
    act: () => office.ask(`${path}/start`, { method: "POST" }).then(nothing),
  });
  const callOff = action(office, "Call off", {
    title: `Call off ${name}?`,
    meaning: "Its games are stopped, and nobody gets a place. This cannot be undone.",
    fields: () => [],
    act: () => office.ask(path, { method: "DELETE" }).then(nothing),
  });
  return [
    status === "open" && (isReady ? start : h("p.about", {}, office.t("start_needs_two"))),
    !daily && (status === "open" || status === "running") && callOff,
  ];
}
