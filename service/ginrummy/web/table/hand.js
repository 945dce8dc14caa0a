// The player's own cards: sorted into melds, or in the order that the player gave them.
/** @import { Card, Move, Scene } from "../types" */
import { byRank, cardName, face } from "../common/cards.js";
import { h } from "../common/dom.js";

/** @param {Scene} scene @param {Move["type"]} type @param {string | null} [card] */
export function legalMove({ game, display }, type, card = null) {
  if (display.busy) return undefined;
  return game.legal_moves.find((move) => move.type === type && (move.card ?? null) === card);
}

/** From left to right. New cards join an arranged hand at its end. @param {Scene} scene */
export function shownOrder({ game: { you }, display: { order } }) {
  const sorted = you ? [...you.melds.flat(), ...byRank(you.deadwood)] : [];
  const placed = (order ?? []).filter((card) => sorted.includes(card));
  return [...placed, ...sorted.filter((card) => !placed.includes(card))];
}

/** @param {Scene} scene @param {Card} card @param {number} index */
export function moveCardTo(scene, card, index) {
  const order = shownOrder(scene).filter((other) => other !== card);
  order.splice(Math.max(index, 0), 0, card);
  scene.actions.arrange(order);
}

/** @param {Scene} scene */
export function hand(scene) {
  const { game, display, t } = scene;
  const { melds = [], deadwood = [] } = game.you ?? {};
  /** @param {string} kind @param {Card[]} cards */
  const group = (kind, cards) =>
    cards.length > 0 &&
    h(
      `div.group.${kind}`,
      { role: "group", "aria-label": t(kind) },
      ...cards.map((card) => held(scene, card)),
    );
  const onkeydown = (/** @type {KeyboardEvent} */ event) => useArrows(scene, event);
  return h(
    "div.hand",
    { role: "group", "aria-label": t("your_hand"), "data-place": "hand", onkeydown },
    ...(display.order
      ? [group("arranged", shownOrder(scene))]
      : [...melds.map((meld) => group("meld", meld)), group("deadwood", byRank(deadwood))]),
  );
}

/** @param {Scene} scene @param {Card} card */
function held(scene, card) {
  const { game, display, actions, t } = scene;
  const knockable = legalMove(scene, "knock", card);
  const playable = knockable ?? legalMove(scene, "discard", card);
  const drawn = card === game.you?.drawn;
  const melded = display.order && game.you?.melds.some((meld) => meld.includes(card));
  const marks = Object.entries({ drawn, melded, knockable }).flatMap(([mark, has]) =>
    has ? [mark] : [],
  );
  // Not `disabled`: a card can be moved within the hand at any time.
  const attributes = {
    "data-key": card,
    "data-card": card,
    "aria-label": [cardName(t, card), ...marks.map((mark) => t(`mark.${mark}`))].join(", "),
    "aria-pressed": String(card === display.selected),
    "aria-disabled": String(!playable),
    onclick: playable && (() => actions.select(card)),
  };
  return h(`button.card.${marks.join(".")}.${playable ? "playable" : ""}`, attributes, face(card));
}

/** Arrows move the focus, and with Shift the card. @param {Scene} scene @param {KeyboardEvent} event */
function useArrows(scene, event) {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const cards = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")];
  const index = cards.findIndex((card) => card === event.target);
  if (event.shiftKey) moveCardTo(scene, shownOrder(scene)[index], index + step);
  else cards.at((index + step) % cards.length)?.focus();
}
