// Tournaments in lists.
/** @import { Reply, Translate } from "../types" */
/** @import { Desk } from "./desk.js" */
import { h } from "../common/dom.js";
import { dotted, pagesOf, row } from "./parts.js";

/** @typedef {Reply["Tournament"]} Tournament */

/** @param {Translate} t @param {Tournament} tournament */
export const titleOf = (t, { date, name }) => (date ? t("daily.of", { date: t.day(date) }) : name);

/** @param {Translate} t @param {Tournament} tournament */
export function tournamentRow(t, tournament) {
  const attributes = { href: `#tournament=${tournament.id}`, "data-key": tournament.id };
  return row(
    h("a.name", attributes, h("bdi", {}, titleOf(t, tournament))),
    summaryOf(t, tournament),
  );
}

/** @param {Translate} t @param {Tournament} tournament */
export function summaryOf(t, { format, status, round, entrants: n }) {
  const stage =
    status === "running" && format !== "same_deals" ? t("round", { round }) : t(`status.${status}`);
  return dotted([t(`format.${format}`), stage, t("entrants", { n })]);
}

/** Those that the player made or entered, and that are not over. Daily deals are left out.
 * @param {Desk} desk @returns {Promise<Tournament[]>} */
export async function ownTournaments(desk) {
  const found = ["running", "open"].map(async (status) => {
    const read = pagesOf(desk, "tournaments", "tournaments", { mine: true, status, limit: 200 });
    let [rows, cursor] = await read(null);
    for (let more; cursor; rows = [...rows, ...more]) [more, cursor] = await read(cursor);
    return rows;
  });
  return (await Promise.all(found)).flat().filter(({ daily }) => !daily);
}
