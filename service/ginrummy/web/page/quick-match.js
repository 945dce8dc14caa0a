// Waiting for a stranger. The seat is given up as soon as the visitor goes elsewhere.
/** @import { Game, Reply, Visit } from "../types" */
import { randomHex } from "../common/api.js";
import { countdown } from "../common/clock.js";
import { h } from "../common/dom.js";
import { recall } from "../common/memory.js";
import { showTable, termsOfGame } from "./game.js";
import { termsOf } from "./options.js";
import { attempt } from "./parts.js";
import { ask, keepSeat, visitor } from "./visitor.js";
import { t } from "./words.js";

const BOT_AFTER_SECONDS = 30;
// A stranger who walks away must not hold the game up for long.
const LONGEST_CLOCK = 120;
const USUAL_CLOCK = "60";

/** @param {Visit} visit */
export async function quickMatchScreen(visit) {
  const values = Object.fromEntries(visit.place);
  const clock = values.clock && Number(values.clock) <= LONGEST_CLOCK ? values.clock : USUAL_CLOCK;
  const body = {
    ...termsOf({ ...values, clock }),
    name: visitor.player ? null : recall("name"),
    seats: Number(values.seats),
    entropy: randomHex(),
    bot_after_seconds: BOT_AFTER_SECONDS,
  };
  /** @type {Reply["Seated"]} */
  const seated = await ask("matchmaking", { body });
  const { token } = seated;
  /** The game, for as long as the visitor waits in it. @type {Game | null} */
  let waiting = seated.game.status === "waiting" ? seated.game : null;

  function leave() {
    if (!waiting) return;
    // The version keeps this from resigning a game that was dealt a moment ago.
    const body = { type: "resign", expected_version: waiting.version };
    ask(`games/${waiting.id}/moves`, { body, token, keepalive: true }).catch(() => {});
    waiting = null;
  }
  if (visit.signal.aborted) return leave();
  visit.signal.addEventListener("abort", leave);
  addEventListener("pagehide", leave, { signal: visit.signal });

  keepSeat(seated.game.id, { token });
  const table = showTable(visit, seated.game.id, async (game) => [
    h("p", {}, h("strong", {}, t("searching"))),
    game.waits_until &&
      h(
        "p",
        {},
        `${t(game.rated ? "bot_comes.rated" : "bot_comes")} `,
        countdown(game.waits_until),
      ),
    termsOfGame(game),
  ]);
  table.addEventListener("gin-leave", () => (waiting = null));
  table.addEventListener("gin-update", (event) => {
    const game = /** @type {CustomEvent<Game>} */ (event).detail;
    const wasWaiting = waiting !== null;
    waiting = game.status === "waiting" ? game : null;
    if (game.moved_to) table.setAttribute("game-id", game.moved_to);
    // Before a reload this page gave up the seat, and that request may arrive late.
    else if (wasWaiting && !waiting && !game.hand_number) attempt(() => quickMatchScreen(visit));
  });
}
