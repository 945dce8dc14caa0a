// A leaderboard, and the choice of its rule book, players and season.
/** @import { Reply, Translate } from "../types" */
/** @import { Desk } from "./desk.js" */
import { grid, h } from "../common/dom.js";
import { loadPresets, presetChoice } from "./options.js";
import { choice, pagedList, playerLink, valuesOf } from "./parts.js";

const WHO = ["all", "settled", "automated"];

/** The service names the first one itself, in English. @param {Translate} t @param {Reply["Season"]} season */
const seasonName = (t, { id, name }) => (id === "1" ? t("season.first") : name);

/**
 * @param {Desk} desk @param {URLSearchParams} place
 * @param {(place: string) => void} go @param {string} [usualPool]
 */
export async function leaderboard(desk, place, go, usualPool) {
  const { t, screenSignal: signal } = desk;
  /** @type {[Reply["Preset"][], Reply["SeasonList"]]} */
  const [presets, { seasons }] = await Promise.all([
    loadPresets(desk),
    desk.ask("seasons", { signal }),
  ]);
  const begun = seasons.filter(({ status }) => status !== "upcoming");
  const season = begun.find(({ id }) => id === place.get("season")) ?? begun[0];
  const pools = [place.get("leaderboard"), usualPool];
  const pool = pools.find((name) => presets.some((each) => each.name === name)) ?? presets[0].name;
  const who = WHO.find((each) => each === place.get("who")) ?? "all";
  const kind = {
    season: season.id,
    provisional: who !== "settled",
    automated: who === "automated",
  };
  /** @param {object} query @returns {Promise<Reply["Leaderboard"]>} */
  const read = (query) =>
    desk.ask(`leaderboards/${pool}`, { query: { ...kind, ...query }, signal });

  const choices = h(
    "form.fields",
    {},
    presetChoice(t, presets, pool),
    choice(
      t("board.who"),
      "who",
      WHO.map((each) => [each, t(`board.${each}`)]),
      who,
    ),
    begun.length > 1 &&
      choice(
        t("season"),
        "season",
        begun.map((each) => [each.id, seasonName(t, each)]),
        season.id,
      ),
  );
  choices.addEventListener("change", () => {
    const { preset, ...more } = valuesOf(choices);
    go(String(new URLSearchParams({ leaderboard: preset, ...more })));
  });
  /** @param {string | null} around a player to start at */
  async function entries(around) {
    const list = pagedList(
      desk,
      async (cursor) => {
        const page = await read({ cursor, around: cursor ? null : around, limit: 25 });
        return [page.entries, page.next_cursor];
      },
      (rows) => table(desk, rows),
    );
    await list.refresh();
    return list.element;
  }
  const about = season.id !== "1" && h("p.about", {}, t("season.meaning", season));
  const here = `#${new URLSearchParams({ leaderboard: pool, who, season: season.id })}`;
  return { pool, here, choices, about, entries, read };
}

/** @param {Desk} desk @param {Reply["LeaderboardEntry"][]} rows */
function table(desk, rows) {
  const { t } = desk;
  if (!rows.length) return h("p.empty-list", {}, t("board.empty"));
  return grid(
    t("board.caption"),
    ["#", t("player"), t("rating"), t("stats.games")],
    rows.map((each) => [
      each.rank,
      playerLink(desk, each),
      t.figure(each.rating) + (each.provisional ? "?" : ""),
      each.games,
    ]),
  );
}
