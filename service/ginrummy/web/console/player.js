// One player: who they are, and what they have played.
/** @import { Reply, Visit } from "../types" */
/** @import { Office } from "./office.js" */
import { h } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { unless } from "../common/service.js";
import { dotted, link, pagedList, pagesOf, panel } from "../page/parts.js";
import { entriesOr, entry, facts } from "./parts.js";
import { reportRow } from "./reports.js";
import { liftBan, sanctions } from "./sanctions.js";

const REFRESH_SECONDS = 30;

/** @param {Office} office @param {Visit} visit */
export async function playerScreen(office, { place, show, signal }) {
  const id = place.get("player") || "-";
  const [path, top] = [`admin/players/${encodeURIComponent(id)}`, h("div.stack", { tabindex: -1 })];
  /** @type {Reply["StaffKey"]} */
  const key = await office.ask("admin/me", { signal });
  const read = pagesOf(office, `${path}/games`, "games", { dealt: true, practice: false });
  const games = pagedList(office, read, (rows) =>
    panel(
      "Games",
      entriesOr(
        rows.map((each) => gameRow(office, each)),
        "They have no games.",
      ),
    ),
  );
  const log = () => link(`#audit&subject=${encodeURIComponent(id)}`, "In the audit log", "button");
  async function refresh() {
    /** @type {Reply["PlayerFile"] | undefined} */
    const player = await office.ask(path, { signal }).catch(unless("player_not_found"));
    games.element.hidden = !player;
    if (!player) return void redraw(top, [await erased(office, path, log())]);
    const { name, reports } = player;
    const actions = panel("Actions", h("div.row", {}, ...sanctions(office, player, key), log()));
    await games.refresh();
    redraw(top, [
      h("div.columns", {}, panel(name, profile(office, player)), actions),
      reports.length > 0 &&
        panel("Reports about them", ...reports.map((r) => reportRow(office, r))),
    ]);
  }
  await office.keepFresh(refresh, REFRESH_SECONDS, signal, () => show(top, games.element));
}

/** A ban outlives its player. @param {Office} office @param {string} path @param {Node} log */
async function erased(office, path, log) {
  /** @type {Reply["Ban"]} */
  const { banned_until: ban } = await office.ask(`${path}/ban`);
  return panel(
    "No such player",
    h("p", {}, "They have been erased, or this id is not of this app."),
    ban && h("p.caution", {}, `Their sign-ins are still banned ${banEnd(office, ban)}.`),
    h("div.row", {}, ban && liftBan(office, "this erased player", path), log),
  );
}

/** @param {Office} office @param {string} until */
const banEnd = ({ t }, until) => (until === "forever" ? "for ever" : `until ${t.time(until)}`);

/** @param {Office} office @param {Reply["PlayerFile"]} player */
function profile(office, player) {
  const { t } = office;
  const { banned_until: ban, name_locked_until: lock, rated_wins: wins, stats } = player;
  const ratings = Object.entries(player.ratings).map(([pool, { rating }]) => [
    `Rating, ${t.preset(pool)}`,
    Math.round(rating),
  ]);
  return facts({
    Banned: ban && banEnd(office, ban),
    Unranked: player.unranked && "Yes",
    "Name locked": lock && `until ${t.time(lock)}`,
    "Former names": player.former_names.join(", "),
    Id: player.id,
    "Signs in": player.guest ? "As a guest" : player.identities?.join(", "),
    "External id": player.external_id,
    "Friend code": player.friend_code,
    Since: t.time(player.created_at),
    "Last seen": t.time(player.last_seen_at),
    Games: `${stats.games}, of which ${stats.wins} won`,
    ...Object.fromEntries(ratings),
    "Cheap wins": wins > 0 && `${Math.round(100 * player.cheap_win_share)}% of ${wins} rated wins`,
  });
}

/** The player's own score is first. @param {Office} office @param {Reply["ListedGame"]} game */
function gameRow({ t }, game) {
  const { id, players, seat, status, winner, totals } = game;
  const result = winner === null ? "No winner" : winner === seat ? "Won" : "Lost";
  const others = players.filter((each) => each.seat !== seat);
  const score = totals && [game, ...others].map((each) => totals[each.seat]).join("–");
  const names = others.flatMap(({ name, player_id: other }) => [
    " ",
    other ? link(`#player=${other}`, name) : h("bdi", {}, name),
  ]);
  const about = [
    t.time(game.updated_at),
    game.rated && "rated",
    game.end_reason?.replace("_", " "),
    id,
  ];
  return entry(
    id,
    h(
      "p",
      {},
      game.voided && h("strong.grade.mistake", {}, "Voided"),
      ` ${status === "finished" ? result : "Playing"} ${score ?? ""} against`,
      ...names,
    ),
    h("small", {}, dotted([...about, game.expired && "expired"])),
    !game.expired && h("div.row", {}, link(`#game=${id}`, "Open the game", "button")),
  );
}
