// What surrounds every screen: the menu, and word of what needs the player elsewhere.
/** @import { Game } from "../types" */
/** @import { Site } from "./site.js" */
import { h, ignorePressesBriefly } from "../common/dom.js";
import { storageIsBlocked } from "../common/memory.js";
import { pinned } from "../common/pinned.js";
import { redraw } from "../common/redraw.js";
import { seatName } from "../table/words.js";
import { link } from "./parts.js";

const NAME = "Gin Rummy";
const LONGEST_NAME = 16;
const MENU = ["tournament=daily", "tournaments", "leaderboard", "friends", "player=me"];

export class Frame {
  screen = h("div", { id: "screen", tabindex: -1 });
  #header = h("header");
  #needs = h("div", { id: "needs", role: "status" });
  #footer = h("div.foot");
  #site;
  /** The game on the table. @type {Game | null} */
  #game = null;
  /** What the host was last told. */
  #told = "[]";

  /** @param {Site} site */
  constructor(site) {
    this.#site = site;
    const notices = pinned(h("div.notices", {}, this.#needs, site.problem, site.news));
    const parts = [this.#header, notices, this.screen, this.#footer];
    this.element = h("div.site", { lang: site.t.language }, ...parts);
    site.needs.addEventListener("change", () => this.#drawNeeds());
    site.addEventListener("connection", () => this.#drawNeeds());
    this.element.addEventListener("gin-update", (event) => {
      this.#game = /** @type {CustomEvent<Game>} */ (event).detail;
      this.#drawNeeds();
    });
  }

  /** @param {string} screen @param {boolean} [isTable] a table has the whole window */
  draw(screen, isTable = false) {
    const { t, player, app } = this.#site;
    const menu = (player ? MENU : []).map((place) => {
      const item = link(`#${place}`, t(`menu.${place.split("=")[0]}`));
      if (app.place === place) item.setAttribute("aria-current", "page");
      return item;
    });
    if (this.#game) this.#site.dispatchEvent(new Event("notice")); // one's own moves bring none
    [this.element.dataset.screen, this.#game] = [screen, null];
    this.element.classList.toggle("at-table", isTable);
    redraw(this.#header, [
      h("h1", {}, link("#", NAME)),
      menu.length > 0 && h("nav", { "aria-label": t("menu") }, ...menu),
    ]);
    redraw(this.#footer, [
      storageIsBlocked() && !this.#site.isHostsUser && h("p.caution", {}, t("storage_blocked")),
      h("div.links", {}, player && link("#lessons", t("lessons")), link("#code", t("have_code"))),
      h("slot", { name: "footer" }),
    ]);
    this.#drawNeeds();
  }

  /** What waits for the player, besides what this screen shows. The most urgent is first. */
  #waiting() {
    const { t, app, needs } = this.#site;
    const onTable = this.#game?.id ?? new URLSearchParams(app.place).get("game");
    // The table shows its own game, and its own offer of a rematch.
    const games = needs.ofGames
      .filter(({ game }) => game.id !== onTable)
      .filter(({ game, kind }) => !(kind === "rematch_offered" && game.rematch_of === onTable))
      .map(({ kind, game }) => {
        const others = game.players.filter(({ seat, joined }) => seat !== game.seat && joined);
        const name = others.map((each) => seatName(t, each)).join(", ");
        return { name, href: `#game=${game.id}`, need: { kind, game_id: game.id } };
      });
    const requests = (app.place === "friends" ? [] : needs.requests).map(({ name, player_id }) => ({
      name,
      href: "#friends",
      need: { kind: "friend_request", game_id: null, player_id },
    }));
    return [...games, ...requests];
  }

  #drawNeeds() {
    const [{ t, app, isOffline }, waiting] = [this.#site, this.#waiting()];
    const [first, second] = waiting;
    const line = first && t(`notice.${first.need.kind}`, { name: shortened(first.name) });
    const more = second && t("notice.more", { n: waiting.length - 1 });
    const hasChanged = redraw(this.#needs, [
      isOffline && !this.#game && h("span", {}, t("reconnecting")),
      first && link(first.href, line),
      second && h("a.more", { href: second.need.game_id ? "#" : "#friends" }, more),
    ]);
    if (hasChanged) ignorePressesBriefly(this.element);
    const needs = waiting.map(({ need }) => need);
    if (this.#told !== (this.#told = JSON.stringify(needs))) app.raise("gin-needs", needs);

    const { legal_moves: moves = [], rematch, you } = this.#game ?? {};
    const isOffered = rematch?.status === "offered" && you && !rematch.accepted.includes(you.seat);
    const own = moves.length ? t("state.your_turn") : isOffered ? t("rematch") : "";
    if (app.isOn("use-title")) document.title = [own || line, NAME].filter(Boolean).join(" · ");
  }
}

/** A stranger's name must not make the notice cover the table. @param {string} name */
function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}
