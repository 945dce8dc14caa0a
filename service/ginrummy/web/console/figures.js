// Today's figures, and the last month's.
/** @import { Reply, Visit } from "../types" */
/** @import { Office } from "./office.js" */
import { grid, h } from "../common/dom.js";
import { lineChart } from "../page/chart.js";
import { panel } from "../page/parts.js";

/** @typedef {Exclude<keyof Reply["Day"], "date">} Figure */

/** @type {[string, Figure][]} */
const HEADLINES = [
  ["Played", "players_who_played"],
  ["Visited", "active_players"],
  ["New players", "new_players"],
  ["Games finished", "games_finished"],
  ["Rated games", "rated_games"],
];
const MEANING =
  "Days are by UTC. A player has played if a game of theirs began or ended that day. The last two columns count that day's new players who came back.";

/** @param {Office} office @param {Visit} visit */
export async function figuresScreen(office, { show, signal }) {
  /** @type {Reply["DailyFigures"]} */
  const { days } = await office.ask("admin/stats", { signal });
  /** @param {Reply["Day"]} day */
  const summary = (day) =>
    h(
      "dl.stats",
      {},
      ...HEADLINES.map(([name, figure]) =>
        h("div", {}, h("dt", {}, name), h("dd", {}, String(day[figure]))),
      ),
    );
  /** @param {[string, Figure][]} figures */
  const lines = (figures) =>
    figures.map(([name, figure]) => ({ name, values: days.map((day) => day[figure]).reverse() }));
  const rows = days.map((day) => [
    day.date.slice(5),
    day.players_who_played,
    day.active_players,
    day.new_players,
    day.returned_after_1_day,
    day.returned_after_7_days,
  ]);
  const [players, games] = [lines(HEADLINES.slice(0, 2)), lines(HEADLINES.slice(3))];
  show(
    h(
      "div.columns",
      {},
      panel("Today", summary(days[0])),
      panel("Yesterday", summary(days[1])),
      panel("Players", lineChart("Players in the last 30 days", players, "30 days")),
      panel("Games", lineChart("Games in the last 30 days", games, "30 days")),
    ),
    panel("By day", grid(MEANING, ["Day", "Played", "Visited", "New", "Day 1", "Day 7"], rows)),
  );
}
