// The visitor's games, challenges, rematch offers and tournaments.
/** @import { Game, Reply } from "../types" */
/** @import { Site } from "./site.js" */
import { randomHex, Refusal } from "../client/requests.js";
import { h } from "../common/dom.js";
import { recall, rememberForGame } from "../common/memory.js";
import { redraw } from "../common/redraw.js";
import { giveUpSeat } from "../table/leaving.js";
import { seatName } from "../table/words.js";
import { isOffer } from "./needs.js";
import { actionButton, dotted, link, pagedList, pagesOf, panel, row } from "./parts.js";
import { keptSeat } from "./seats.js";
import { ownTournaments, tournamentRow } from "./tournament-row.js";

/** @typedef {Omit<Reply["ListedGame"], "updated_at"> & {updated_at?: string}} Listed */

const MOST_SEATS_READ = 30;

/** @param {Site} site @param {AbortSignal} signal */
export function gameLists(site, signal) {
  const [{ t, needs }, open, events] = [site, h("div.stack", { tabindex: -1 }), h("div.stack")];
  /** @type {Listed[]} */
  let byToken = [];
  /** @param {string} title @param {Node[]} rows */
  const list = (title, rows) => rows.length > 0 && panel(t(title), h("ul.list", {}, ...rows));
  const rows = (/** @type {Listed[]} */ games) => games.map((game) => gameRow(site, game));
  const query = { status: "finished", dealt: true, practice: false, limit: 12 };
  const finished = pagedList(site, pagesOf(site, "players/me/games", "games", query), (games) =>
    list("list.finished", rows(games)),
  );

  function draw() {
    const others = byToken.filter(({ id }) => !needs.games.some((game) => game.id === id));
    const games = [...needs.games, ...others].sort((a, b) => +b.your_turn - +a.your_turn);
    redraw(open, [
      list("list.offers", rows(games.filter(isOffer))),
      list("list.open", rows(games.filter((game) => !isOffer(game)))) ||
        panel(t("list.open"), h("p.empty-list", {}, t("list.empty"))),
    ]);
  }
  async function drawTournaments() {
    const going = await ownTournaments(site);
    redraw(events, [
      list(
        "list.tournaments",
        going.map((each) => tournamentRow(t, each)),
      ),
    ]);
  }
  async function refresh() {
    if (!site.isHostsUser) byToken = await gamesOfKeptTokens(site, signal);
    if (site.player) await Promise.all([needs.refresh(), finished.refresh(), drawTournaments()]);
    else draw();
  }
  needs.addEventListener("change", draw, { signal });
  return { element: h("div.stack", {}, open, events, finished.element), refresh };
}

/** Games that no player is tied to. @param {Site} site @param {AbortSignal} signal */
async function gamesOfKeptTokens(site, signal) {
  const kept = Object.keys(recall("seats") ?? {})
    .filter((id) => keptSeat(id).token)
    .reverse();
  /** @type {Listed[]} */
  const games = [];
  for (const id of kept.slice(0, MOST_SEATS_READ)) {
    try {
      /** @type {Game} */
      const game = await site.ask(`games/${id}`, { token: keptSeat(id).token, signal });
      const seat = game.you?.seat ?? 0;
      if (game.status !== "finished")
        games.push({
          ...game,
          seat,
          your_turn: game.legal_moves.length > 0,
          practice: false,
          preset: game.rules.preset,
          totals: game.players.map(({ score }) => score),
          tournament_name: null,
          out: game.players[seat].status !== "active",
          expired: false,
        });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      rememberForGame("seats", id, null);
    }
  }
  return games;
}

/** @param {Site} site @param {Listed} game */
function gameRow(site, game) {
  const [{ t }, others] = [site, game.players.filter(({ seat }) => seat !== game.seat)];
  const names = others.map((each) => seatName(t, each)).join(", ");
  const href = !game.expired && `#game=${game.id}`;
  const title = h("a.name", { href, "data-key": game.id }, h("bdi", {}, names));
  const { totals } = game;
  const facts = [
    game.preset && t.preset(game.preset),
    game.hand_number && totals && [game, ...others].map(({ seat }) => totals[seat]).join("–"),
    game.voided ? t("list.voided") : game.rated && t("rated"),
    game.tournament_id && (game.tournament_name ?? t("in_tournament")),
    game.updated_at && t.time(game.updated_at),
  ];
  const note = h(
    "div",
    {},
    h(`small.${game.your_turn ? "urgent" : ""}`, {}, t(`state.${stateOf(game)}`)),
    h("p.about", {}, dotted(facts)),
  );
  // A contest's review is sealed until its close, and only the game's own screen knows that time.
  const isContest = game.tournament_id && others.some(({ bot }) => bot);
  const canReview =
    game.status === "finished" && others.length === 1 && !game.expired && !isContest;
  return row(
    title,
    note,
    ...(isOffer(game)
      ? answerButtons(site, game.id, game.rematch_of, () => site.needs.refresh())
      : []),
    canReview && link(`#review=${game.id}`, t("review"), "button"),
  );
}

/** @param {Listed} game */
function stateOf(game) {
  if (isOffer(game)) return game.rematch_of ? "rematch" : "challenge";
  if (game.status === "waiting") return "waiting";
  if (game.status === "playing")
    return game.out ? "out" : game.your_turn ? "your_turn" : "their_turn";
  return game.winner === null ? "no_winner" : game.winner === game.seat ? "won" : "lost";
}

/** @param {Site} site @param {string} gameId @param {string | null} rematchOf @param {() => unknown} afterwards */
export function answerButtons(site, gameId, rematchOf, afterwards) {
  const accept = async () => {
    const go = site.wayOn();
    // The offer may have been withdrawn, and asking for a rematch would then make a new one.
    if ((await site.ask(`games/${gameId}`)).status === "waiting") {
      const path = rematchOf ? `games/${rematchOf}/rematch` : `games/${gameId}/join`;
      await site.ask(path, { body: { entropy: randomHex() } });
    }
    if (site.app.place !== `game=${gameId}`) go(`game=${gameId}`);
  };
  const decline = async () => {
    await giveUpSeat(site.client, await site.ask(`games/${gameId}`));
    await afterwards();
  };
  return [actionButton(site, "accept", accept, "primary"), actionButton(site, "decline", decline)];
}
