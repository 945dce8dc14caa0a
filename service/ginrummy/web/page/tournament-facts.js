// What a tournament is, how far it has got, and where the visitor stands in it.
/** @import { Reply, Translate } from "../types" */
import { countdown } from "../common/clock.js";
import { h } from "../common/dom.js";
import { clockTerms, goalTerms } from "../table/words.js";
import { summaryOf } from "./tournament-row.js";

/** @param {Translate} t @param {Reply["Tournament"]} tournament */
export function description(t, tournament) {
  const { format, status, rules, clock, hands, bot, starts_at, ends_at, note, you } = tournament;
  const isOver = status === "finished" || status === "cancelled";
  const terms =
    format === "same_deals"
      ? t("contest.terms", { n: hands ?? 0, level: t(`level.${bot}`) })
      : `${t(`format.${format}.about`)} ${goalTerms(t, rules, 2)} ${clockTerms(t, clock)}`;
  const own =
    you &&
    (status === "cancelled"
      ? "cancelled"
      : you.withdrawn
        ? "withdrawn"
        : you.paused
          ? "paused"
          : status === "open"
            ? "entered"
            : you.out
              ? "out"
              : "rank");
  return [
    h("p", {}, h("strong", {}, summaryOf(t, tournament))),
    h("p.about", {}, `${t.preset(rules.preset)}. ${terms}`),
    tournament.automated && h("p.caution", {}, t("for_programs")),
    status === "open" &&
      h(
        "p",
        {},
        starts_at
          ? t("starts_at", { time: t.time(starts_at) })
          : t(you ? "starts_by_maker" : "starts_by_maker.short"),
      ),
    !isOver && ends_at && h("p", {}, `${t("closes_in")} `, countdown(ends_at)),
    note && h("p.caution", {}, t.worded(note)),
    you &&
      you.points !== null &&
      h(
        "p",
        { role: "status" },
        t(`entry.${tournament.winner_ids.includes(you.player_id) ? "won" : own}`, {
          rank: you.rank,
        }),
      ),
  ];
}
