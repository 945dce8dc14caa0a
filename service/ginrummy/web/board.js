// Drawing the table from a view. What can be pressed comes from `legal_moves` alone.
/** @import { Actions, Display, Game, Move, Player } from "./types" */
import { back, cardName, face } from "./cards.js";
import { h } from "./dom.js";
import { prompt } from "./words.js";

/** @param {Game} game @param {Display} display @param {Actions} actions */
export function board(game, display, actions) {
  const me = game.you?.seat ?? -1;
  const others = [...game.players.slice(me + 1), ...game.players.slice(0, Math.max(me, 0))];
  /** @param {string} type @param {string | null} [card] */
  const legal = (type, card = null) =>
    display.busy
      ? undefined
      : game.legal_moves.find((m) => m.type === type && (m.card ?? null) === card);

  return [
    topBar(game, display, actions),
    h("div.opponents", {}, ...others.map((player) => opponent(game, player, display))),
    game.status === "waiting"
      ? h("div.centre", {}, h("slot", { name: "waiting" }))
      : piles(game, display, actions, legal),
    h("div.news", { "aria-hidden": "true" }, ...display.news.map((line) => h("div", {}, line))),
    h(
      `p.prompt.${display.notice && "notice"}`,
      { tabindex: -1, "data-key": "prompt" },
      display.notice || prompt(game),
    ),
    ...(game.you && game.hand_number ? ownHand(game, game.you, display, actions, legal) : []),
    buttons(game, display, actions, legal),
  ];
}

/** @typedef {(type: string, card?: string | null) => Move | undefined} Legal */

/** @param {string} label @param {(() => void) | undefined} onclick @param {string} [style] */
function button(label, onclick, style = "") {
  return h(`button.${style}`, { "data-key": label, disabled: !onclick, onclick }, label);
}

/** @param {Game} game @param {Display} display @param {Actions} actions */
function topBar(game, display, actions) {
  const facts = [
    game.hand_number ? `Hand ${game.hand_number}` : game.rules.preset,
    `to ${game.rules.target_score}`,
  ];
  if (game.doubled) facts.push("double points");
  const seated =
    game.you && game.status !== "finished" && game.players[game.you.seat].status === "active";
  return h(
    "div.bar",
    {},
    display.offline ? h("strong.offline", {}, "Reconnecting…") : h("span", {}, facts.join(" · ")),
    button("Scores", actions.scores, "quiet"),
    seated && button(game.status === "waiting" ? "Leave" : "Resign", actions.resign, "quiet"),
  );
}

/** @param {Game} game @param {Player} player @param {string} name */
function plate(game, player, name) {
  const onTurn = game.turn === player.seat;
  const note = !player.joined
    ? "not here yet"
    : player.status !== "active"
      ? player.status
      : game.dealer === player.seat && "dealer";
  return h(
    `div.plate.${onTurn ? "on-turn" : ""}`,
    {},
    h("bdi.name", {}, name),
    h("strong", {}, h("span.unseen", {}, "score "), String(player.score)),
    note && h("small", {}, note),
    onTurn && game.turn_deadline && h("span.clock", { role: "timer" }),
  );
}

/** @param {Game} game @param {Player} player @param {Display} display */
function opponent(game, player, display) {
  const drew = display.acting?.seat === player.seat && display.acting.type.startsWith("drew");
  const backs = Array.from({ length: player.card_count }, () => h("span.card", {}, back()));
  return h(
    "div.opponent",
    {},
    plate(game, player, player.name),
    h(
      `div.backs.${drew ? "drew" : ""}`,
      { role: "img", "aria-label": `${player.card_count} cards` },
      ...backs,
    ),
  );
}

