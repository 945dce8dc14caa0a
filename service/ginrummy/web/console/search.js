// Finding a player or a game.
/** @import { Reply, Visit } from "../types" */
/** @import { Office } from "./office.js" */
import { h } from "../common/dom.js";
import { unless } from "../common/service.js";
import { dotted, form, link, pagedList, pagesOf, panel } from "../page/parts.js";
import { gameTitle } from "./game.js";
import { entriesOr, entry, needed } from "./parts.js";

const ID = /^[a-z2-7]{20}$/;

/** @param {Office} office @param {Visit} visit */
export async function searchScreen(office, { show, signal }) {
  const results = h("div.stack", { "aria-live": "polite" });
  /** @param {Reply["FoundPlayer"]} player */
  function row({ id, name, guest, created_at, external_id, banned_until }) {
    const since = `since ${office.t.time(created_at)}`;
    const about = [guest ? "Guest" : "Signed in", external_id, since, banned_until && "banned"];
    return entry(id, link(`#player=${id}`, name), h("small", {}, dotted(about)));
  }
  /** @param {Record<string, string>} values */
  async function search({ q }) {
    // It is kept for Back, but not in the address, which the browser's history would list.
    history.replaceState({ q }, "");
    const id = q.trim().toLowerCase();
    /** @type {Reply["GameFile"] | false} */
    const game =
      ID.test(id) &&
      (await office.ask(`admin/games/${id}`, { signal }).catch(unless("game_not_found")));
    const players = pagedList(office, pagesOf(office, "admin/players", "players", { q }), (rows) =>
      game && !rows.length
        ? null
        : entriesOr(rows.map(row), "Nothing matches. Try the start of one word."),
    );
    await players.refresh();
    const found = game && entry(id, link(`#game=${id}`, gameTitle(game)), h("small", {}, "A game"));
    results.replaceChildren(found || "", players.element);
  }
  const label = "A word of a name, a player's or game's id, a friend code or an external id";
  const input = needed(label, "q", { type: "search", maxlength: 255, value: history.state?.q });
  const searching = form(
    office,
    search,
    h("div.share", {}, input, h("button.primary", {}, "Search")),
  );
  show(panel("Players and games", searching, results));
  if (history.state?.q) searching.requestSubmit();
}
