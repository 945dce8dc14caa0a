// A tournament's standings, and its games by round, which in a knockout are the bracket.
/** @import { Reply, Translate } from "../types" */
/** @import { Desk } from "./desk.js" */
import { grid, h } from "../common/dom.js";
import { dotted, pagedList, pagesOf, panel, playerLink } from "./parts.js";

/** @param {Desk} desk @param {string} path @param {() => Reply["Tournament"]} current */
export function standingsOf(desk, path, current) {
  const { t } = desk;
  /** @param {Reply["Standing"][]} rows */
  function draw(rows) {
    const { format, status, winner_id: winner } = current();
    if (!rows.length) return h("p.empty-list", {}, t("no_entrants"));
    /** @param {Reply["Standing"]} row */
    const points = ({ points }) =>
      points === null || status === "open"
        ? "–"
        : format === "same_deals"
          ? t.signed(points)
          : t.figure(points, 1);
    /** @param {Reply["Standing"]} row */
    const name = (row) => {
      const { player_id: id, out, withdrawn } = row;
      const note = id === winner ? "winner" : withdrawn ? "withdrawn" : out && "out";
      const isSwiss = format === "swiss" && status !== "open";
      const facts = dotted([
        note && t(`standing.${note}`),
        isSwiss && row.byes && t("standing.byes", { n: row.byes }),
        row.no_shows && t("standing.no_shows", { n: row.no_shows }),
        isSwiss && t("standing.opponents", { points: t.figure(row.opponents_points, 1) }),
        isSwiss && t("standing.margin", { margin: t.signed(row.margin) }),
      ]);
      return h("span.entrant", {}, playerLink(desk, row), facts && h("small", {}, facts));
    };
    const lines = rows.map((row) => [
      (status !== "cancelled" && row.place) || "–",
      name(row),
      points(row),
    ]);
    return grid(t(`ranked.${format}`), ["#", t("player"), t("points")], lines);
  }
  return pagedList(desk, pagesOf(desk, `${path}/standings`, "standings", { limit: 25 }), draw);
}

/** @param {Desk} desk @param {string} path @param {() => Reply["Tournament"]} current */
export function gamesOf(desk, path, current) {
  const { t, screenSignal: signal } = desk;
  /** A knockout has byes in its first round only. @type {Reply["Standing"][]} */
  let byes = [];
  /** @param {Reply["TournamentGame"][]} games */
  function draw(games) {
    const title = t(current().format === "knockout" ? "bracket" : "stats.games");
    const rounds = [...new Set(games.map(({ round }) => round))].map((round) =>
      h(
        "div.round",
        {},
        h("h3", {}, t("round", { round })),
        h(
          "div.pairs",
          {},
          ...games.filter((game) => game.round === round).map((game) => pair(t, game)),
          ...(round === 1 ? byes : []).map(({ name }) =>
            h("div.pair", {}, h("bdi.name", {}, name), h("small", {}, t("bye"))),
          ),
        ),
      ),
    );
    const attributes = { role: "group", "aria-label": title, tabindex: 0 };
    return games.length > 0 && panel(title, h("div.bracket", attributes, ...rounds));
  }
  return pagedList(
    desk,
    async (cursor) => {
      if (current().format === "same_deals") return [[], null];
      if (current().format === "knockout" && !cursor) {
        /** @type {Reply["StandingList"]} */
        const { standings } = await desk.ask(`${path}/standings`, {
          query: { limit: 200 },
          signal,
        });
        byes = standings.filter((row) => row.byes > 0);
      }
      /** @type {Reply["TournamentGames"]} */
      const page = await desk.ask(`${path}/games`, { query: { cursor, limit: 200 }, signal });
      return [page.games, page.next_cursor];
    },
    draw,
  );
}

/** @param {Translate} t @param {Reply["TournamentGame"]} game */
function pair(t, { id, player_ids: ids, player_names: names, winner_id: winner, status }) {
  const side = (/** @type {number} */ seat) => {
    const hasWon = winner !== null && ids[seat] === winner;
    return h(
      `bdi.name.${hasWon ? "won" : ""}`,
      {},
      hasWon && "✓ ",
      names[seat] ?? t("erased_player"),
    );
  };
  const note = status === "playing" && h("small", {}, t("status.running"));
  return h("a.pair", { href: `#game=${id}`, "data-key": id }, side(0), side(1), note);
}
