// The end of a hand: everyone's cards, the sum, and the score that it leads to.
/** @import { Card, GameEvent, HandResult, Scores, Seating, Translate } from "../types" */
import { byRank, shownCard } from "../common/cards.js";
import { h } from "../common/dom.js";
import { about, departure, sinceTheDeal } from "./words.js";

/** @param {Translate} t @param {string} label @param {Card[]} cards
 * @param {Record<string, string>} [marks] by card */
export const shownGroup = (t, label, cards, marks = {}) =>
  cards.length > 0 &&
  h(
    "figure",
    {},
    h("div.group", {}, ...cards.map((card) => shownCard(t, card, marks[card]))),
    h("figcaption", {}, label),
  );

/**
 * @param {Translate} t @param {Seating} game @param {HandResult} result
 * @param {Scores} scores @param {GameEvent[]} events
 */
export function showdown(t, game, result, scores, events) {
  const laid = result.players.flatMap(({ layoffs, laid_on }) =>
    layoffs.map((card, index) => ({ card, meld: laid_on[index] })),
  );
  const marked = (/** @type {string} */ mark) =>
    Object.fromEntries(laid.map(({ card }) => [card, mark]));
  const hands = result.players.map((player) => {
    const isKnocker = player.seat === result.knocker;
    const melds = player.melds.map((meld, index) => {
      const added = laid.filter((each) => isKnocker && each.meld === index).map(({ card }) => card);
      return shownGroup(t, t("meld"), byRank([...meld, ...added]), marked("laid"));
    });
    const points = player.deadwood_points;
    return h(
      `div.shown.${player.seat === result.winner ? "winner" : ""}`,
      {},
      h(
        "h3",
        {},
        nameOf(t, game, player.seat),
        isKnocker && h("small", {}, ` · ${about(t, game, player.seat, "knocker")}`),
      ),
      h(
        "div.groups",
        {},
        ...melds,
        shownGroup(t, t("laid_off"), player.layoffs, marked("gone")),
        shownGroup(t, t("deadwood.count", { points }), byRank(player.deadwood)),
      ),
      h("p.sum", {}, arithmetic(t, result, player, scores.scoring)),
    );
  });
  const key = `headline.${result.outcome}`;
  const headline = result.winner === null ? t(key) : about(t, game, result.winner, key);
  const isPutOut =
    result.number === lastOwnHand(game, scores) &&
    game.players[game.you?.seat ?? 0].status === "eliminated";
  const notes = [
    result.outcome === "dead" && causeOfDeath(t, game, result, events),
    result.outcome === "undercut" && t("undercut.meaning"),
    isPutOut && t("event.player_eliminated.you"),
  ];
  return {
    title: `${t("hand", { number: result.number })}: ${headline}`,
    content: [...notes.flatMap((note) => (note ? [h("p.cause", {}, note)] : [])), ...hands],
  };
}

/** @param {Translate} t @param {Seating} game @param {number} seat */
const nameOf = (t, { you, players }, seat) =>
  h("bdi", {}, seat === you?.seat ? t("you") : players[seat].name);

/**
 * Each seat's score after a hand, with what it was before in `data-from`. The service gives
 * Hollywood's columns only as they stand, so an earlier hand has none.
 * @param {Translate} t @param {Seating} game @param {Scores} scores @param {number} number
 * @param {Scores["columns"]} [columnsBefore]
 */
export function runningScore(t, game, { hands, columns }, number, columnsBefore) {
  if (columns && number < hands.length) return null;
  /** @param {number} seat @param {number} count */
  const totalAfter = (seat, count) =>
    hands
      .slice(0, count)
      .reduce((sum, hand) => sum + (hand.players.find((p) => p.seat === seat)?.points ?? 0), 0);
  const tallies = game.players.map(({ seat }) => {
    const changes = columns?.map(({ totals }, index) => [
      (columnsBefore?.[index].totals ?? totals)[seat],
      totals[seat],
    ]) ?? [[totalAfter(seat, number - 1), totalAfter(seat, number)]];
    const figures = changes.map(([from, to]) =>
      h(`b.${to > from ? "rose" : ""}`, { "data-from": from }, String(to)),
    );
    return h("div.tally", {}, nameOf(t, game, seat), h("span", {}, ...figures));
  });
  return h("div.running", { role: "group", "aria-label": t("scores") }, ...tallies);
}

/** @param {Translate} t @param {Seating} game @param {HandResult} result @param {GameEvent[]} events */
function causeOfDeath(t, game, { number }, events) {
  const end = events.findIndex(
    (each) => each.type === "hand_ended" && each.result.number === number,
  );
  const hand = sinceTheDeal(events.slice(0, Math.max(end, 0)));
  const [last, turns] = [hand.at(-1), game.rules.max_turns];
  if (hand[0]?.type !== "hand_dealt") return t("dead.unknown");
  if (last?.type === "player_resigned")
    return `${departure(t, game, game.players[last.seat])} ${t("dead.resignation")}`;
  const isTooLong = hand.filter(({ type }) => type === "discarded").length >= turns;
  return t(isTooLong ? "dead.turns" : "dead.stock", { turns });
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

/** The number of the last hand that this seat plays in. @param {Seating} game @param {Scores} scores */
export function lastOwnHand({ you, players }, { hands }) {
  if (!you || players.length === 2 || players[you.seat].status === "active") return Infinity;
  const shown = hands.filter((hand) => hand.players.some(({ seat }) => seat === you.seat));
  return shown.at(-1)?.number ?? 0;
}
