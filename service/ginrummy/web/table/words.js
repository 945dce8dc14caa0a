// What the table says about a game.
/** @import { Game, GameEvent, Player, Reply, Seating, Translate } from "../types" */
import { cardName, withSuitSigns } from "../common/cards.js";
import { duration } from "../common/clock.js";
import en from "./words.en.js";

export const TIMEOUTS_TO_FORFEIT = 3;

/** @param {string} language one of ours */
export const catalogueOf = async (language) =>
  language === "es" ? (await import("./words.es.js")).default : en;

const FEW_HANDS = 20;

/** The service names its bots in English. @param {Translate} t @param {{name: string, bot: string | null}} seat */
const localName = (t, { name, bot }) =>
  bot && name.toLowerCase() === `${bot} bot` ? t("bot_name", { level: t(`level.${bot}`) }) : name;

/** @template {Seating} G @param {Translate} t @param {G} game @returns {G} */
export const withLocalNames = (t, game) => ({
  ...game,
  players: game.players.map((player) => ({ ...player, name: localName(t, player) })),
});

/** @param {GameEvent[]} events */
export const sinceTheDeal = (events) =>
  events.slice(Math.max(events.map(({ type }) => type).lastIndexOf("hand_dealt"), 0));

/** @param {Translate} t @param {Reply["Move"]} move */
export function moveName(t, { type, card, layoffs }) {
  if (type === "lay_off" && !layoffs?.length) return t("lay_off.none");
  return t(`played.${type}`, { card: withSuitSigns(card ?? layoffs?.join(" ") ?? "") });
}

/** @param {Translate} t @param {{reasons: Reply["Worded"][]}} advice */
export const reasonsOf = (t, { reasons }) => reasons.map((each) => withSuitSigns(t.worded(each)));

/** A sentence about a seat. Verbs differ for "you", so that has a message of its own.
 * @param {Translate} t @param {Seating} game @param {number | null} seat @param {string} key
 * @param {Record<string, string | number>} [values] */
export function about(t, game, seat, key, values = {}) {
  const name = game.players[seat ?? 0].name;
  return t(seat === game.you?.seat ? `${key}.you` : key, { ...values, name });
}

/** The service's own name for an empty seat is in English.
 * @param {Translate} t @param {{seat: number, name: string, joined: boolean, bot: string | null}} player */
export const seatName = (t, player) =>
  !player.joined && player.name === `Player ${player.seat + 1}`
    ? t("open_seat")
    : localName(t, player);

/** Whether another person is at the table. @param {Seating} game */
export const hasCompany = ({ players, you }) =>
  players.some(({ seat, bot }) => !bot && seat !== you?.seat);

/** @param {Seating} game @param {Player} player */
export function hasForfeited({ clock }, { status, timeouts_in_a_row: timeouts }) {
  const allowed = clock?.on_timeout === "forfeit" ? 1 : TIMEOUTS_TO_FORFEIT;
  return status === "resigned" && timeouts >= allowed;
}

/** @param {Translate} t @param {Game} game @param {GameEvent} event
 * @param {boolean} spoken for a screen reader */
export function describe(t, game, event, spoken = false) {
  const say = (/** @type {string} */ card) => (spoken ? cardName(t, card) : withSuitSigns(card));
  switch (event.type) {
    case "hand_dealt":
      return event.upcard && !game.rules.eleven_cards
        ? t("event.hand_dealt", { number: event.hand_number, card: say(event.upcard) })
        : t("event.hand_dealt.eleven", { number: event.hand_number });
    case "drew_stock":
    case "drew_discard":
    case "discarded":
      return about(t, game, event.seat, `event.${event.type}`, { card: say(event.card ?? "AS") });
    case "player_resigned":
      return departure(t, game, game.players[event.seat]);
    case "passed":
    case "knocked":
    case "timed_out":
    case "player_joined":
    case "player_eliminated":
      return about(t, game, event.seat, `event.${event.type}`);
    case "player_left":
    case "stock_reshuffled":
      return t(`event.${event.type}`);
    default:
      return "";
  }
}

/** @param {Translate} t @param {Seating} game @param {Player} player */
export function departure(t, game, player) {
  const way = !game.hand_number ? "left" : hasForfeited(game, player) ? "forfeited" : "resigned";
  return about(t, game, player.seat, `departure.${way}`);
}

/** How a finished game ended. @param {Translate} t @param {Seating} game */
export function verdict(t, game) {
  const gone = game.players.filter(({ status }) => status === "resigned");
  const why = gone.length === 1 ? `${departure(t, game, gone[0])} ` : "";
  if (!game.hand_number) return why + t("verdict.called_off");
  if (game.end_reason === "abandoned") return t("verdict.abandoned");
  if (game.end_reason === "aborted" && game.contest) return t("verdict.contest_closed");
  if (game.winner === null)
    return t(game.end_reason === "aborted" ? "verdict.aborted" : "verdict.draw");
  const prize = game.rules.max_hands === 1 && !why ? "verdict.won_hand" : "verdict.won";
  return (game.players.length === 2 ? why : "") + about(t, game, game.winner, prize);
}

