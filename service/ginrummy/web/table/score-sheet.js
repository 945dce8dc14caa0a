// The score sheet. The rows above each total add up to it.
/** @import { Scores, Seating, Translate } from "../types" */
import { grid, h } from "../common/dom.js";
import { departure } from "./words.js";

const BONUSES = /** @type {const} */ (["game", "box", "shutout"]);

/** @param {Translate} t @param {Seating} game @param {Scores} scores */
export function scoreSheet(t, game, scores) {
  const names = () => game.players.map(({ name }) => h("bdi.name", {}, name));
  const hands = scores.hands.map(({ number, outcome, players }) => [
    `${number}. ${t(`outcome.${outcome}`)}`,
    ...game.players.map(({ seat }) => players.find((each) => each.seat === seat)?.points || "–"),
  ]);
  const totals = [[t("total"), ...scores.totals], ...bonusRows(t, scores)];
  const gone = game.players.filter(({ status }) => status === "resigned");
  const notes = gone.map((player) => h("p", {}, departure(t, game, player)));
  if (!scores.columns) {
    const caption = game.contest
      ? t("goal.hands", { n: game.contest.hands })
      : t(`sheet.${scores.scoring}`, { target: scores.target_score });
    return [grid(caption, [t("sheet.hand"), ...names()], hands, totals), ...notes];
  }
  const columns = scores.columns.map(({ totals, winner }, index) => [
    t("sheet.column", { number: index + 1 }),
    ...totals.map((total, seat) => (seat === winner ? t("sheet.won", { total }) : total)),
  ]);
  return [
    grid(
      t("sheet.columns", { target: scores.target_score }),
      [t("sheet.game"), ...names()],
      columns,
      totals,
    ),
    grid(t("sheet.hands"), [t("sheet.hand"), ...names()], hands),
    h("p", {}, t("columns.meaning")),
    ...notes,
  ];
}

/** @param {Translate} t @param {Scores} scores */
function bonusRows(t, { end_bonuses: bonuses, final_totals: totals }) {
  if (!bonuses || !totals) return [];
  const paid = BONUSES.filter((kind) => bonuses.some((each) => each[kind]));
  const rows = paid.map((kind) => [
    t(`bonus.${kind}`),
    ...bonuses.map((each) => each[kind] || "–"),
  ]);
  return rows.length ? [...rows, [t("with_bonuses"), ...totals]] : [];
}
