// The leaderboard of one rule book.
/** @import { Reply, Visit } from "../types" */
import { grid, h } from "../common/dom.js";
import { loadPresets, presetChoice } from "./options.js";
import { link, pagedList, panel, playerLink } from "./parts.js";
import { ask, requirePlayer } from "./visitor.js";
import { figure, t } from "./words.js";

/** @param {Visit} visit */
export async function leaderboardScreen({ place, show, signal }) {
  const pool = place.get("leaderboard") || "classic";
  const around = place.has("me") ? "me" : null;
  requirePlayer();
  /** @type {[Reply["Profile"], unknown]} */
  const [me] = await Promise.all([ask("players/me", { signal }), loadPresets()]);
  const board = pagedList(async (cursor) => {
    const query = { cursor, around: cursor ? null : around, limit: 25 };
    /** @type {Reply["Leaderboard"]} */
    const page = await ask(`leaderboards/${encodeURIComponent(pool)}`, { query, signal });
    return [page.entries, page.next_cursor];
  }, entries);
  await board.refresh();

  const pools = presetChoice(pool);
  pools.addEventListener("change", ({ target }) => {
    location.hash = `leaderboard=${/** @type {HTMLSelectElement} */ (target).value}`;
  });
  const jump = around
    ? link(`#leaderboard=${pool}`, t("board.top"), "button")
    : link(`#leaderboard=${pool}&me`, t("board.me"), "button");
  const play = link(`#match&preset=${pool}&seats=2&rated=1`, t("start.rated"), "button.primary");
  show(
    panel(
      t("menu.leaderboard"),
      h("div.row", {}, pools, pool in me.ratings && jump, play),
      board.element,
    ),
  );
}

/** @param {Reply["LeaderboardEntry"][]} rows */
function entries(rows) {
  if (!rows.length) return h("p", {}, t("board.empty"));
  return grid(
    t("board.caption"),
    ["#", t("player"), t("rating"), t("stats.games")],
    rows.map(({ rank, player_id, name, rating, provisional, games }) => [
      rank,
      playerLink(player_id, name),
      figure(rating) + (provisional ? "?" : ""),
      games,
    ]),
  );
}
