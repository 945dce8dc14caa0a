// An invitation, by its link or its short code: its terms, and taking the seat.
/** @import { Game, Reply, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { randomHex, Refusal } from "../client/requests.js";
import { h } from "../common/dom.js";
import { recall } from "../common/memory.js";
import { verdict } from "../table/words.js";
import { termsOfGame } from "./options.js";
import { form, link, panel } from "./parts.js";
import { keepSeat, tokenFor } from "./seats.js";
import { nameField } from "./sharing.js";

/** @param {Site} site @param {Visit} visit */
export async function invitationScreen(site, visit) {
  const { place, signal } = visit;
  const [gameId, code, seat] = [
    place.get("game") ?? "",
    place.get("join") ?? "",
    place.get("seat"),
  ];
  const path = `games/${encodeURIComponent(gameId)}`;
  /** @type {Game} */
  const game = await site.ask(path, { token: tokenFor(site, gameId), signal });
  if (game.you) return site.app.go(`game=${gameId}`, { replace: true });
  if (game.status === "finished" && !game.hand_number) {
    throw new Refusal({ code: "", detail: verdict(site.t, game) });
  }
  const isFree = game.players.some((each) => !each.joined && (!seat || Number(seat) === each.seat));
  const terms = termsOfGame(site.t, game, game.players.length);
  await offer(site, visit, {
    path: `${path}/join`,
    code,
    isFree,
    host: game.players[0].name,
    terms,
  });
}

/** @param {Site} site @param {Visit} visit @param {string} code */
export async function offerByCode(site, visit, code) {
  const path = `invitations/${code}`;
  /** @type {Reply["Invitation"]} */
  const found = await site.ask(path, { signal: visit.signal, patience: 30 });
  const ofTwo = { you: null, players: [0, 1] }; // it may be private
  const { you, players } = await site.ask(`games/${found.game_id}`).catch(() => ofTwo);
  if (you) return site.wayOn()(`game=${found.game_id}`, { replace: true });
  const terms = termsOfGame(site.t, found, players.length);
  await offer(site, visit, { path, isFree: found.free, host: found.invited_by?.name ?? "", terms });
}

/** @param {Site} site @param {Visit} visit
 * @param {{path: string, code?: string, isFree: boolean, host: string, terms: Node}} invitation */
async function offer(site, { show }, { path, code, isFree, host, terms }) {
  // The request is kept, so that a reload after a lost reply gets the same seat.
  const [{ t, client }, slot, go] = [site, `joining:${code ?? path}`, site.wayOn()];
  if (!isFree && !(await client.recall(slot))) throw new Refusal({ code: "seat_taken" });
  /** @param {Record<string, string>} values */
  async function join({ name = "" }) {
    await site.rename(name.trim());
    const body = { join_code: code, name: name.trim(), entropy: randomHex() };
    /** @type {Reply["Seated"]} */
    const { game, token } = await client.callDurably(slot, path, { body });
    keepSeat(site, game.id, { token });
    go(`game=${game.id}`, { replace: true });
  }
  const buttons = h(
    "div.row",
    {},
    h("button.primary", {}, t("take_seat")),
    link("#", t("go_home"), "button"),
  );
  const name = nameField(site, site.player?.name ?? recall("name"));
  show(panel(t("invited_by", { name: host }), terms, form(site, join, name, buttons)));
}
