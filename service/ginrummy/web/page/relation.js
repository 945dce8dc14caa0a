// What the visitor can do about another player. Only what can work is offered.
/** @import { Reply } from "../types" */
/** @import { Site } from "./site.js" */
import { button, h } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { challenge } from "./challenge.js";
import { actionButton, choice, field } from "./parts.js";
import { askFirst, askingButton } from "./question.js";

const REASONS = ["name", "cheating", "stalling", "other"];

/** @param {Site} site @param {Reply["Profile"]} player @param {string | null} gameId where they were met */
export async function relationControls(site, player, gameId) {
  const [{ t, screenSignal: signal }, { id }] = [site, player];
  const element = h("div.stack", { tabindex: -1 });
  /** @param {string} method @param {string} list */
  const change = (method, list) => async () => {
    await site.ask(`players/me/${list}/${id}`, { method });
    await Promise.all([refresh(), site.needs.refresh()]);
  };
  const report = () =>
    askFirst(site, {
      title: t("report.question", player),
      fields: [
        choice(
          t("report.reason"),
          "reason",
          REASONS.map((each) => [each, t(`report.${each}`)]),
        ),
        field(t("report.text"), "text", { maxlength: 1000 }),
      ],
      yes: t("report.send"),
      isHarmless: true,
      async act(values) {
        await site.ask("reports", { body: { ...values, player_id: id, game_id: gameId } });
        return t("report.done");
      },
    });

  async function refresh() {
    /** @type {Reply["Relation"]} */
    const relation = await site.ask(`players/me/relations/${id}`, { signal });
    const { friendship, blocked, may_challenge, may_befriend } = relation;
    const state = blocked ? "blocked" : (friendship ?? (may_challenge ? null : "closed"));
    const play = () => challenge(site, { ...player, player_id: id });
    const befriending = friendship === "received" ? "friends.accept" : "friends.add";
    redraw(element, [
      h("p.outcome", { role: "status" }, state && t(`relation.${state}`)),
      h(
        "div.row",
        {},
        may_challenge && actionButton(site, "challenge", play, "primary"),
        may_befriend && actionButton(site, befriending, change("PUT", "friends")),
      ),
      h(
        "div.row",
        { "data-key": "safety" },
        button("report", t("report"), report),
        blocked
          ? actionButton(site, "unblock", change("DELETE", "blocks"))
          : askingButton(site, "block", player, change("PUT", "blocks")),
      ),
    ]);
  }
  await refresh();
  return element;
}
