// What the table says.
/** @import { Game, GameEvent, HandResult } from "./types" */
import { cardName, withSuitSigns } from "./cards.js";

/** @param {Game} game @param {number | null | undefined} seat */
export function nameOf(game, seat) {
  return seat === game.you?.seat ? "You" : game.players[seat ?? 0].name;
}

/** @param {Game} game @param {GameEvent} event @param {boolean} spoken for a screen reader */
export function describe(game, event, spoken = false) {
  const say = spoken ? cardName : withSuitSigns;
  const who = nameOf(game, event.seat);
  const card = event.card ? say(event.card) : "";
  /** @type {Record<string, () => string>} */
  const sentences = {
    hand_dealt: () =>
      `Hand ${event.hand_number} is dealt. The upcard is ${say(event.upcard ?? "")}.`,
    passed: () => `${who} passed.`,
    drew_stock: () => `${who} drew ${card || "from the stock"}.`,
    drew_discard: () => `${who} took ${card}.`,
    discarded: () => `${who} discarded ${card}.`,
    knocked: () => `${who} knocked.`,
    timed_out: () => `${who} ran out of time.`,
    player_joined: () => `${who} joined.`,
    player_left: () => "A player left.",
    player_resigned: () => `${who} resigned.`,
    player_eliminated: () => `${who} reached the target and went out.`,
    stock_reshuffled: () => "The discards were shuffled into a new stock.",
    game_ended: () => verdict(game, event.winner ?? null),
  };
  return sentences[event.type]?.() ?? "";
}

/** @param {Game} game @param {number | null} winner */
export function verdict(game, winner) {
  return winner === null
    ? "The game ended with no winner."
    : `${nameOf(game, winner)} won the game!`;
}

/** What is expected now, worded from the legal moves. @param {Game} game */
export function prompt(game) {
  if (game.status === "waiting") return "Waiting for the other players…";
  if (game.status === "finished") return verdict(game, game.winner);
  const types = new Set(game.legal_moves.map((move) => move.type));
  if (types.has("pass")) return "Your turn: take the upcard, or pass.";
  if (types.has("draw_discard")) return "Your turn: draw from the stock, or take the upcard.";
  if (types.has("draw_stock")) return "Your turn: draw from the stock.";
  if (types.has("knock")) return "Choose a card. You can knock with one that has a dot.";
  if (types.has("discard")) return "Choose a card to discard.";
  return game.turn === null || game.turn === game.you?.seat
    ? ""
    : `${nameOf(game, game.turn)} to play…`;
}

/** @param {Game} game @param {HandResult} result */
export function headline(game, result) {
  const [winner, knocker] = [nameOf(game, result.winner), nameOf(game, result.knocker)];
  /** @type {Record<string, string>} */
  const headlines = {
    gin: `${winner} went gin!`,
    big_gin: `${winner} went big gin!`,
    knock: `${winner} knocked and won`,
    undercut: `${winner} undercut ${knocker === "You" ? "you" : knocker}!`,
  };
  return headlines[result.outcome] ?? "A dead hand: no score";
}

/**
 * The service's points, spelt out from the deadwood and bonus that it reports.
 * @param {HandResult} result @param {HandResult["players"][number]} player @param {string} scoring
 */
export function arithmetic(result, player, scoring) {
  const winner = result.players.find(({ seat }) => seat === result.winner);
  if (!winner || (scoring === "points") !== (player === winner)) return "";
  const loser = player === winner ? result.players.find((other) => other !== winner) : player;
  const difference = (loser?.deadwood_points ?? 0) - winner.deadwood_points;
  const bonus = player.points / (result.doubled ? 2 : 1) - difference;
  let sum = `${loser?.deadwood_points} − ${winner.deadwood_points}`;
  if (bonus) sum += ` + ${bonus} for ${result.outcome.replace("_", " ")}`;
  if (result.doubled) sum = `(${sum}) × 2`;
  return `${sum} = ${player.points} ${scoring === "points" ? "point" : "penalty point"}${player.points === 1 ? "" : "s"}`;
}

/** @param {number} seconds */
export function clockFace(seconds) {
  if (seconds >= 3600)
    return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {{code: string, message: string}} problem */
export function explain(problem) {
  /** @type {Record<string, string>} */
  const advice = {
    game_not_found: "This game has expired or been deleted. Start a new one.",
    invalid_token: "You no longer have a seat in this game. Start a new one.",
    seat_taken: "This invitation has been used. Ask for a new one, or start a game of your own.",
    invalid_join_code:
      "This invitation is not valid. Check that the whole link was copied, or start a game of your own.",
    invalid_api_key:
      "This service needs an API key to start games. Ask whoever runs it for a key or an invitation.",
  };
  return advice[problem.code] ?? withSuitSigns(problem.message);
}
