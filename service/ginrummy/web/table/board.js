// Drawing the table from a view. What can be pressed comes from `legal_moves` alone.
/** @import { Move, Player, Scene } from "../types" */
import { countdown, secondsUntil } from "../common/clock.js";
import { button, h } from "../common/dom.js";
import { icon, iconButton } from "../common/icons.js";
import { centre } from "./centre.js";
import { hand, legalMove } from "./hand.js";
import { layoffButtons } from "./layoffs.js";
import { backs, plate } from "./plates.js";
import { rematchButton } from "./rematch.js";
import { headline, moveName, progress, prompt, reasonsOf } from "./words.js";

const CLOSING_SECONDS = 3600;

/** In the order of the Tab key, which leads from the prompt to the cards. @param {Scene} scene */
export function board(scene) {
  const { game, display } = scene;
  const near = game.players[game.you?.seat ?? 0]; // a spectator sits behind the first seat
  const others = [...game.players.slice(near.seat + 1), ...game.players.slice(0, near.seat)];
  const opponents = others.map((player) =>
    h("div.opponent", {}, plate(scene, player), backs(scene, player)),
  );
  return [
    topBar(scene),
    h(`div.opponents.${display.isGuided ? "coach" : ""}`, {}, ...opponents),
    talk(scene),
    centre(scene),
    near.card_count > 0 && (game.you ? hand(scene) : h("div.watched", {}, backs(scene, near))),
    h("div.controls", {}, own(scene, near), h("div.buttons", {}, ...buttons(scene))),
  ];
}

/** @param {Scene} scene */
function topBar({ game, display, actions, t }) {
  const { players, you, contest, hand_number: isDealt } = game;
  const kind = [
    t.preset(game.rules.preset),
    game.rated && t("rated"),
    game.rematch_of && t("is_rematch"),
    !you && t("watching"),
  ];
  const facts = display.isGuided ? [t("practice")] : progress(t, game);
  const own = you && players[you.seat];
  const isSeated = own?.joined && own.status === "active" && game.status !== "finished";
  const isClosing = contest && isSeated && secondsUntil(contest.closes_at) < CLOSING_SECONDS;
  const closing = isClosing ? [` · ${t("closes_in")} `, countdown(contest.closes_at)] : [];
  const soundSwitch = { "data-key": "sound", "aria-pressed": String(display.hasSound) };
  return h(
    "div.bar",
    {},
    h("slot", { name: "menu" }),
    h(
      "div.heading",
      {},
      h("strong.kind", {}, kind.filter(Boolean).join(" · ")),
      display.offline
        ? h("strong.facts.offline", {}, t("reconnecting"))
        : h("span.facts", {}, facts.join(" · "), ...closing),
    ),
    display.hasSound !== null &&
      iconButton(display.hasSound ? "sound" : "silence", t("sounds"), actions.sound, soundSwitch),
    iconButton("help", t("help"), actions.help),
    isDealt > 0 && !display.isGuided && iconButton("scores", t("scores"), actions.scores),
    isSeated &&
      !display.isGuided &&
      iconButton("resign", t(isDealt ? "resign" : "leave"), actions.resign),
  );
}

/** @param {Scene} scene */
function talk({ game, display: { notice, hint, news }, t }) {
  const isClockWaiting = game.status === "playing" && game.clock && !game.turn_deadline;
  const warning = headline(t, game);
  const lines = [...news, ...(isClockWaiting && game.clock?.when_opened ? [t("clock.waits")] : [])];
  return h(
    "div.talk",
    {},
    warning && h(`div.warning.${game.status}`, {}, warning),
    hint
      ? h(
          "details.hint",
          {},
          h("summary", { "data-key": "advice" }, t("hint.line", { move: moveName(t, hint.move) })),
          h("p", {}, reasonsOf(t, hint).join(" ")),
        )
      : h(
          "div.news",
          { "aria-hidden": "true" },
          ...lines.slice(warning ? -1 : -2).map((line) => h("div", {}, line)),
        ),
    h(
      `p.prompt.${notice && "notice"}`,
      { tabindex: -1, "data-key": "prompt" },
      notice || prompt(t, game),
    ),
  );
}

/** @param {Scene} scene @param {Player} player */
function own(scene, player) {
  const [{ you, rules, knock, knock_limit: limit, status }, { t }] = [scene.game, scene];
  if (!you || !player.card_count || status !== "playing" || knock)
    return h("div.own", {}, plate(scene, player));
  // The count covers every card held, so after a draw it is not yet what a knock would show.
  const mustDiscard = you.cards.length > rules.hand_size;
  const points = you.deadwood_points;
  const lines = you.gin_discards.length
    ? [h("strong", {}, t("have_gin"))]
    : [
        h("b", {}, t(mustDiscard ? "deadwood.before_discard" : "deadwood.count", { points })),
        h("span", {}, limit ? t("knock_limit", { limit }) : t("gin_only")),
      ];
  return h("div.own", {}, plate(scene, player), h("span.count", {}, ...lines));
}

/** @param {Scene} scene */
function buttons(scene) {
  const { game, display, actions, t } = scene;
  if (game.status === "finished") return [rematchButton(scene), h("slot", { name: "finished" })];
  if (!game.you || !game.players[game.you.seat].card_count) return [];
  /** @param {Move["type"]} type @param {string} style @param {string | null} [card] */
  const offer = (type, style, card) => {
    const move = legalMove(scene, type, card);
    const made = button(type, t(`move.${type}`), move && (() => actions.move(move)), style);
    if (style === "knock") made.prepend(icon("knock"));
    return made;
  };
  const mayPass = game.phase === "upcard_offer" || legalMove(scene, "pass");
  const moves = game.knock
    ? layoffButtons(scene)
    : mayPass
      ? [offer("pass", "primary")]
      : [offer("discard", "primary", display.selected), offer("knock", "knock", display.selected)];
  return [
    ...moves,
    legalMove(scene, "big_gin") && offer("big_gin", "knock"),
    game.hints &&
      button("hint", t("hint"), game.legal_moves.length > 0 && !display.busy && actions.hint),
    display.order && button("sort", t("sort"), () => actions.arrange(null)),
  ];
}