/** What is expected now, worded from the legal moves. @param {Translate} t @param {Game} game */
export function prompt(t, game) {
  const isInvited = game.you && !game.players[game.you.seat].joined;
  if (game.status === "waiting") return t(isInvited ? "prompt.invited" : "prompt.waiting");
  if (game.status === "finished") return verdict(t, game);
  const can = (/** @type {string} */ type) => game.legal_moves.some((move) => move.type === type);
  const gin = game.you?.gin_discards.at(-1);
  if (can("big_gin")) return t("prompt.big_gin");
  if (gin && can("knock")) return t("prompt.gin", { card: withSuitSigns(gin) });
  if (can("pass") && !can("draw_discard")) return t("prompt.only_pass");
  if (can("draw_discard") && game.legal_moves.length === 1) return t("prompt.only_take");
  if (can("pass")) return t(game.phase === "draw" ? "prompt.last_card" : "prompt.pass");
  if (can("knock") && !can("discard")) return t("prompt.must_knock");
  if (can("lay_off")) return t("prompt.lay_off");
  // With the pile empty, only the hand's first move may discard any card.
  const isOpening = !game.discard_pile.length && game.legal_moves.length === game.you?.cards.length;
  if (isOpening && !can("knock")) return t("prompt.eleven_cards", { n: game.you?.cards.length });
  const type = ["draw_discard", "draw_stock", "knock", "discard"].find(can);
  if (type) return t(`prompt.${type}`);
  if (game.you && game.players[game.you.seat].status !== "active") return t("prompt.out");
  const isOthers = game.turn !== null && game.turn !== game.you?.seat;
  return isOthers
    ? about(t, game, game.turn, game.knock ? "prompt.laying_off" : "prompt.other")
    : "";
}

/** Timeouts stay in sight until that player moves again. @param {Translate} t @param {Game} game */
function timeoutWarnings(t, game) {
  return game.players
    .filter((player) => player.timeouts_in_a_row && player.status === "active")
    .map(({ seat, timeouts_in_a_row: n }) => about(t, game, seat, "timeouts", { n }));
}

/** What must stay in sight when a dialog covers the table. @param {Translate} t @param {Game} game */
export function headline(t, game) {
  const own = game.you && game.players[game.you.seat];
  if (game.status !== "finished") return timeoutWarnings(t, game).join(" ");
  if (game.voided) return t("voided");
  const change = own?.rating_change ?? null;
  const lost = own && hasForfeited(game, own) ? departure(t, game, own) : "";
  return `${lost} ${change === null ? "" : t("rating_change", { change: t.signed(change) })}`.trim();
}

/** The hand and the goal, in a few words. @param {Translate} t @param {Game} game */
export function progress(t, { rules, players, hand_number: number, contest, doubled }) {
  const isCounted = rules.max_hands <= FEW_HANDS;
  const hand = t(isCounted ? "hand.of" : "hand", { number, hands: rules.max_hands });
  const goal = t(`goal.${goalOf(rules.columns, players.length)}`, { target: rules.target_score });
  return [
    ...(number ? [hand] : []),
    ...(contest || rules.max_hands === 1 ? [] : [goal]),
    ...(doubled ? [t("doubled")] : []),
  ];
}

/** @param {Translate} t @param {{turn_seconds: number, on_timeout: string, when_opened?: boolean} | null} clock */
export function clockTerms(t, clock) {
  if (!clock) return t("clock.none");
  const terms = t(`clock.${clock.on_timeout}`, { time: duration(t, clock.turn_seconds) });
  return clock.when_opened ? `${terms} ${t("clock.waits")}` : terms;
}

/** @param {Translate} t @param {Game["rules"]} rules @param {number} seats */
export function goalTerms(t, { target_score: target, columns, max_hands: n }, seats) {
  const [goal, hands] = [
    t(`goal.${goalOf(columns, seats)}.long`, { target }),
    t("goal.hands", { n }),
  ];
  return n > FEW_HANDS ? goal : n === 1 || target >= 1000 ? hands : `${goal} ${hands}`;
}

/** @param {number} columns @param {number} seats */
const goalOf = (columns, seats) => (seats > 2 ? "out" : columns > 1 ? "columns" : "points");

/** @param {Translate} t
 * @param {{code: string, message: string, params?: Record<string, unknown>, errors?: Record<string, string[]>}} problem */
export function explain(t, { code, message, params = {}, errors = {} }) {
  const [[field, [fault]] = ["", [message]]] = Object.entries(errors);
  const time = params.until && t.time(String(params.until));
  if (field.endsWith("name")) return t("problem.name", { fault });
  if (field === "app") return t("problem.app");
  if (code === "game_is_sealed") return t("sealed", { time });
  if (code === "player_banned" && time) return t("problem.player_banned.until", { time });
  return withSuitSigns(t.worded({ code: `problem.${code}`, params, text: fault }));
}
