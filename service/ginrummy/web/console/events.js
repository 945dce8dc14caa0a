// Tournaments, seasons, and each season's boards.
/** @import { Reply, Visit } from "../types" */
/** @import { Office } from "./office.js" */
import { h } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { loadPresets, presetChoice } from "../page/options.js";
import { choice, dotted, link, listOr, pagedList, pagesOf, panel, row } from "../page/parts.js";
import { leaderboard } from "../page/rankings.js";
import { tournamentRow } from "../page/tournament-row.js";
import { action, needed, nothing } from "./parts.js";

const REFRESH_SECONDS = 5;

const nameField = () => needed("Name", "name", { maxlength: 80 });
const startField = (/** @type {string} */ label) =>
  needed(label, "starts_at", { type: "datetime-local", required: false });
const inUtc = (/** @type {string} */ local) => (local ? new Date(local).toISOString() : null);

/** @param {Office} office @param {Visit} visit */
export async function eventsScreen(office, { show, signal }) {
  const [{ t }, presets, seasons] = [
    office,
    await loadPresets(office),
    h("div.stack", { tabindex: -1 }),
  ];
  const tournaments = pagedList(office, pagesOf(office, "tournaments", "tournaments"), (rows) =>
    listOr(
      rows.map((each) => tournamentRow(t, each)),
      t("tournaments.empty"),
    ),
  );
  const newTournament = action(office, "New tournament", {
    title: "Make a tournament?",
    meaning: "It is listed for every player of the app.",
    isHarmless: true,
    fields: () => [
      nameField(),
      choice(
        "Format",
        "format",
        ["swiss", "knockout"].map((each) => [each, t(`format.${each}`)]),
      ),
      presetChoice(t, presets, presets[0].name),
      choice("Rated", "rated", [
        ["", "No"],
        ["yes", "Yes"],
      ]),
      startField("Start (empty: when you start it)"),
    ],
    async act({ starts_at, rated, preset, ...rest }) {
      const body = {
        ...rest,
        rules: { preset },
        rated: Boolean(rated),
        starts_at: inUtc(starts_at),
      };
      return `Done: ${(await office.ask("tournaments", { body })).name} is open for entries.`;
    },
  });
  async function refresh() {
    /** @type {[Reply["SeasonList"], void]} */
    const [{ seasons: all }] = await Promise.all([
      office.ask("seasons", { signal }),
      tournaments.refresh(),
    ]);
    const rows = all.map((each, place) => seasonRow(office, each, place === 0));
    redraw(seasons, [newSeason(office, all[0]), listOr(rows, "")]);
  }
  const panels = [
    panel("Tournaments", newTournament, tournaments.element),
    panel("Seasons", seasons),
  ];
  await office.keepFresh(refresh, REFRESH_SECONDS, signal, () =>
    show(h("div.columns", {}, ...panels)),
  );
}

/** @param {Office} office @param {Reply["Season"]} latest */
function newSeason(office, latest) {
  const isPlanned = latest.status === "upcoming";
  return action(office, "New season", {
    title: `End ${latest.name}, and start a new season?`,
    meaning:
      "The boards start empty, and every player's rating moves halfway back to 1500. Once it has started, this cannot be undone.",
    fields: () => [
      nameField(),
      isPlanned
        ? needed(`Start (after ${latest.name} begins)`, "starts_at", { type: "datetime-local" })
        : startField("Start (empty: now)"),
    ],
    act: ({ name, starts_at }) =>
      office.ask("seasons", { body: { name, starts_at: inUtc(starts_at) } }).then(nothing),
  });
}

/** @param {Office} office @param {Reply["Season"]} season @param {boolean} isLatest */
function seasonRow(office, { id, name, status, starts_at }, isLatest) {
  const callOff = action(office, "Call off", {
    title: `Call off ${name}?`,
    meaning: "That season will not start.",
    fields: () => [],
    act: () => office.ask(`seasons/${id}`, { method: "DELETE" }).then(nothing),
  });
  return row(
    h("bdi.name", { "data-key": id }, name),
    dotted([status, starts_at && `from ${office.t.time(starts_at)}`]),
    status === "upcoming"
      ? isLatest && callOff
      : link(`#leaderboard&season=${id}`, "Boards", "button"),
  );
}

/** @param {Office} office @param {Visit} visit */
export async function boardsScreen(office, { place, show }) {
  const { choices, about, entries } = await leaderboard(
    office,
    place,
    (to) => (location.hash = to),
  );
  show(panel("Leaderboards", choices, about, await entries(null)));
}
