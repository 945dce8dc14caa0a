// Stepping through the decisions of a review.
/** @import { Child } from "../common/dom.js" */
/** @import { Reply, Seating, Translate } from "../types" */
import { withSuitSigns } from "../common/cards.js";
import { button, h } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { moveName, reasonsOf } from "../table/words.js";
import { choice } from "./parts.js";
import { position } from "./position.js";

/** @typedef {Reply["Decision"]} Decision */

export const isMistake = (/** @type {Decision} */ { grade }) => !["best", "good"].includes(grade);

/**
 * @param {Translate} t @param {Seating} game @param {Reply["Review"]} review
 * @param {number} [eventId] the decision to open on; by default the worst
 * @param {(decision: Decision) => Child} [offer] what can be done with a decision
 */
export function stepper(t, game, { decisions: all, hands, worst }, eventId, offer) {
  const [table, costliest, offers] = [h("div.position.felt"), h("div.worst"), h("div.stack")];
  const [controls, judgement] = [h("div.steps"), h("div.judgement", { "aria-live": "polite" })];
  const asked = all.find(({ event_id }) => event_id === eventId);
  let [seat, index] = [asked?.seat ?? game.you?.seat ?? 0, 0];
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
    const [earlier, later] = [
      mistakes.filter((at) => at < index),
      mistakes.filter((at) => at > index),
    ];
    redraw(controls, [
      step("step.previous_mistake", `« ${t("mistake")}`, earlier.at(-1)),
      step("step.previous", "‹", index - 1),
      h("span", {}, `${Math.min(index + 1, moves.length)} / ${moves.length}`),
      step("step.next", "›", index + 1),
      step("step.next_mistake", `${t("mistake")} »`, later[0]),
    ]);
    const move = moves.at(index);
    const hand = hands.find(({ hand_number }) => hand_number === move?.hand_number);
    redraw(table, move && hand ? position(t, move, hand) : []);
    redraw(judgement, move ? judge(t, move) : [h("p", {}, t("no_decisions"))]);
    redraw(offers, [move && offer?.(move)]);
  }
  /** @param {Decision} [first] */
  function open(first) {
    const places = worst[seat].map((id) =>
      decisions().findIndex(({ event_id }) => event_id === id),
    );
    const buttons = places.map((at) => {
      const { hand_number: number, played, loss } = decisions()[at];
      const label = t("worst.row", { number, move: moveName(t, played), loss: t.figure(loss, 1) });
      return button(
        `worst-${at}`,
        label,
        () => (go(at), table.scrollIntoView({ block: "nearest" })),
      );
    });
    costliest.replaceChildren(
      h("h2", {}, t("worst")),
      ...(buttons.length ? buttons : [h("p", {}, t("worst.none"))]),
    );
    go(first ? decisions().indexOf(first) : (places[0] ?? 0));
  }
  const whose = choice(
    t("whose_moves"),
    "seat",
    game.players.map((each) => [each.seat, each.name]),
    seat,
  );
  whose.addEventListener("change", ({ target }) => {
    seat = Number(/** @type {HTMLSelectElement} */ (target).value);
    open();
  });
  const onkeydown = (/** @type {KeyboardEvent} */ { key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step && !(target instanceof HTMLSelectElement)) go(index + step);
  };
  open(asked);
  const parts = [table, controls, judgement, offers, costliest, whose];
  return h("section.panel.stepper", { "aria-label": t("review"), onkeydown }, ...parts);
}

/** @param {Translate} t @param {Decision} decision */
function judge(t, decision) {
  const { grade, played, best, loss, error, reasons, discard_pile, opponent_took } = decision;
  /** @param {string} key @param {string[] | null} cards */
  const known = (key, cards) =>
    Boolean(cards?.length) && h("p.known", {}, withSuitSigns(t(key, { cards })));
  const figures = { loss: t.figure(loss, 1), error: t.figure(error, 1) };
  const cost = grade !== "best" && t(error < 0.05 ? "loss.exact" : "loss", figures);
  const badge = h(`strong.grade.${grade}`, {}, t(`grade.${grade}`));
  return [
    h("p", {}, badge, ` ${moveName(t, played)}. `, cost),
    reasons.length > 0 && h("p", {}, h("strong", {}, t("better", { move: moveName(t, best) }))),
    reasons.length > 0 && h("p.about", {}, reasonsOf(t, decision).join(" ")),
    known("earlier_discards", discard_pile),
    known("they_took", opponent_took),
  ];
}
