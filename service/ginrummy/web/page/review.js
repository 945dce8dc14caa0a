// The review of a finished game: step through its moves, and weigh skill against luck.
/** @import { Game, Reply, Visit } from "../types" */
import { withSuitSigns } from "../common/cards.js";
import { button, grid, h } from "../common/dom.js";
import { lineChart } from "./chart.js";
import { choice, link, panel, redraw } from "./parts.js";
import { positionTable } from "./position.js";
import { ask, tokenFor } from "./visitor.js";
import { figure, signed, t } from "./words.js";

/** @typedef {Reply["Decision"]} Decision */

const isMistake = (/** @type {Decision} */ { grade }) => !["best", "good"].includes(grade);

/** @param {Visit} visit */
export async function reviewScreen({ place, show, signal }) {
  const gameId = place.get("review") ?? "";
  const [path, options] = [
    `games/${encodeURIComponent(gameId)}`,
    { token: tokenFor(gameId), signal },
  ];
  /** @type {Game} */
  const game = await ask(path, options);
  /** @type {Reply["Review"] | Reply["ReviewProgress"]} */
  let review = await ask(`${path}/review`, options);
  while ("progress" in review) {
    show(
      panel(t("review"), h("label", {}, t("reviewing"), h("progress", { value: review.progress }))),
    );
    review = await ask(`${path}/review`, { ...options, wait: 1 });
  }
  show(h("div.columns.review", {}, stepper(game, review.decisions, signal), summary(game, review)));
}

/** @param {Game} game @param {Decision[]} all @param {AbortSignal} signal */
function stepper(game, all, signal) {
  const table = positionTable();
  const [controls, judgement] = [h("div.steps"), h("div.judgement", { "aria-live": "polite" })];
  let [seat, index] = [game.you?.seat ?? 0, 0];
  const decisions = () => all.filter((each) => each.seat === seat);

  /** @param {number} to */
  function go(to) {
    const moves = decisions();
    index = Math.max(0, Math.min(to, moves.length - 1));
    const mistakes = moves.flatMap((each, at) => (isMistake(each) ? [at] : []));
    /** @param {string} key @param {string} sign @param {number | undefined} at */
    const step = (key, sign, at) => {
      // Not `disabled`, which would drop the focus at the last step.
      const isThere = at !== undefined && at in moves;
      const element = button(key, sign, () => isThere && go(at));
      Object.assign(element, { ariaLabel: t(key), title: t(key), ariaDisabled: String(!isThere) });
      return element;
    };
    const count = h("span", {}, `${Math.min(index + 1, moves.length)} / ${moves.length}`);
    redraw(controls, [
      step(
        "step.previous_mistake",
        `« ${t("mistake")}`,
        mistakes.filter((at) => at < index).at(-1),
      ),
      step("step.previous", "‹", index - 1),
      count,
      step("step.next", "›", index + 1),
      step(
        "step.next_mistake",
        `${t("mistake")} »`,
        mistakes.find((at) => at > index),
      ),
    ]);
    table.show(moves[index]);
    redraw(judgement, moves.length ? judge(moves[index]) : [h("p", {}, t("no_decisions"))]);
  }
  const whose = choice(
    t("whose_moves"),
    "seat",
    game.players.map((each) => [each.seat, each.name]),
    seat,
  );
  whose.addEventListener("change", ({ target }) => {
    seat = Number(/** @type {HTMLSelectElement} */ (target).value);
    go(0);
  });
  const onArrow = (/** @type {KeyboardEvent} */ { key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step && !(target instanceof HTMLSelectElement)) go(index + step);
  };
  addEventListener("keydown", onArrow, { signal });
  go(0);
  return h(
    "section.panel.stepper",
    { "aria-label": t("review") },
    table.element,
    controls,
    judgement,
    whose,
  );
}

/** @param {Decision} decision */
function judge({ grade, played, best, loss, error, reasons }) {
  const name = (/** @type {Decision["played"]} */ { type, card }) =>
    t(`played.${type}`, { card: withSuitSigns(card ?? "") });
  const cost = grade !== "best" && t("loss", { loss: figure(loss, 1), error: figure(error, 1) });
  return [
    h("p", {}, h(`strong.grade.${grade}`, {}, t(`grade.${grade}`)), ` ${name(played)}. `, cost),
    reasons.length > 0 && h("p", {}, h("strong", {}, t("better", { move: name(best) }))),
    reasons.length > 0 &&
      h("p.about", {}, reasons.map(({ text }) => withSuitSigns(text)).join(" ")),
  ];
}

/** @param {Game} game @param {Reply["Review"]} review */
function summary(game, { players, hands, decisions, left_out }) {
  const [me, other] = game.you?.seat ? [1, 0] : [0, 1];
  /** @param {(hand: Reply["HandReview"]) => number} gain */
  const running = (gain) =>
    hands.reduce((sums, hand) => [...sums, sums[sums.length - 1] + gain(hand)], [0]);
  const skill = running(({ points_lost: lost }) => lost[other] - lost[me]);
  const luck = running(({ luck }) => luck[me] - luck[other]);
  const totals = {
    name: game.players[me].name,
    skill: signed(skill[hands.length]),
    luck: signed(luck[hands.length]),
  };
  const lines = [
    { name: t("skill"), values: skill },
    { name: t("luck"), values: luck },
  ];
  const rows = [
    [t("points_lost"), ...players.map((each) => figure(each.points_lost, 1))],
    [
      t("mistakes"),
      ...players.map(
        ({ seat }) => decisions.filter((each) => each.seat === seat && isMistake(each)).length,
      ),
    ],
    [t("luck"), ...players.map((each) => signed(each.luck, 1))],
  ];
  return panel(
    t("skill_and_luck"),
    h("p", {}, t("balance", totals)),
    lineChart(t("balance", totals), lines, t("stats.hands")),
    grid(
      t("review.caption"),
      [t("player"), ...game.players.map(({ name }) => h("bdi.name", {}, name))],
      rows,
    ),
    left_out && h("p.caution", {}, left_out.text),
    link(`#game=${game.id}`, t("back_to_game"), "button"),
  );
}
