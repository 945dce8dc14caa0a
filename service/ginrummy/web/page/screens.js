// Which screen a place names. Only the home screen is loaded with the page.
/** @import { Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { homeScreen } from "./home.js";

/** @typedef {(site: Site, visit: Visit) => unknown} Screen */

/** By the first of these names that the place has. @type {Record<string, () => Promise<Screen>>} */
const SCREENS = {
  join: async () => (await import("./invitation.js")).invitationScreen,
  code: async () => (await import("./codes.js")).codeScreen,
  game: async () => (await import("./game.js")).gameScreen,
  match: async () => (await import("./quick-match.js")).quickMatchScreen,
  tournament: async () => (await import("./tournament.js")).tournamentScreen,
  review: async () => (await import("./review.js")).reviewScreen,
  practice: async () => (await import("./practice.js")).practiceScreen,
  leaderboard: async () => (await import("./leaderboard.js")).leaderboardScreen,
  player: async () => (await import("./profile.js")).profileScreen,
  friends: async () => (await import("./friends.js")).friendsScreen,
  tournaments: async () => (await import("./tournaments.js")).tournamentsScreen,
  lessons: async () => (await import("./lessons.js")).lessonsScreen,
  lesson: async () => (await import("./lessons.js")).lessonScreen,
};

export const AT_A_TABLE = ["game", "match", "lesson", "practice"];

/** @type {Map<string, Screen>} */
const loaded = new Map([["home", homeScreen]]);

/** @param {string} place */
export const screenNameOf = (place) =>
  Object.keys(SCREENS).find((name) => new URLSearchParams(place).has(name)) ?? "home";

/** @param {Site} site @param {string} name @returns {Promise<Screen>} */
export async function loadScreen(site, name) {
  const known = loaded.get(name);
  if (known) return known;
  // A browser never asks again for a module that failed, so the service must answer first.
  await site.ask("rules", { token: null });
  const screen = await SCREENS[name]();
  loaded.set(name, screen);
  return screen;
}
