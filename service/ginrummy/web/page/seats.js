// The tokens and invitations of seats that this browser keeps.
/** @import { Reply } from "../types" */
/** @import { Site } from "./site.js" */
import { recall, recallForGame, rememberForGame } from "../common/memory.js";

/** @typedef {{token?: string, codes?: Reply["Credential"][]}} KeptSeat */

/** A browser may hold a seat under a key of its own. @param {string} gameId @returns {KeptSeat} */
export const keptSeat = (gameId) =>
  recallForGame("seats", gameId) ?? recall(`seat:${gameId}`) ?? {};

/** A player's token opens all their games, so only other tokens are kept.
 * @param {Site} site @param {string} gameId @param {KeptSeat} seat */
export function keepSeat(site, gameId, { token, codes }) {
  const own = token === site.token ? undefined : token;
  if (own || codes?.length) rememberForGame("seats", gameId, { token: own, codes });
}

/** @param {Site} site @param {string} gameId */
export const tokenFor = (site, gameId) =>
  (!site.isHostsUser && keptSeat(gameId).token) || site.token;
