// What each press at the table does.
/** @import { Table } from "../client/index.js" */
/** @import { Card, Game, Move, Reply } from "../types" */
/** @import { Sheets } from "./sheets.js" */
/** @import { Sitting } from "./sitting.js" */
import { randomHex } from "../client/requests.js";
import { giveUpSeat } from "./leaving.js";
import { OFFER_SECONDS } from "./rematch.js";
import { switchSound } from "./sounds.js";
import { reasonsOf } from "./words.js";

const HINT_PATIENCE_SECONDS = 20;

/** @param {Sitting} sitting @param {Table} table @param {Sheets} sheets */
export function actionsAt(sitting, table, sheets) {
  const { t, host, client, display } = sitting;
  /** @param {(game: Game) => unknown} action */
  const withGame = (action) => () => sitting.attempt(() => sitting.game && action(sitting.game));

  /** @param {Move} chosen */
  const move = (chosen) =>
    withGame(async (game) => {
      const slip = slipIn(game, chosen);
      if (slip && !(await sheets.confirm(slip, "back", chosen.type))) return;
      await sitting.move(table, chosen, game.version);
    })();

  return {
    move,
    /** A second press discards, except on a card that could knock, where a slip would cost the hand.
     * @param {Card} card */
    select(card) {
      const [only, ...more] = sitting.game?.legal_moves.filter((each) => each.card === card) ?? [];
      const isPlain = only?.type === "discard" && !more.length;
      if (card === display.selected && isPlain) move(only);
      else sitting.update({ selected: card, notice: "", isChoosingEmote: false });
    },
    /** Say why a card or a pile cannot be played. @param {string} subject a card, or a way to draw */
    refuse(subject) {
      const { game } = sitting;
      if (!game?.legal_moves.length || display.busy) return;
      const isLegal = table.game.legal_moves.some((each) => (each.card ?? each.type) === subject);
      const isPile = subject.startsWith("draw_");
      if (isLegal) sitting.tell(t("refused.lesson"));
      else if (game.phase !== "discard" && !isPile) sitting.tell(t("refused.draw_first"));
      else if (subject === game.you?.drawn) sitting.tell(t("refused.just_taken"));
    },
    /** @param {Card[]} layoffs */
    chooseLayoffs: (layoffs) => sitting.update({ layoffs, notice: "" }),
    /** @param {Card[] | null} order */
    arrange: (order) => (sitting.arrange(order), sitting.update({})),
    /** It only marks its move, so that a late one cannot change what the player has chosen. */
    hint: withGame(async ({ last_event_id: position }) => {
      const isStillThere = () => table.game.last_event_id === position;
      /** @type {Reply["Hint"] | undefined} */
      const hint = await table.call("/hint", { patience: HINT_PATIENCE_SECONDS }).catch((error) => {
        if (isStillThere()) throw error;
      });
      if (!hint || !isStillThere()) return;
      sitting.update({ hint });
      sitting.speak(reasonsOf(t, hint).join(" "));
    }),
    help: withGame((game) => sheets.help(game)),
    history: withGame((game) => sheets.history(game)),
    scores: withGame((game) => sheets.scores(game)),
    sound: () => (switchSound(), sitting.update({}), sitting.sound("turn")),
    /** @param {boolean} isChoosingEmote */
    showEmotes: (isChoosingEmote) => sitting.update({ isChoosingEmote }),
    /** @param {string} id */
    emote(id) {
      sitting.update({ isChoosingEmote: false });
      sitting.attempt(() => table.emote(id));
    },
    /** @param {string} id */
    showPlayer: (id) => host.raise("gin-player", id),
    resign: withGame(async (game) => {
      if (!game.hand_number) {
        if (await sheets.confirm("leave", "stay", "resign")) await sitting.leave(table);
      } else if (await sheets.confirm("resign", "stay", "resign", costOfResigning(game))) {
        await sitting.move(table, { type: "resign" }, null);
      }
    }),
    rematch: withGame(async () => {
      if (!host.raise("gin-rematch", table.game)) return; // the host's backend will ask instead
      const body = { entropy: randomHex(), expires_in: OFFER_SECONDS };
      const { game } = await table.call("/rematch", { body, patience: 60 });
      if (game.hand_number) host.setAttribute("game-id", game.id);
    }),
    declineRematch: withGame(async ({ rematch }) => {
      if (rematch) await giveUpSeat(client, await client.call(`games/${rematch.id}`));
    }),
  };
}

/** What this move would give up, if the player can hardly mean it. @param {Game} game @param {Move} move */
function slipIn({ you, legal_moves: moves }, { type, card, layoffs }) {
  if (type === "lay_off") return !layoffs?.length && moves[0].layoffs?.length ? "no_layoffs" : null;
  if (!card) return null;
  const gins = you?.gin_discards ?? [];
  if (gins.length && !(type === "knock" && gins.includes(card)))
    return type === "knock" ? "knock_without_gin" : "waste_gin";
  return moves.some((each) => each.type === "big_gin") ? "waste_big_gin" : null;
}

/** @param {Game} game */
const costOfResigning = ({ contest, tournament_id: tournament, rated }) =>
  `resign.${contest ? "contest" : tournament ? "tournament" : rated ? "rated" : "meaning"}`;
