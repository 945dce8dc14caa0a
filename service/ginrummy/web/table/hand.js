// The player's own cards: sorted into melds, or in the order that the player gave them.
/** @import { Card, Move, Scene } from "../types" */
import { byRank, cardName, face } from "../common/cards.js";
import { h } from "../common/dom.js";
import { laidOut } from "../common/hand-layout.js";
import { bestLayoff, meldsBesideLayoffs, toggleLayoff } from "./layoffs.js";

/** @param {Scene} scene @param {Move["type"]} type @param {string | null} [card] */
export function legalMove({ game, display }, type, card = null) {
  if (display.busy) return undefined;
  return game.legal_moves.find((move) => move.type === type && (move.card ?? null) === card);
}

/** The melds, and last the deadwood. @param {Scene} scene */
function groupsOf(scene) {
  const { cards = [], melds: usual = [] } = scene.game.you ?? {};
  const melds = bestLayoff(scene) ? meldsBesideLayoffs(scene) : usual;
  return [...melds, byRank(cards.filter((card) => !melds.flat().includes(card)))];
}

/** From left to right. New cards join an arranged hand at its end. @param {Scene} scene */
function shownOrder(scene) {
  const sorted = groupsOf(scene).flat();
  const placed = (scene.display.order ?? []).filter((card) => sorted.includes(card));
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
  const { display, t } = scene;
  /** @param {string} kind @param {Card[]} cards */
  const group = (kind, cards) => ({
    kind,
    label: t(kind),
    cards: cards.map((c) => held(scene, c)),
  });
  const groups = display.order
    ? [group("arranged", shownOrder(scene))]
    : groupsOf(scene).map((cards, n, all) => group(all[n + 1] ? "meld" : "deadwood", cards));
  const onkeydown = (/** @type {KeyboardEvent} */ event) => useArrows(scene, event);
  const label = t("your_hand");
  return laidOut(groups, { role: "group", "aria-label": label, "data-place": "hand", onkeydown });
}

/** @param {Scene} scene @param {Card} card */
function held(scene, card) {
  const { game, display, actions, t } = scene;
  const [knockable, advised] = [legalMove(scene, "knock", card), display.hint?.move];
  const isLayingOff = legalMove(scene, "lay_off");
  const playable = isLayingOff ?? knockable ?? legalMove(scene, "discard", card);
  const marks = Object.entries({
    drawn: card === game.you?.drawn,
    melded: display.order && game.you?.melds.some((meld) => meld.includes(card)),
    knockable,
    hinted: advised?.card === card || advised?.layoffs?.includes(card),
  }).flatMap(([mark, has]) => (has ? [mark] : []));
  const onclick = () => {
    if (isLayingOff) toggleLayoff(scene, card);
    else if (playable) actions.select(card);
    else actions.refuse(card);
  };
  // Not `disabled`: a card can be moved within the hand at any time.
  const attributes = {
    "data-key": card,
    "data-card": card,
    "aria-label": [cardName(t, card), ...marks.map((mark) => t(`mark.${mark}`))].join(", "),
    "aria-pressed": String(card === display.selected || display.layoffs.includes(card)),
    "aria-disabled": String(!playable),
    onclick,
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
