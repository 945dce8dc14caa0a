// The screen of one game: the table, and the page's links around it.
/** @import { Game, Reply, Visit } from "../types" */
import { Problem } from "../common/api.js";
import { h } from "../common/dom.js";
import { clockTerms, goalTerms } from "../table/words.js";
import { answerButtons } from "./game-list.js";
import { link, panel, redraw, shareLink, showProblem } from "./parts.js";
import { ask, keepSeat, keptSeat, tokenFor, visitor } from "./visitor.js";
import { t } from "./words.js";

/** @param {Visit} visit */
export function gameScreen(visit) {
  showTable(visit, visit.place.get("game") ?? "", waitingRoom);
}

/**
 * @param {Visit} visit @param {string} gameId
 * @param {(game: Game) => Promise<import("./parts.js").Child[]>} whileWaiting
 */
export function showTable({ show }, gameId, whileWaiting) {
  const token = tokenFor(gameId);
  const waiting = h("div.waiting", { slot: "waiting" });
  const finished = h("div.row", { slot: "finished" });
  const home = h(
    "a.home",
    { slot: "menu", href: "#", "aria-label": t("go_home"), title: t("go_home") },
    "‹",
  );
  const attributes = { "game-id": gameId, token, "api-key": visitor.apiKey };
  const table = h("gin-rummy-table", attributes, home, waiting, finished);

  table.addEventListener("gin-update", async (event) => {
    const game = /** @type {CustomEvent<Game>} */ (event).detail;
    if (game.hand_number && location.hash !== `#game=${game.id}`) {
      keepSeat(game.id, { ...keptSeat(game.id), token: token ?? undefined }); // a rematch, or a match found
      history.replaceState(null, "", `#game=${game.id}`);
    }
    document.title = game.legal_moves.length ? `${t("state.your_turn")} · Gin Rummy` : "Gin Rummy";
    redraw(finished, waysOn(game));
    redraw(waiting, game.status === "waiting" ? await whileWaiting(game) : []);
  });
  table.addEventListener("gin-leave", () => (location.hash = ""));
  table.addEventListener("gin-error", (event) => {
    const { code, detail, fatal } = /** @type {CustomEvent} */ (event).detail;
    if (!fatal) return;
    document.body.dataset.screen = "problem";
    showProblem(
      new Problem(
        code === "invalid_token" && token !== visitor.token ? "not_seated" : code,
        detail,
      ),
    );
    show(panel("", link("#", t("go_home"), "button.primary")));
  });
  show(table);
  return table;
}

/** @param {Game} game */
function waysOn({ id, hand_number, players, tournament_id: tournament }) {
  if (!hand_number) return [link("#", t("go_home"), "button.primary")];
  return [
    tournament && link(`#tournament=${tournament}`, t("standings"), "button.primary"),
    players.length === 2 && link(`#review=${id}`, t("review"), "button"),
  ];
}

/** @param {Game} game */
export const termsOfGame = ({ rules, players, clock }) =>
  h(
    "p",
    {},
    `${t(`preset.${rules.preset}`)}. ${goalTerms(t, rules, players.length)} ${clockTerms(t, clock)}`,
  );

/** @param {Game} game */
async function waitingRoom(game) {
  const open = (keptSeat(game.id).codes ?? []).filter(({ seat }) => !game.players[seat].joined);
  const links = open.map(({ seat, join_code: code }) =>
    shareLink(t("send_link", { number: seat + 1 }), `game=${game.id}&join=${code}`),
  );
  if (!game.you || game.players[game.you.seat].joined || !visitor.player)
    return [termsOfGame(game), ...links];
  /** @type {Reply["GameList"]} */
  const { games } = await ask("players/me/games", { query: { status: "waiting", limit: 200 } });
  const rematchOf = games.find(({ id }) => id === game.id)?.rematch_of ?? null;
  const goHome = async () => (location.hash = "");
  return [termsOfGame(game), h("div.row", {}, ...answerButtons(game.id, rematchOf, goHome))];
}
