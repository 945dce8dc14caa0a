// The end of a hand: everyone's cards, and the sum.
/** @import { Game, HandResult, Scores, Translate } from "../types" */
import { shownCard } from "../common/cards.js";
import { h } from "../common/dom.js";
import { about } from "./words.js";

/**
 * @param {Translate} t @param {Game} game @param {HandResult} result
 * @param {Scores["scoring"]} scoring @param {string} [cause] why a dead hand died, if it was seen
 */
export function showdown(t, game, result, scoring, cause = "unknown") {
  /** @param {string} label @param {string[]} cards */
  const group = (label, cards) =>
    cards.length > 0 &&
    h(
      "figure",
      {},
      h("div.group", {}, ...cards.map((card) => shownCard(t, card))),
      h("figcaption", {}, label),
    );
  const hands = result.players.map((player) =>
    h(
      "div.shown",
      {},
      h(
        "h3",
        {},
        h("bdi", {}, player.seat === game.you?.seat ? t("you") : game.players[player.seat].name),
        player.seat === result.knocker && h("small", {}, ` · ${t("knocker")}`),
      ),
      h(
        "div.groups",
        {},
        ...player.melds.map((meld) => group(t("meld"), meld)),
        group(t("laid_off"), player.layoffs),
        group(t("deadwood.count", { points: player.deadwood_points }), player.deadwood),
      ),
      h("p.sum", {}, arithmetic(t, result, player, scoring)),
    ),
  );
  const key = `headline.${result.outcome}`;
  const headline = result.winner === null ? t(key) : about(t, game, result.winner, key);
  const why =
    result.outcome === "dead" &&
    h("p.cause", {}, t(`dead.${cause}`, { turns: game.rules.max_turns }));
  return {
    title: `${t("hand", { number: result.number })}: ${headline}`,
    content: [why, ...hands],
  };
}

/** Why a hand died, from the table as it stood and the event before its end.
 * @param {Game} game @param {string | undefined} lastEventType */
export function causeOfDeath(game, lastEventType) {
  if (lastEventType === "player_resigned") return "resignation";
  return game.stock_count <= 2 && !game.rules.reshuffle ? "stock" : "turns";
}

/**
 * The service's points, spelt out from the deadwood and bonus that it reports.
 * @param {Translate} t @param {HandResult} result @param {HandResult["players"][number]} player
 * @param {Scores["scoring"]} scoring
 */
function arithmetic(t, result, player, scoring) {
  const winner = result.players.find(({ seat }) => seat === result.winner);
  if (!winner || (scoring === "points") !== (player === winner)) return "";
  const loser = player === winner ? result.players.find((other) => other !== winner) : player;
  const difference = (loser?.deadwood_points ?? 0) - winner.deadwood_points;
  const bonus = player.points / (result.doubled ? 2 : 1) - difference;
  let sum = `${loser?.deadwood_points} − ${winner.deadwood_points}`;
  if (bonus) sum += ` + ${t("bonus_for", { bonus, outcome: t(`outcome.${result.outcome}`) })}`;
  if (result.doubled) sum = `(${sum}) × 2`;
  return `${sum} = ${t(`sum.${scoring}`, { n: player.points })}`;
}

/** The hands that this seat was dealt into. @param {Game} game @param {HandResult[]} hands */
export function ownHands({ you, players }, hands) {
  if (!you) return [];
  if (players.length === 2 || players[you.seat].status === "active") return hands;
  const shown = hands.filter((hand) => hand.players.some(({ seat }) => seat === you.seat));
  return hands.filter(({ number }) => number <= (shown.at(-1)?.number ?? 0));
}
