// Who is at the page: a guest player, or where there are no guests, someone with seat tokens.
/** @import { Reply } from "../types" */
import { call, HOME, Problem } from "../common/api.js";
import { pause } from "../common/dom.js";
import { recall, recallForGame, remember, rememberForGame } from "../common/memory.js";
import { t } from "./words.js";

const POLL_SECONDS = 25;

export const visitor = {
  /** @type {Reply["Profile"] | null} */
  player: null,
  /** @type {string | null} */
  token: null,
  apiKey: "",
  /** Why there is no player. */
  refusal: "",
};

/** It raises `notice` for each new notice of the player's. */
export const inbox = new EventTarget();

/** @param {string} path @param {import("../common/api.js").CallOptions} [options] */
export function ask(path, options) {
  const { token, apiKey } = visitor;
  return call(`${HOME}v1/${path}`, {
    attempts: 4,
    token,
    apiKey,
    language: t.language,
    ...options,
  });
}

/** @type {Promise<void> | null} */
let arrival = null;

/** Find the visitor's player, or make one. It is done once, unless it fails. */
export function arrive() {
  return (arrival ??= signIn().catch((error) => {
    arrival = null;
    throw error;
  }));
}

async function signIn() {
  visitor.token = recall("token");
  if (visitor.token) {
    visitor.player = await ask("players/me");
  } else {
    const name =
      recall("name") || t("guest_name", { number: 1000 + Math.floor(Math.random() * 9000) });
    const app = new URLSearchParams(location.search).get("app");
    try {
      Object.assign(visitor, await ask("players", { body: { name, app } }));
    } catch (error) {
      if (!(error instanceof Problem) || error.code === "unreachable") throw error;
      visitor.refusal = error.code === "guests_not_allowed" ? t("no_guests") : error.message;
      return;
    }
    remember("token", visitor.token);
  }
  followInbox().catch(() => {}); // the next thing that the visitor does will meet the same refusal
}

async function followInbox() {
  /** @type {Reply["Inbox"]} */
  let page = await ask("players/me/inbox", { query: { limit: 200 }, attempts: Infinity });
  for (;;) {
    const options = {
      query: { after: page.last_notice_id },
      wait: POLL_SECONDS,
      attempts: Infinity,
    };
    page = await ask("players/me/inbox", options);
    for (const detail of page.notices) inbox.dispatchEvent(new CustomEvent("notice", { detail }));
  }
}

/** Forget the player. The next load makes a new guest. */
export function startAgain() {
  remember("token", null);
  history.replaceState(null, "", location.pathname + location.search);
  location.reload();
}

/** For screens that mean nothing without a player. */
export function requirePlayer() {
  if (!visitor.player) throw new Problem("guests_not_allowed", visitor.refusal);
  return visitor.player;
}

/** @typedef {{token?: string, codes?: Reply["Credential"][]}} KeptSeat */

/** The first release kept each seat under a key of its own. @param {string} gameId @returns {KeptSeat} */
export const keptSeat = (gameId) =>
  recallForGame("seats", gameId) ?? recall(`seat:${gameId}`) ?? {};

/** A player's token opens all their games, so only other tokens are kept.
 * @param {string} gameId @param {KeptSeat} seat */
export function keepSeat(gameId, { token, codes }) {
  const own = token === visitor.token ? undefined : token;
  if (own || codes?.length) rememberForGame("seats", gameId, { token: own, codes });
}

/** @param {string} gameId */
export const tokenFor = (gameId) => keptSeat(gameId).token ?? visitor.token;

/**
 * Call `refresh` now, and again after each notice or `seconds`, until the visitor goes elsewhere.
 * @param {() => Promise<void>} refresh @param {number} seconds @param {AbortSignal} signal
 */
export async function keepFresh(refresh, seconds, signal) {
  while (!signal.aborted) {
    // It listens first, so that a notice which comes during the refresh brings another.
    const options = {
      once: true,
      signal: AbortSignal.any([signal, AbortSignal.timeout(seconds * 1000)]),
    };
    const noticed = new Promise((resolve) => inbox.addEventListener("notice", resolve, options));
    await refresh();
    await Promise.race([noticed, pause(seconds * 1000)]);
  }
}

/** @param {string} name */
export async function rename(name) {
  if (!name) return;
  if (visitor.player && name !== visitor.player.name) {
    visitor.player = await ask("players/me", { method: "PATCH", body: { name } });
  }
  remember("name", name);
}
