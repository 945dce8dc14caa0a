// A player's statistics and ratings, and what the visitor can do about that player.
/** @import { Reply, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { h } from "../common/dom.js";
import { eraseButton, exportButton } from "./account.js";
import { lineChart } from "./chart.js";
import { copyField, form, link, panel } from "./parts.js";
import { askingButton } from "./question.js";
import { relationControls } from "./relation.js";
import { nameField } from "./sharing.js";

/** @param {Site} site @param {Visit} visit */
export async function profileScreen(site, visit) {
  const [{ place, show, signal }, { t }, me] = [visit, site, site.requirePlayer()];
  const [id, gameId] = [place.get("player") || "me", place.get("in")];
  const isOwn = id === "me" || id === me.id;
  /** @type {Reply["Profile"]} */
  const player = await (isOwn
    ? site.readOwnProfile()
    : site.ask(`players/${encodeURIComponent(id)}`, { signal }));
  const stats = Object.entries(player.stats).map(([name, count]) =>
    h("div", {}, h("dt", {}, t(`stats.${name}`)), h("dd", {}, t.figure(count))),
  );
  const ratings = await Promise.all(
    Object.keys(player.ratings).map((pool) => ratingPanel(site, player, pool, signal)),
  );
  const controls = isOwn
    ? ownControls(site, player, () => profileScreen(site, visit))
    : [
        await relationControls(site, player, gameId),
        gameId && link(`#game=${encodeURIComponent(gameId)}`, t("back_to_game"), "button"),
      ];
  show(
    h(
      "div.columns",
      {},
      panel(
        player.name,
        player.automated && h("small", {}, t("automated")),
        h("dl.stats", {}, ...stats),
        ...controls,
      ),
      h(
        "div.stack",
        {},
        ...(ratings.length ? ratings : [panel(t("rating"), h("p.empty-list", {}, t("no_rating")))]),
      ),
    ),
  );
}

/** @param {Site} site @param {Reply["Profile"]} player @param {string} pool @param {AbortSignal} signal */
async function ratingPanel(site, { id, ratings, automated }, pool, signal) {
  /** @type {Reply["RatingHistory"]} */
  const { changes } = await site.ask(`players/${id}/ratings/${pool}`, {
    query: { limit: 200 },
    signal,
  });
  const [{ t }, { rating, games: n, provisional }] = [site, ratings[pool]];
  const history = changes.reverse();
  const values = [
    history.length ? history[0].rating - history[0].change : rating,
    ...history.map((each) => each.rating),
  ];
  const isMoved = Math.abs(values[values.length - 1] - rating) >= 1;
  const description = t("rating.chart", { from: t.figure(values[0]), to: t.figure(rating) });
  const board = link(
    `#leaderboard=${pool}${automated ? "&who=automated" : ""}`,
    t("menu.leaderboard"),
  );
  return panel(
    `${t.preset(pool)}: ${t.figure(rating)}`,
    h("p", {}, `${t("rated_games", { n })} ${provisional ? t("provisional") : ""} `, board),
    isMoved && h("p.about", {}, t("rating.moved", { from: t.figure(values[values.length - 1]) })),
    lineChart(
      description,
      [{ name: t("rating"), values: isMoved ? [...values, rating] : values }],
      t("stats.games"),
    ),
  );
}

/** @param {Site} site @param {Reply["Profile"]} player @param {() => Promise<void>} reopen */
function ownControls(site, player, reopen) {
  const { t } = site;
  if (site.isHostsUser) return [exportButton(site)];
  const save = async (/** @type {Record<string, string>} */ { name }) => {
    await site.rename(name.trim());
    await reopen();
    site.tell(t("saved"));
  };
  const makeCode = async () => {
    const { code } = await site.ask("players/me/recovery-code", { method: "POST" });
    return copyField(site, t("recovery.shown"), code);
  };
  const naming = form(
    site,
    save,
    h("div.share", {}, nameField(site, player.name), h("button", {}, t("save"))),
  );
  const until = player.renamed_until;
  return [
    until ? h("p.caution", {}, t("renamed", { name: player.name, time: t.time(until) })) : naming,
    player.guest && h("p.about", {}, t("guest_note")),
    h(
      "div.row",
      {},
      askingButton(site, "recovery", player, makeCode),
      exportButton(site),
      eraseButton(site),
    ),
  ];
}
