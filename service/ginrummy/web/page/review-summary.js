// A whole game in figures: the chance of winning, and skill against luck.
/** @import { Reply, Seating, Translate } from "../types" */
import { grid, h } from "../common/dom.js";
import { lineChart } from "./chart.js";
import { panel } from "./parts.js";
import { isMistake } from "./stepper.js";

/** @param {Translate} t @param {Seating} game @param {Reply["Review"]} review */
export function chancesPanel(t, game, { hands }) {
  const { seat, name } = game.players[game.you?.seat ?? 0];
  const values = [50, ...hands.map(({ win_chances }) => Math.round(100 * win_chances[seat]))];
  const swings = values.slice(1).map((value, index) => Math.abs(value - values[index]));
  const number = swings.indexOf(Math.max(...swings)) + 1;
  const text = t("chances.swing", { name, number, from: values[number - 1], to: values[number] });
  const chart = lineChart(text, [{ name, values }], t("stats.hands"), [0, 25, 50, 75, 100], "%");
  return hands.length > 0 && panel(t("chances"), h("p.about", {}, text), chart);
}

/** @param {Translate} t @param {Seating} game @param {Reply["Review"]} review */
export function skillPanel(t, game, { players, hands, decisions, left_out }) {
  const [me, other] = game.you?.seat ? [1, 0] : [0, 1];
  /** @param {(hand: Reply["HandReview"]) => number} gain */
  const running = (gain) =>
    hands.reduce((sums, hand) => [...sums, sums[sums.length - 1] + gain(hand)], [0]);
  const skill = running(({ points_lost: lost }) => lost[other] - lost[me]);
  const luck = running(({ luck }) => luck[me] - luck[other]);
  const totals = {
    name: game.players[me].name,
    skill: t.signed(skill[hands.length]),
    luck: t.signed(luck[hands.length]),
  };
  const lines = [
    { name: t("skill"), values: skill },
    { name: t("luck"), values: luck },
  ];
  const rows = [
    [t("points_lost"), ...players.map((each) => t.figure(each.points_lost, 1))],
    [
      t("mistakes"),
      ...players.map(
        ({ seat }) => decisions.filter((each) => each.seat === seat && isMistake(each)).length,
      ),
    ],
    [t("luck"), ...players.map((each) => t.signed(each.luck, 1))],
  ];
  return panel(
    t("skill_and_luck"),
    h("p.about", {}, t("balance", totals)),
    lineChart(t("balance", totals), lines, t("stats.hands")),
    grid(
      t("review.caption"),
      [t("player"), ...game.players.map(({ name }) => h("bdi.name", {}, name))],
      rows,
    ),
    left_out && h("p.caution", {}, left_out.text),
  );
}
