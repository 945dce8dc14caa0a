// The players around the table: name, score and clock, and the backs of their cards.
/** @import { Player, Scene } from "../types" */
import { back } from "../common/cards.js";
import { countdown } from "../common/clock.js";
import { avatar, h } from "../common/dom.js";
import { hasForfeited, seatName } from "./words.js";

/** @param {Scene} scene @param {Player} player */
export function plate(scene, player) {
  const { game, display, actions, t } = scene;
  const { seat, player_id: id } = player;
  const [onTurn, note, bubble] = [game.turn === seat, noteOn(scene, player), display.bubbles[seat]];
  const name = h("bdi.name", {}, seatName(t, player));
  const isLink = display.hasPlayerLinks && id && seat !== game.you?.seat;
  const totals = game.columns.length ? game.columns.map((c) => c.totals[seat]) : [player.score];
  const share = Math.min(Math.max(...totals) / game.rules.target_score, 1);
  return h(
    `div.plate.${onTurn ? "on-turn" : ""}`,
    { "--share": share },
    avatar(player.avatar),
    isLink
      ? h("button.named", { "data-key": id, onclick: () => actions.showPlayer(id) }, name)
      : name,
    player.automated && h("small", {}, t("automated")),
    h("strong", {}, h("span.unseen", {}, `${t("score")} `), totals.join(" | ")),
    note && h(`small.${note}`, {}, t(`seat.${note}`)),
    onTurn && game.turn_deadline && countdown(game.turn_deadline),
    bubble && h("span.bubble", { "data-key": bubble }, t.emote(bubble)),
  );
}

/** @param {Scene} scene @param {Player} player */
function noteOn({ game, display }, player) {
  if (player.status !== "active") return hasForfeited(game, player) ? "forfeited" : player.status;
  if (!player.joined) return "absent";
  if (game.status !== "playing") return null;
  return display.away.includes(player.seat) ? "away" : game.dealer === player.seat && "dealer";
}

/** @param {Scene} scene @param {Player} player */
export function backs({ game, t }, { seat, card_count }) {
  const n = game.knock?.seat === seat ? 0 : card_count; // the knocker's are face up
  const cards = Array.from({ length: n }, (_, index) =>
    h(
      "span.card.card-back",
      { "data-card": `${seat}:${index}`, "--off": index - (n - 1) / 2 },
      back(),
    ),
  );
  const attributes = { role: "img", "aria-label": t("cards", { n }), "data-place": seat };
  return h("div.backs", attributes, ...cards);
}
