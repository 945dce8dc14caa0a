// Dragging with a mouse or a finger: from a pile to draw, to the piles to discard, or along the hand.
/** @import { Card, Scene } from "../types" */
import { legalMove, moveCardTo } from "./hand.js";
import { toggleLayoff } from "./layoffs.js";

const SLOP_PX = 8;
const SAME_TIER_PX = 24; // a chosen card is raised by less

/**
 * @param {HTMLElement} felt @param {() => Scene | null} currentScene
 * @param {(isHeld: boolean) => void} onHold a redraw would take the card from under the finger
 */
export function allowDragging(felt, currentScene, onHold) {
  felt.addEventListener("pointerdown", (press) => {
    const card = /** @type {Element} */ (press.target).closest("button.card:enabled");
    if (!(card instanceof HTMLElement) || press.button || !press.isPrimary) return;
    const gesture = new AbortController();
    const { signal } = gesture;
    onHold(true);

    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [x, y] = [event.clientX - press.clientX, event.clientY - press.clientY];
      if (Math.hypot(x, y) > SLOP_PX) card.classList.add("dragged");
      if (card.matches(".dragged")) card.style.transform = `translate(${x}px, ${y}px)`;
    };
    /** @param {PointerEvent} event */
    const release = (event) => {
      gesture.abort();
      const scene = currentScene();
      if (card.matches(".dragged")) {
        const options = { capture: true, signal: AbortSignal.timeout(50) };
        felt.addEventListener("click", (click) => click.stopPropagation(), options);
        if (scene && event.type === "pointerup") drop(felt, scene, card, event);
      }
      setTimeout(onHold, 0, false); // after the click of a plain tap
    };
    addEventListener("pointermove", follow, { signal });
    addEventListener("pointerup", release, { signal });
    addEventListener("pointercancel", release, { signal });
  });
}

/** @param {HTMLElement} felt @param {Scene} scene @param {HTMLElement} dragged @param {PointerEvent} at */
function drop(felt, scene, dragged, at) {
  const edge = (/** @type {string} */ selector) =>
    felt.querySelector(selector)?.getBoundingClientRect();
  const [hand, piles] = [edge(".hand"), edge(".centre")];
  if (!hand || !piles) return;
  const key = dragged.dataset.key;

  if (key === "draw_stock" || key === "draw_discard") {
    const move = legalMove(scene, key);
    if (move && at.clientY > Math.min(hand.top, piles.bottom)) scene.actions.move(move);
    return;
  }
  const card = /** @type {Card} */ (key);
  if (at.clientY < piles.bottom) {
    // A card that could knock is only chosen, since a slip would cost the hand.
    const discard = legalMove(scene, "discard", card);
    if (legalMove(scene, "lay_off")) toggleLayoff(scene, card);
    else if (legalMove(scene, "knock", card)) scene.actions.select(card);
    else if (discard) scene.actions.move(discard);
    else scene.actions.refuse(card);
  } else if (at.clientY > hand.top) moveCardTo(scene, card, placeAmongTheOthers(felt, dragged));
}

/** @param {HTMLElement} felt @param {HTMLElement} dragged */
function placeAmongTheOthers(felt, dragged) {
  const { x, y } = dragged.getBoundingClientRect();
  const others = [...felt.querySelectorAll(".hand .card:not(.dragged)")].map((each) =>
    each.getBoundingClientRect(),
  );
  const [tier] = others.map(({ top }) => top).sort((a, b) => Math.abs(a - y) - Math.abs(b - y));
  const isBefore = (/** @type {DOMRect} */ { top, left }) =>
    Math.abs(top - tier) < SAME_TIER_PX ? left < x : top < tier;
  return others.filter(isBefore).length;
}
