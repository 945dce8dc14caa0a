// What staff can do about a player.
/** @import { Reply } from "../types" */
/** @import { Office } from "./office.js" */
import { choice, copyField, download } from "../page/parts.js";
import { action, needed, nothing, reasonField } from "./parts.js";

const DAY_MS = 86_400_000;

/** Each end is fixed when the dialog opens, so that a second Confirm asks for the same ban.
 * @param {number} now @returns {[string, string][]} */
const banEnds = (now) => [
  [new Date(now + DAY_MS).toISOString(), "A day"],
  [new Date(now + 7 * DAY_MS).toISOString(), "A week"],
  [new Date(now + 30 * DAY_MS).toISOString(), "30 days"],
  ["forever", "For ever"],
];

/** @param {Office} office @param {string} name @param {string} path */
export const liftBan = (office, name, path) =>
  action(office, "Lift the ban", {
    title: `Lift the ban on ${name}?`,
    meaning: "They can sign in and play again at once.",
    isHarmless: true,
    act: (body) => office.ask(`${path}/ban`, { method: "DELETE", body }).then(nothing),
  });

/** @param {Office} office @param {Reply["PlayerFile"]} player @param {Reply["StaffKey"]} key */
export function sanctions(office, { id, name, banned_until: ban, unranked }, key) {
  const path = `admin/players/${id}`;
  /** @param {string} method @param {string} [rest] @param {object} [more] */
  const send =
    (method, rest = "", more) =>
    (/** @type {object} */ values) =>
      office.ask(path + rest, { method, body: { ...values, ...more } }).then(nothing);
  return [
    action(office, "Rename", {
      title: `Rename ${name}?`,
      meaning: "The name reaches all their games. They are told, and cannot change it for 30 days.",
      fields: () => [needed("New name", "name", { maxlength: 40 }), reasonField()],
      act: send("PATCH"),
    }),
    ban
      ? liftBan(office, name, path)
      : action(office, "Ban", {
          title: `Ban ${name}?`,
          meaning: "They resign their games, and leave the boards, queues and tournaments.",
          fields: () => [
            choice("Length", "banned_until", banEnds(office.client.now())),
            reasonField(),
          ],
          act: send("PATCH"),
        }),
    action(office, unranked ? "Rank again" : "Unrank", {
      title: unranked ? `Rank ${name} again?` : `Unrank ${name}?`,
      meaning: "An unranked player can play, but is on no leaderboard.",
      act: send("PATCH", "", { unranked: !unranked }),
    }),
    key.is_apps_key &&
      !ban &&
      action(office, "Recovery code", {
        title: `Make a recovery code for ${name}?`,
        meaning: "Whoever has the code can sign in as this player, once. It ends any earlier code.",
        async act(body) {
          const { code } = await office.ask(`${path}/recovery-code`, { body });
          return copyField(office, `The code for ${name}`, code);
        },
      }),
    action(office, "Sign out everywhere", {
      title: `Sign ${name} out everywhere?`,
      meaning: "A guest then needs a recovery code.",
      act: send("DELETE", "/tokens"),
    }),
    action(office, "Export", {
      title: `Export the data of ${name}?`,
      meaning: "It downloads all that is kept about them, and goes into the audit log.",
      isHarmless: true,
      fields: () => [],
      act: async () => download(`${id}.json`, await office.ask(`${path}/export`)),
    }),
    action(office, "Erase", {
      title: `Erase ${name}?`,
      meaning: "Their name, ratings and history are deleted. This cannot be undone.",
      act: send("DELETE"),
    }),
  ];
}
