// One tournament, or the daily deal: entering it, following it, and being led to the next game.
/** @import { Reply, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { h } from "../common/dom.js";
import { lastHandSeen } from "../common/memory.js";
import { redraw } from "../common/redraw.js";
import { actionButton, form, link, panel } from "./parts.js";
import { askingButton } from "./question.js";
import { nameField, shareLink } from "./sharing.js";
import { gamesOf, standingsOf } from "./standings.js";
import { description } from "./tournament-facts.js";
import { titleOf } from "./tournament-row.js";

/** @typedef {Reply["Tournament"]} Tournament */

const REFRESH_SECONDS = 3;

const DAY_MS = 86_400_000;

/** @param {Site} site @param {Visit} visit */
export async function tournamentScreen(site, { place, show, signal }) {
  site.requirePlayer();
  const [{ t, app }, asked] = [
    site,
    `tournaments/${encodeURIComponent(place.get("tournament") || "-")}`,
  ];
  /** @type {Tournament} */
  let tournament = await site.ask(asked, { signal });
  const { id, date } = tournament;
  const path = `tournaments/${id}`;
  const [head, controls] = [h("div.stack"), h("div.row", { tabindex: -1 })];
  const [standings, games] = [standingsOf, gamesOf].map((list) =>
    list(site, path, () => tournament),
  );

  let [isJustRead, finishedId, readings] = [true, "", 0];
  async function refresh() {
    const reading = ++readings;
    const latest = isJustRead ? tournament : await site.ask(asked, { signal });
    if (reading !== readings) return;
    tournament = latest;
    if (tournament.id !== id) return app.go(app.place, { replace: true }); // midnight has passed
    isJustRead = false;
    const gameId = tournament.you?.game_id;
    // As the public, since reading one's cards counts as having come to play. It may have expired.
    const game =
      gameId &&
      gameId !== finishedId &&
      (await site
        .ask(`games/${gameId}`, {
          signal,
          token: tournament.format === "same_deals" ? site.token : null,
        })
        .catch(() => null));
    if (signal.aborted) return;
    if (game?.status === "finished") finishedId = game.id;
    const isPlaying = game?.status === "playing";
    // A game that was never opened here is new, and its clock is running.
    if (isPlaying && tournament.format !== "same_deals" && !wasOpened(game.id))
      return app.go(`game=${gameId}`);
    redraw(head, description(t, tournament));
    redraw(controls, [
      isPlaying && link(`#game=${gameId}`, t("play_your_game"), "button.primary"),
      ...buttons(site, tournament, path, refresh),
    ]);
    await Promise.all([standings.refresh(), games.refresh()]);
  }
  const share = shareLink(site, t("share_link"), `tournament=${date ? `daily-${date}` : id}`);
  const about = panel(
    titleOf(t, tournament),
    head,
    controls,
    share,
    date && (await otherDays(site, date, tournament.status)),
  );
  show(h("div.columns", {}, about, panel(t("standings"), standings.element)), games.element);
  await site.keepFresh(refresh, REFRESH_SECONDS, signal);
}

/** A day has a deal only if someone asked for it. @param {Site} site @param {string} date @param {string} status */
async function otherDays(site, date, status) {
  const before = `daily-${new Date(Date.parse(date) - DAY_MS).toISOString().slice(0, 10)}`;
  const isThere = await site.ask(`tournaments/${before}`).catch(() => null);
  return h(
    "div.links",
    {},
    isThere && link(`#tournament=${before}`, site.t("daily.before")),
    status !== "running" && link("#tournament=daily", site.t("daily.today")),
  );
}

/** @param {string} gameId */
const wasOpened = (gameId) => [0, 1].some((seat) => lastHandSeen(gameId, seat) !== null);

/** @param {Site} site @param {Tournament} tournament @param {string} path @param {() => Promise<void>} refresh */
function buttons(site, tournament, path, refresh) {
  const [{ t, player }, go] = [site, site.wayOn()];
  const { format, status, you, is_maker, entrants } = tournament;
  /** @param {string} method @param {string} rest */
  const send = (method, rest) => async () => {
    const reply = await site.ask(path + rest, { method });
    if (reply?.game) go(`game=${reply.game.id}`);
    else await refresh();
  };
  const isContest = format === "same_deals";
  const isOn = status === "open" || status === "running";
  const isOpen = !you && !tournament.automated && status === (isContest ? "running" : "open");
  const obstacle =
    (entrants >= tournament.max_players && "entry.full") ||
    (tournament.signed_in_only && player?.guest && "entry.signed_in_only") ||
    (tournament.rated && !player?.may_play_rated && "entry.signed_in_only");
  const mayWithdraw = you && isOn && !isContest && !you.out && !you.withdrawn;
  const mayStart = is_maker && status === "open" && (isContest || entrants >= 2);
  const enter = async (/** @type {Record<string, string>} */ { name = "" }) => {
    await site.rename(name.trim());
    await send("POST", "/entries")();
  };
  const submit = h("button.primary", {}, t(isContest ? "play" : "enter"));
  const name = nameField(site);
  const [names, withdraw] = [
    { name: titleOf(t, tournament), n: entrants },
    send("DELETE", "/entries/me"),
  ];
  return [
    isOpen && obstacle && h("p.caution", {}, t(obstacle)),
    isOpen && !obstacle && form(site, enter, name ? h("div.share", {}, name, submit) : submit),
    you?.paused &&
      !you.withdrawn &&
      status === "running" &&
      actionButton(site, "come_back", send("POST", "/entries"), "primary"),
    is_maker && status === "open" && !mayStart && h("p.about", {}, t("start_needs_two")),
    mayStart &&
      askingButton(
        site,
        you || isContest ? "start_now" : "start_without_me",
        names,
        send("POST", "/start"),
        you ? "primary" : "",
      ),
    mayWithdraw &&
      (status === "open"
        ? actionButton(site, "withdraw", withdraw)
        : askingButton(site, "withdraw", names, withdraw)),
    is_maker && isOn && askingButton(site, "cancel", names, send("DELETE", "")),
  ];
}
