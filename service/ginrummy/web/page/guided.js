// A table with a text beside it, for one hand that lasts only as long as its screen.
/** @import { Site } from "./site.js" */
import { h } from "../common/dom.js";
import { panel } from "./parts.js";

/** Resign a seat when the visitor leaves, so that the game does not stay open.
 * @param {Site} site @param {AbortSignal} signal @param {string} gameId @param {string} [token] */
export function endWithScreen(site, signal, gameId, token) {
  const terms = { body: { type: "resign" }, token, keepalive: true, signal: undefined };
  const end = () => void site.ask(`games/${gameId}/moves`, terms).catch(() => {}); // it may be over
  if (signal.aborted) end();
  signal.addEventListener("abort", end);
  addEventListener("pagehide", end, { signal });
  signal.throwIfAborted();
}

/** @param {string} heading @param {HTMLElement} table */
export function guidedTable(heading, table) {
  const [text, ways] = [h("div.stack", { role: "status" }), h("div.row")];
  return { text, ways, element: h("div.lesson", {}, panel(heading, text, ways), table) };
}
