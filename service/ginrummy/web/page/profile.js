// A player's statistics and ratings, and what the visitor can do about that player.
/** @import { Reply, Visit } from "../types" */
import { randomHex } from "../common/api.js";
import { h } from "../common/dom.js";
import { remember } from "../common/memory.js";
import { lineChart } from "./chart.js";
import { actionButton, field, form, link, panel } from "./parts.js";
import { ask, rename, requirePlayer, startAgain } from "./visitor.js";
import { figure, t } from "./words.js";

const CHALLENGE_SECONDS = 86400;

/** @param {Visit} visit */
export async function profileScreen(visit) {
  const { place, show, signal } = visit;
  const me = requirePlayer();
  /** @type {Reply["Profile"]} */
  const player = await ask(`players/${encodeURIComponent(place.get("player") || "me")}`, {
    signal,
  });
  const stats = Object.entries(player.stats).map(([name, count]) =>
    h("div", {}, h("dt", {}, t(`stats.${name}`)), h("dd", {}, figure(count))),
  );
  const ratings = await Promise.all(
    Object.keys(player.ratings).map((pool) => ratingPanel(player, pool, signal)),
  );
  const controls =
    player.id === me.id
      ? ownControls(player, visit)
      : [actionButton("challenge", () => challenge(player), "primary")];
  show(
    h(
      "div.columns",
      {},
      panel(player.name, h("dl.stats", {}, ...stats), ...controls),
      h(
        "div.stack",
        {},
        ...(ratings.length ? ratings : [panel(t("rating"), h("p", {}, t("no_rating")))]),
      ),
    ),
  );
}

/** @param {Reply["Profile"]} player @param {string} pool @param {AbortSignal} signal */
async function ratingPanel({ id, ratings }, pool, signal) {
  /** @type {Reply["RatingHistory"]} */
  const { changes } = await ask(`players/${id}/ratings/${pool}`, { query: { limit: 200 }, signal });
  const { rating, games: n, provisional } = ratings[pool];
  const history = changes.reverse();
  const values = [
    history.length ? history[0].rating - history[0].change : rating,
    ...history.map((each) => each.rating),
  ];
  const description = t("rating.chart", { from: figure(values[0]), to: figure(rating) });
  return panel(
    `${t(`preset.${pool}`)}: ${figure(rating)}`,
    h(
      "p",
      {},
      `${t("rated_games", { n })} ${provisional ? t("provisional") : ""} `,
      link(`#leaderboard=${pool}`, t("menu.leaderboard")),
    ),
    lineChart(description, [{ name: t("rating"), values }], t("stats.games")),
  );
}

/** @param {Reply["Profile"]} player @param {Visit} visit */
function ownControls(player, visit) {
  const save = async (/** @type {Record<string, string>} */ { name }) => {
    await rename(name.trim());
    await profileScreen(visit);
  };
  const erase = async () => {
    await ask("players/me", { method: "DELETE" });
    remember("name", null);
    startAgain();
  };
  const name = field(t("your_name"), "name", { value: player.name, maxlength: 40, required: true });
  return [
    form(save, h("div.share", {}, name, h("button", { "data-key": "save" }, t("save")))),
    h("p.about", {}, t("guest_note")),
    h(
      "details",
      {},
      h("summary", {}, t("erase.open")),
      h("p", {}, t("erase.meaning")),
      actionButton("erase", erase, "danger"),
    ),
  ];
}

/** @param {Reply["Profile"]} player */
async function challenge({ id }) {
  const players = [{ player_id: "me", entropy: randomHex() }, { player_id: id }];
  const body = { players, clock: { turn_seconds: 86400 }, join_seconds: CHALLENGE_SECONDS };
  location.hash = `game=${(await ask("games", { body })).game.id}`;
}
