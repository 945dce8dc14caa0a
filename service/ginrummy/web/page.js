// The page at /. Its state is in the address's fragment, which browsers do not send, so a join
// code reaches no log.
/** @import { Visit } from "./types" */
import { tick } from "./common/clock.js";
import { h } from "./common/dom.js";
import { drawFrame, showNotices } from "./page/frame.js";
import { gameScreen } from "./page/game.js";
import { homeScreen } from "./page/home.js";
import { invitationScreen } from "./page/invitation.js";
import { leaderboardScreen } from "./page/leaderboard.js";
import { attempt, byId, clearProblem, link, panel, redraw } from "./page/parts.js";
import { profileScreen } from "./page/profile.js";
import { quickMatchScreen } from "./page/quick-match.js";
import { reviewScreen } from "./page/review.js";
import { tournamentScreen } from "./page/tournament.js";
import { tournamentsScreen } from "./page/tournaments.js";
import { arrive } from "./page/visitor.js";
import { t } from "./page/words.js";
import "./table.js";

/** By the first of these names that the fragment has. @type {Record<string, (visit: Visit) => unknown>} */
const SCREENS = {
  join: invitationScreen,
  game: gameScreen,
  match: quickMatchScreen,
  review: reviewScreen,
  leaderboard: leaderboardScreen,
  player: profileScreen,
  tournament: tournamentScreen,
  tournaments: tournamentsScreen,
};

let leaving = new AbortController();

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const place = new URLSearchParams(location.hash.slice(1));
  const name = Object.keys(SCREENS).find((each) => place.has(each));
  const screen = byId("screen");
  /** @type {Visit["show"]} */
  const show = (...content) => void (signal.aborted || redraw(screen, content));

  document.title = "Gin Rummy";
  document.body.dataset.screen = name ?? "home";
  clearProblem();
  show(h("p.loading", {}, t("loading_page")));
  const arrived = await attempt(arrive);
  drawFrame();
  const shown =
    arrived && (await attempt(() => (name ? SCREENS[name] : homeScreen)({ place, signal, show })));
  if (!shown && !signal.aborted) {
    document.body.dataset.screen = "problem";
    show(arrived && name && panel("", link("#", t("go_home"), "button.primary")));
  }
}

document.documentElement.lang = t.language;
setInterval(() => tick(document), 250);
addEventListener("hashchange", route);
addEventListener("pageshow", ({ persisted }) => persisted && route());
showNotices();
route();
