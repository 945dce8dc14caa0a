// The audit log, and what to do about a leaked key.
/** @import { Reply, Visit } from "../types" */
/** @import { Office } from "./office.js" */
import { h } from "../common/dom.js";
import { choice, dotted, field, form, link, pagedList, panel } from "../page/parts.js";
import { action, entriesOr, entry, needed, nothing, reasonField } from "./parts.js";

const REFRESH_SECONDS = 30;

/** Each action's words, and the kind of thing that it is done to. @type {Record<string, [string, string]>} */
const ACTIONS = {
  ban: ["Banned", "player"],
  lift_ban: ["Lifted the ban on", "player"],
  rename: ["Renamed", "player"],
  unrank: ["Unranked", "player"],
  rank: ["Ranked again", "player"],
  sign_out: ["Signed out", "player"],
  recovery_code: ["Made a recovery code for", "player"],
  export: ["Exported", "player"],
  erase: ["Erased", "player"],
  void: ["Voided", "game"],
  close_report: ["Closed a report", ""],
  make_tournament: ["Made the tournament", "tournament"],
  start_tournament: ["Started the tournament", "tournament"],
  cancel_tournament: ["Called off the tournament", "tournament"],
  start_season: ["Started season", "season"],
  cancel_season: ["Called off season", "season"],
  revoke_tokens: ["Revoked tokens", ""],
};
/** @type {Record<string, string>} */
const NAMELESS = { player: "an erased player", game: "a game", tournament: "that has expired" };

/** @param {Office} office @param {Visit} visit */
export async function auditScreen(office, { place, show, signal }) {
  const filter = { action: place.get("action") || null, subject: place.get("subject") || null };
  const list = pagedList(
    office,
    async (cursor) => {
      /** @type {Reply["AuditLog"]} */
      const page = await office.ask("admin/audit", { query: { ...filter, cursor }, signal });
      return [page.entries.map((each) => row(office, each, page.names)), page.next_cursor];
    },
    (rows) => entriesOr(rows, "Nothing of this kind is in the log."),
  );
  const kinds = Object.entries(ACTIONS).map(
    ([name, [words]]) => /** @type {[string, string]} */ ([name, words]),
  );
  const filtering = form(
    office,
    async ({ action, subject }) =>
      (location.hash = `audit&${new URLSearchParams({ action, subject: subject.trim().toLowerCase() })}`),
    h(
      "div.fields",
      {},
      choice("Action", "action", [["", "Any"], ...kinds], filter.action ?? ""),
      field("Player's or game's id", "subject", { value: filter.subject, maxlength: 64 }),
    ),
    h("button", {}, "Filter"),
  );
  const revoke = action(office, "Revoke tokens", {
    title: "Revoke the tokens that the app's keys were given?",
    meaning:
      "Replace the key first. Every such token since this time stops working, the honest ones too.",
    fields: () => [
      needed("Since (your local time)", "since", { type: "datetime-local" }),
      reasonField(),
    ],
    act: ({ since, reason }) =>
      office
        .ask("admin/sign-out", { body: { since: new Date(since).toISOString(), reason } })
        .then(nothing),
  });
  const panels = [
    panel("Audit log", filtering, list.element),
    panel("A leaked key", h("div", {}, revoke)),
  ];
  await office.keepFresh(list.refresh, REFRESH_SECONDS, signal, () => show(...panels));
}

/** @param {Office} office @param {Reply["AuditEntry"]} done @param {Record<string, string>} names */
function row({ t }, { at, by, action, subject, reason, details }, names) {
  const [words, kind] = ACTIONS[action] ?? [action, ""];
  const { player_id: reported, ...times } = details;
  const what =
    kind in NAMELESS
      ? link(`#${kind}=${subject}`, names[subject] ?? NAMELESS[kind])
      : kind && subject;
  const about = Object.entries(times).map(([name, time]) =>
    time === "forever" ? "for ever" : `${name} ${t.time(time)}`,
  );
  return entry(
    `${at} ${action} ${subject}`,
    h(
      "p",
      {},
      h("strong", {}, words),
      " ",
      what,
      reported && link(`#player=${reported}`, "about this player"),
    ),
    reason && h("blockquote", {}, h("bdi", {}, reason)),
    h("small", {}, dotted([t.time(at), `by ${by}`, ...about, kind in NAMELESS && subject])),
  );
}