/** @param {Game} game @param {Display} display @param {Actions} actions @param {Legal} legal */
function piles(game, display, actions, legal) {
  const top = game.discard_pile.at(-1);
  /** @param {string} type @param {string} label @param {string} caption @param {Node | null} picture */
  const pile = (type, label, caption, picture) => {
    const move = legal(type);
    const attributes = {
      "data-key": type,
      "aria-label": label,
      disabled: !move,
      onclick: move && (() => actions.move(move)),
    };
    const dropped = type === "draw_discard" && display.acting?.type === "discarded";
    const style = `${picture ? type : "empty"}.${dropped ? "dropped" : ""}`;
    return h(
      "div.pile",
      {},
      h(`button.card.${style}`, attributes, picture),
      h("span", { "aria-hidden": "true" }, caption),
    );
  };
  return h(
    "div.centre",
    {},
    pile(
      "draw_stock",
      `Draw from the stock, ${game.stock_count} cards`,
      `Stock: ${game.stock_count}`,
      back(),
    ),
    pile(
      "draw_discard",
      top ? `Take the upcard, ${cardName(top)}` : "No upcard",
      "Upcard",
      top ? face(top) : null,
    ),
  );
}

/**
 * @param {Game} game @param {NonNullable<Game["you"]>} you @param {Display} display
 * @param {Actions} actions @param {Legal} legal
 */
function ownHand(game, you, display, actions, legal) {
  /** @param {string} card */
  const held = (card) => {
    const [knock, drawn] = [legal("knock", card), card === you.drawn];
    const attributes = {
      "data-key": card,
      "aria-label": [cardName(card), drawn && "just drawn", knock && "can knock"]
        .filter(Boolean)
        .join(", "),
      "aria-pressed": String(card === display.selected),
      disabled: !legal("discard", card),
      onclick: () => actions.select(card),
    };
    return h(
      `button.card.${knock ? "knockable" : ""}.${drawn ? "drawn" : ""}`,
      attributes,
      face(card),
    );
  };
  /** @param {string} label @param {string[]} cards */
  const group = (label, cards) =>
    h(
      `div.group.${label.toLowerCase()}`,
      { role: "group", "aria-label": label },
      ...cards.map(held),
    );
  const rank = (/** @type {string} */ card) => "A23456789TJQK".indexOf(card[0]);
  const deadwood = [...you.deadwood].sort((a, b) => rank(a) - rank(b));
  const limit = game.knock_limit ? `knock at ${game.knock_limit} or less` : "gin only";

  return [
    h(
      "div.hand",
      { role: "group", "aria-label": "Your hand", onkeydown: stepWithArrows },
      ...you.melds.map((meld) => group("Meld", meld)),
      deadwood.length > 0 && group("Deadwood", deadwood),
    ),
    h(
      "div.own",
      {},
      plate(game, game.players[you.seat], game.players[you.seat].name),
      h("span.count", {}, "Deadwood ", h("strong", {}, String(you.deadwood_points)), ` · ${limit}`),
    ),
  ];
}

/** @param {KeyboardEvent} event */
function stepWithArrows(event) {
  const step = event.key === "ArrowRight" ? 1 : event.key === "ArrowLeft" ? -1 : 0;
  const cards = [
    .../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button"),
  ].filter((b) => !b.disabled);
  if (!step) return;
  event.preventDefault();
  cards.at((cards.findIndex((card) => card === event.target) + step) % cards.length)?.focus();
}

/** @param {Game} game @param {Display} display @param {Actions} actions @param {Legal} legal */
function buttons(game, display, actions, legal) {
  if (!game.you || !game.hand_number) return h("div.buttons");
  if (game.status === "finished") {
    const label = game.rematch_id ? "Accept the rematch" : "Rematch";
    return h(
      "div.buttons",
      {},
      button(label, display.busy ? undefined : actions.rematch, "primary"),
    );
  }
  /** @param {string} label @param {Move | undefined} move */
  const offer = (label, move) => button(label, move && (() => actions.move(move)), "primary");
  return h(
    "div.buttons",
    {},
    game.phase === "upcard_offer" && offer("Pass", legal("pass")),
    game.phase !== "upcard_offer" && offer("Discard", legal("discard", display.selected)),
    game.phase !== "upcard_offer" && offer("Knock", legal("knock", display.selected)),
    legal("big_gin") && offer("Big gin", legal("big_gin")),
    game.hints &&
      button("Hint", game.legal_moves.length && !display.busy ? actions.hint : undefined),
  );
}
