// The operator's console. It uses only the public API, with a key that this tab keeps.
/** @import { Visit } from "./types" */
import { tick } from "./common/clock.js";
import { button, h, ignorePressesBriefly, present } from "./common/dom.js";
import { pinned } from "./common/pinned.js";
import { auditScreen } from "./console/audit.js";
import { boardsScreen, eventsScreen } from "./console/events.js";
import { figuresScreen } from "./console/figures.js";
import { gameScreen } from "./console/game.js";
import { keyScreen } from "./console/key.js";
import { Office } from "./console/office.js";
import { playerScreen } from "./console/player.js";
import { reportsScreen } from "./console/reports.js";
import { searchScreen } from "./console/search.js";
import { tournamentScreen } from "./console/tournament.js";
import { panel } from "./page/parts.js";

/** @type {Record<string, (office: Office, visit: Visit) => unknown>} */
const SCREENS = {
  player: playerScreen,
  game: gameScreen,
  tournament: tournamentScreen,
  leaderboard: boardsScreen,
  players: searchScreen,
  reports: reportsScreen,
  events: eventsScreen,
  audit: auditScreen,
};
const MENU = {
  "": "Today",
  reports: "Reports",
  players: "Search",
  events: "Tournaments and seasons",
  leaderboard: "Leaderboards",
  audit: "Audit log",
};

const [screen, nav] = ["#screen", "nav"].map(
  (selector) => /** @type {HTMLElement} */ (document.querySelector(selector)),
);
const office = new Office(open);

async function open() {
  office.leaveScreen();
  const [place, signal] = [new URLSearchParams(location.hash.slice(1)), office.screenSignal];
  const name = Object.keys(SCREENS).find((key) => place.has(key)) ?? "";
  /** @type {Visit["show"]} */
  function show(...content) {
    if (signal.aborted) return;
    screen.replaceChildren(...present(content));
    ignorePressesBriefly(screen);
    const first = /** @type {HTMLElement | null} */ (screen.querySelector("input[required]"));
    (first ?? screen).focus({ preventScroll: true });
  }
  show(h("p.loading", {}, "Loading…"));
  scrollTo(0, 0);
  nav.replaceChildren(...(office.hasKey ? menu(name) : []));
  const chosen = office.hasKey ? (SCREENS[name] ?? figuresScreen) : keyScreen;
  if (!(await office.attempt(() => chosen(office, { place, signal, show }))))
    show(panel("", button("retry", "Try again", open)));
}

/** @param {string} current */
function menu(current) {
  const links = Object.entries(MENU).map(([name, label]) =>
    h("a", { href: `#${name}`, "aria-current": name === current && "page" }, label),
  );
  return [...links, h("a", { href: "#", onclick: () => office.useKey(null) }, "Sign out")];
}

screen.before(pinned(h("div.notices", {}, office.problem, office.news)));
setInterval(() => tick(screen), 1000);
addEventListener("hashchange", open);
open();
