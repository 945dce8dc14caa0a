// The leaderboard's screen, which can find the player on it.
/** @import { Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { h } from "../common/dom.js";
import { unless } from "../common/service.js";
import { link, panel } from "./parts.js";
import { leaderboard } from "./rankings.js";

/** @param {Site} site @param {Visit} visit */
export async function leaderboardScreen(site, { place, show }) {
  site.requirePlayer();
  const [{ t }, go] = [site, site.wayOn()];
  const { ratings, may_play_rated } = await site.readOwnProfile();
  const [mostPlayed] = Object.keys(ratings).sort((a, b) => ratings[b].games - ratings[a].games);
  const { pool, here, choices, about, ...board } = await leaderboard(site, place, go, mostPlayed);
  // A rating does not say so: a new season's board starts empty, and staff can unrank a player.
  const isListed =
    pool in ratings &&
    Boolean(await board.read({ around: "me", limit: 1 }).catch(unless("player_not_found")));
  const isAround = isListed && place.has("me");
  const entries = await board.entries(isAround ? "me" : null);
  const jump = isAround
    ? link(here, t("board.top"), "button")
    : link(`${here}&me`, t("board.me"), "button");
  const play = link(`#match&preset=${pool}&seats=2&rated=1`, t("start.rated"), "button.primary");
  const buttons = h("div.row", {}, isListed && jump, may_play_rated && play);
  show(panel(t("menu.leaderboard"), choices, buttons, about, entries));
  if (isAround) entries.querySelector(".me")?.scrollIntoView({ block: "center" });
}
