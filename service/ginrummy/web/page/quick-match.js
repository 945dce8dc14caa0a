// Waiting for a stranger. The seat is given up as soon as the visitor goes elsewhere.
/** @import { Game, Reply, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { randomHex } from "../client/requests.js";
import { countdown } from "../common/clock.js";
import { h } from "../common/dom.js";
import { recall } from "../common/memory.js";
import { giveUpSeat } from "../table/leaving.js";
import { showTable } from "./game.js";
import { clockForStrangers, termsOf, termsOfGame } from "./options.js";
import { keepSeat } from "./seats.js";

const BOT_AFTER_SECONDS = 30;

/** @param {Site} site @param {Visit} visit */
export async function quickMatchScreen(site, visit) {
  const [{ t }, values] = [site, Object.fromEntries(visit.place)];
  const body = {
    ...termsOf({ ...values, clock: clockForStrangers(values.clock) }),
    name: site.player ? null : recall("name"),
    seats: Number(values.seats),
    entropy: randomHex(),
    bot_after_seconds: BOT_AFTER_SECONDS,
  };
  /** @type {Reply["Seated"]} */
  const seated = await site.ask("matchmaking", { body, signal: undefined });
  const { token } = seated;
  /** The game, for as long as the visitor waits in it. @type {Game | null} */
  let waiting = seated.game.status === "waiting" ? seated.game : null;

  /** It outlasts the screen, the element and a network cut. */
  function leave() {
    const terms = { token, keepalive: true, patience: Infinity, signal: undefined };
    if (waiting) giveUpSeat(site.client, waiting, terms).catch(() => {});
    waiting = null;
  }
  if (visit.signal.aborted) return leave();
  visit.signal.addEventListener("abort", leave);
  addEventListener("pagehide", leave, { signal: visit.signal });

  keepSeat(site, seated.game.id, { token });
  const table = showTable(site, visit, seated.game.id, (game) => [
    h("h2.searching", {}, t("searching")),
    game.waits_until &&
      h(
        "p",
        {},
        `${t(game.rated ? "bot_comes.rated" : "bot_comes")} `,
        countdown(game.waits_until),
      ),
    termsOfGame(t, game, game.players.length),
  ]);
  table.addEventListener("gin-leave", () => (waiting = null), { capture: true });
  table.addEventListener("gin-update", (event) => {
    const game = /** @type {CustomEvent<Game>} */ (event).detail;
    const wasWaiting = waiting !== null;
    waiting = game.status === "waiting" ? game : null;
    if (game.moved_to) table.setAttribute("game-id", game.moved_to);
    // Before a reload this page gave up the seat, and that request may arrive late.
    else if (wasWaiting && !waiting && !game.hand_number)
      site.attempt(() => quickMatchScreen(site, visit));
  });
}
