// The screen of one game: the table, and the site's links around it.
/** @import { Child } from "../common/dom.js" */
/** @import { GinRummyTable } from "../table.js" */
/** @import { Game, Reply, Translate, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { randomHex, Refusal } from "../client/requests.js";
import { secondsUntil } from "../common/clock.js";
import { h, PARTS } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { redraw } from "../common/redraw.js";
import "../table.js";
import { OFFER_SECONDS } from "../table/rematch.js";
import { answerButtons } from "./game-list.js";
import { termsOfGame } from "./options.js";
import { link, panel } from "./parts.js";
import { keepSeat, keptSeat, tokenFor } from "./seats.js";
import { shareLink } from "./sharing.js";

/** @param {Site} site @param {Visit} visit */
export function gameScreen(site, visit) {
  const gameId = visit.place.get("game");
  if (!gameId) throw new Refusal({ code: "game_not_found" });
  showTable(site, visit, gameId, (game) => waitingRoom(site, game));
}

/** @param {Site} site @param {string} gameId @param {string | null} [token] @param {Node[]} children */
export function tableFor(site, gameId, token, ...children) {
  const { app, client, t } = site;
  const attributes = {
    "game-id": gameId,
    token,
    server: client.url,
    lang: t.language,
    "no-rematch": !site.player && !client.settings.apiKey,
    "no-sound": app.isOn("no-sound"),
    "player-links": Boolean(site.player),
    exportparts: PARTS.join(),
  };
  const home = h(
    "a.home",
    { slot: "menu", href: "#", "aria-label": t("go_home"), title: t("go_home") },
    icon("back"),
  );
  const table = /** @type {GinRummyTable} */ (h("gin-rummy-table", attributes, home, ...children));
  table.words = app.words;
  return table;
}

/**
 * @param {Site} site @param {Visit} visit @param {string} gameId
 * @param {(game: Game) => Child[] | Promise<Child[]>} whileWaiting
 */
export function showTable(site, { show }, gameId, whileWaiting) {
  const [{ app, t }, token] = [site, tokenFor(site, gameId)];
  const waiting = h("div.waiting", { slot: "waiting" });
  const finished = h("div.row", { slot: "finished" });
  const table = tableFor(site, gameId, token, waiting, finished);
  /** @type {Game | undefined} */
  let latest;

  table.addEventListener("gin-update", async (event) => {
    const game = /** @type {CustomEvent<Game>} */ (event).detail;
    if (game.hand_number && app.place !== `game=${game.id}`) {
      keepSeat(site, game.id, { ...keptSeat(game.id), token: token ?? undefined }); // a rematch, or a match found
      app.go(`game=${game.id}`, { quietly: true });
    }
    if (!game.player_rematch && !site.client.settings.apiKey)
      table.toggleAttribute("no-rematch", true);
    latest = game;
    redraw(finished, game.status === "finished" ? waysOn(t, game) : []);
    await site.attempt(async () => {
      const content = game.status === "waiting" ? await whileWaiting(game) : [];
      if (game === latest) redraw(waiting, content);
    });
  });
  table.addEventListener("gin-rematch", async (event) => {
    if (!site.client.settings.apiKey || event.defaultPrevented) return;
    event.preventDefault(); // the offer needs the key, which the table is never given
    const body = { entropy: randomHex(), expires_in: OFFER_SECONDS };
    await site.attempt(async () => {
      const path = `games/${table.getAttribute("game-id")}/rematch`;
      const { game } = await site.ask(path, { body, token });
      if (game.hand_number) table.setAttribute("game-id", game.id);
    });
  });
  table.addEventListener("gin-leave", () => app.go("", { replace: true }));
  table.addEventListener("gin-player", (event) =>
    app.go(
      `player=${/** @type {CustomEvent} */ (event).detail}&in=${table.getAttribute("game-id")}`,
    ),
  );
  table.addEventListener("gin-error", (event) => {
    const { code, detail, params, fatal } = /** @type {CustomEvent} */ (event).detail;
    if (!fatal) return;
    event.stopPropagation(); // the site raises its own
    const isSeats = code === "invalid_token" && !site.isHostsUser && token !== site.token;
    site.showProblem(new Refusal({ code: isSeats ? "not_seated" : code, detail, params }));
    show(panel("", link("#", t("go_home"), "button.primary")));
  });
  show(table);
  return table;
}

/** @param {Translate} t @param {Game} game */
function waysOn(t, { id, you, hand_number, players, contest, tournament_id: tournament }) {
  if (!hand_number) return [link("#", t("go_home"), "button.primary")];
  const isSealed = contest && secondsUntil(contest.closes_at) > 0;
  return [
    tournament && link(`#tournament=${tournament}`, t("standings"), "button.primary"),
    isSealed
      ? h("small", {}, t("sealed", { time: t.time(contest.closes_at) }))
      : players.length === 2 && link(`#review=${id}`, t("review"), "button"),
    you && link("#", t("new_game"), "button"),
  ];
}

/** @param {Site} site @param {Game} game */
async function waitingRoom(site, game) {
  const [{ t }, { you, players }, go] = [site, game, site.wayOn()];
  const terms = termsOfGame(t, game, players.length);
  const own = you && players[you.seat];
  if (own && !own.joined) {
    const name = players.find(({ joined, bot }) => joined && !bot)?.name;
    const answers = answerButtons(site, game.id, game.rematch_of, () => go(""));
    return [
      h("h2", {}, t(game.rematch_of ? "notice.rematch_offered" : "notice.challenged", { name })),
      terms,
      site.player && h("div.row", {}, ...answers),
    ];
  }
  const open = players.filter(({ joined, player_id }) => own && !joined && !player_id);
  const links = game.rematch_of ? [] : open.map(({ seat }) => invitationTo(site, game, seat));
  return [
    own && game.rematch_of && h("h2", {}, t("rematch.waiting")),
    terms,
    ...(await Promise.all(links)).flat(),
  ];
}

/** A device that did not make the game asks for a code. Only the game's maker gets one.
 * @param {Site} site @param {Game} game @param {number} seat */
async function invitationTo(site, { id }, seat) {
  const [{ t }, token] = [site, tokenFor(site, id)];
  const kept = keptSeat(id).codes?.find((each) => each.seat === seat);
  const asking = () => site.ask(`games/${id}/seats/${seat}/invitation`, { method: "POST", token });
  /** @type {Partial<Reply["Credential"]>} */
  const { join_code, short_code: code } = kept ?? (await asking().catch(() => ({})));
  const place = join_code ? `game=${id}&join=${join_code}&seat=${seat}` : `code=${code}`;
  return [
    (join_code || code) && shareLink(site, t("send_link", { number: seat + 1 }), place),
    code && h("p.code", {}, t("or_code", { code })),
  ];
}
