// What goes in the table's dialog: a showdown, or the score sheet.
/** @import { Game, HandResult, Scores } from "./types" */
import { shownCard } from "./cards.js";
import { h } from "./dom.js";
import { arithmetic, nameOf } from "./words.js";

/** @param {Game} game @param {HandResult} result @param {string} scoring */
export function showdown(game, result, scoring) {
  /** @param {string} label @param {string[]} cards */
  const group = (label, cards) =>
    cards.length > 0 &&
    h("figure", {}, h("div.group", {}, ...cards.map(shownCard)), h("figcaption", {}, label));
  return result.players.map((player) =>
    h(
      "div.shown",
      {},
      h(
        "h3",
        {},
        h("bdi", {}, nameOf(game, player.seat)),
        player.seat === result.knocker && h("small", {}, " knocked"),
      ),
      h(
        "div.groups",
        {},
        ...player.melds.map((meld) => group("Meld", meld)),
        group("Laid off", player.layoffs),
        group(`Deadwood ${player.deadwood_points}`, player.deadwood),
      ),
      h("p.sum", {}, arithmetic(result, player, scoring)),
    ),
  );
}

/** @param {Game} game @param {Scores} scores */
export function scoreSheet(game, scores) {
  /** @param {string} label @param {(number | string)[]} cells */
  const row = (label, cells) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      ...cells.map((cell) => h("td", {}, String(cell))),
    );
  const hands = scores.hands.map((hand) =>
    row(
      `${hand.number}. ${hand.outcome.replace("_", " ")}`,
      game.players.map(
        ({ seat }) => hand.players.find((player) => player.seat === seat)?.points || "–",
      ),
    ),
  );
  const columns = (scores.columns ?? []).map((column, index) =>
    row(
      `Game ${index + 1}`,
      column.totals.map((total, seat) => (seat === column.winner ? `${total} (won)` : total)),
    ),
  );
  const bonuses =
    scores.final_totals &&
    String(scores.final_totals) !== String(scores.totals) &&
    scores.final_totals;
  const names = game.players.map(({ name }) => h("th", { scope: "col" }, h("bdi", {}, name)));
  return h(
    "table",
    {},
    h(
      "caption",
      {},
      scores.scoring === "points" ? "Points" : "Penalties: the last one standing wins",
    ),
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Hand"), ...names)),
    h("tbody", {}, ...hands),
    h(
      "tfoot",
      {},
      ...columns,
      row("Total", scores.totals),
      bonuses && row("With bonuses", bonuses),
    ),
  );
}
