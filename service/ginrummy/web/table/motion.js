// Cards glide from where they were to where they are.
/** @import { GameEvent } from "../types" */
import { prefersStillness } from "../common/dom.js";

const GLIDE = { duration: 280, easing: "ease-out" };

/**
 * @param {HTMLElement} felt @param {() => void} redraw
 * @param {GameEvent} [event] it says where a card that was not in sight comes from
 */
export function withMotion(felt, redraw, event) {
  if (prefersStillness()) return redraw();
  const cards = () => /** @type {NodeListOf<HTMLElement>} */ (felt.querySelectorAll("[data-card]"));
  const before = new Map(
    [...cards()].map((card) => [card.dataset.card, card.getBoundingClientRect()]),
  );
  const source =
    event && felt.querySelector(`[data-place="${sourceOf(event)}"]`)?.getBoundingClientRect();
  redraw();
  for (const card of cards()) for (const glide of card.getAnimations()) glide.cancel();

  for (const card of cards()) {
    const isUncovered = event?.type === "drew_discard" && card.closest(".pile");
    const from = before.get(card.dataset.card) ?? (isUncovered ? null : source);
    if (!from) continue;
    const to = card.getBoundingClientRect();
    const x = from.x + from.width / 2 - to.x - to.width / 2;
    const y = from.y + from.height / 2 - to.y - to.height / 2;
    if (Math.hypot(x, y) < 2) continue;
    // On its way it takes no press, or a double tap on the stock would choose the drawn card.
    const transform = [`translate(${x}px, ${y}px)`, "none"];
    card.animate({ transform, pointerEvents: ["none", "none"] }, GLIDE);
  }
}

/** @param {GameEvent} event */
function sourceOf(event) {
  if (event.type === "discarded") return event.seat;
  return event.type === "drew_discard" ? "draw_discard" : "draw_stock";
}
