/** @import { Card, Game, GameEvent } from "../types" */

const DECK = 52;

/**
 * The old view with the cards moved as an event says, to draw until the new view takes over.
 * @param {Game} game @param {GameEvent} event @returns {Game}
 */
export function partWay(game, event) {
  /** @type {Game} */
  const next = structuredClone({ ...game, legal_moves: [], turn_deadline: null });
  if (next.you) next.you.gin_discards = [];
  if (event.type === "hand_dealt") next.knock = null;
  const player = "seat" in event ? next.players[event.seat] : null;
  const own = player?.seat === next.you?.seat ? next.you : null;

  if (event.type === "hand_dealt") deal(next, event);
  if (event.type === "stock_reshuffled") {
    [next.stock_count, next.discard_pile] = [event.stock_count, next.discard_pile.slice(-1)];
  }
  if (!player) return next;

  if (event.type === "drew_stock" || event.type === "drew_discard") {
    if (event.type === "drew_stock") next.stock_count--;
    else next.discard_pile.pop();
    [player.card_count, next.turn] = [player.card_count + 1, player.seat];
    if (own && event.card) {
      for (const cards of [own.cards, own.deadwood]) cards.push(event.card);
      own.drawn = event.card;
    }
  }
  if (event.type === "discarded") {
    next.discard_pile.push(event.card);
    player.card_count--;
    const kept = (/** @type {Card[]} */ cards) => cards.filter((card) => card !== event.card);
    if (own) {
      [own.cards, own.melds, own.deadwood] = [
        kept(own.cards),
        own.melds.map(kept),
        kept(own.deadwood),
      ];
      own.drawn = null;
    }
  }
  if (event.type === "player_resigned" || event.type === "player_eliminated") {
    player.status = event.type === "player_resigned" ? "resigned" : "eliminated";
    player.card_count = 0;
  }
  return next;
}

/** @param {Game} game @param {GameEvent & {type: "hand_dealt"}} event */
function deal(game, { hand_number, dealer, upcard, cards = [] }) {
  const active = game.players.filter(({ status }) => status === "active");
  for (const player of active) player.card_count = game.rules.hand_size;
  const stock_count = DECK - 1 - active.length * game.rules.hand_size;
  Object.assign(game, { status: "playing", hand_number, dealer, stock_count, turn: null });
  game.discard_pile = upcard && !game.rules.eleven_cards ? [upcard] : [];
  if (game.rules.eleven_cards) game.players[1 - dealer].card_count++;
  if (game.you)
    game.you = { ...game.you, cards: [...cards], melds: [], deadwood: [...cards], drawn: null };
}
