// Trying a reviewed decision again, and comparing the two endings.
/** @import { Game, HandResult, Reply, Translate, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { h } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { tableFor } from "./game.js";
import { endWithScreen, guidedTable } from "./guided.js";
import { actionButton, link } from "./parts.js";
import { tokenFor } from "./seats.js";

/** @param {Site} site @param {Visit} visit */
export async function practiceScreen(site, { place, show, signal }) {
  const [{ t, app }, id] = [site, place.get("practice") || "-"];
  const [event, number, seat] = ["event", "hand", "seat"].map((name) => Number(place.get(name)));
  const [path, token] = [`games/${encodeURIComponent(id)}`, tokenFor(site, id)];
  /** @type {[Game, Reply["Scores"]]} */
  const [source, { hands }] = await Promise.all([
    site.ask(path, { token, signal }),
    site.ask(`${path}/scores`, { token, signal }),
  ]);
  const players = [{}, { bot: source.players[1 - seat]?.bot ?? "expert" }];
  /** @type {Reply["Created"]} */
  const { game: dealt, credentials } = await site.ask("games", {
    body: { from: { game_id: id, event_id: event }, players },
    token: site.token ?? token,
  });
  endWithScreen(site, signal, dealt.id, credentials[0].token);

  const table = tableFor(site, dealt.id, credentials[0].token);
  const { element, text, ways } = guidedTable(t("practice.of", { number }), table);
  const again = async () => app.go(app.place, { replace: true });
  /** @param {HandResult | null} result */
  function draw(result) {
    const first = hands[number - 1] && t("practice.first", outcome(t, hands[number - 1], seat));
    const now = result ? t("practice.now", outcome(t, result, seat)) : t("practice.meaning");
    redraw(text, [h("p", {}, [first, now].filter(Boolean).join(" "))]);
    redraw(ways, [
      link(`#review=${id}&event=${event}`, t("back_to_review"), "button"),
      result && actionButton(site, "practice.again", again, "primary"),
    ]);
  }
  table.guide = (game) => game.legal_moves;
  table.addEventListener("gin-end", (ended) =>
    draw(/** @type {CustomEvent<Game>} */ (ended).detail.last_hand),
  );
  draw(null);
  show(element);
}

/** @param {Translate} t @param {HandResult} result @param {number} seat */
function outcome(t, { players, winner }, seat) {
  const n = players.find((each) => each.seat === winner)?.points;
  const kind = winner === null ? "nothing" : winner === seat ? "won" : "lost";
  return { outcome: t(`practice.${kind}`, { n }) };
}
