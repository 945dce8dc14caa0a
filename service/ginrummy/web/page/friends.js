// People and programs to play: friends, the automated players that are online, and blocks.
/** @import { Reply, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { Refusal } from "../client/requests.js";
import { h } from "../common/dom.js";
import { challenge } from "./challenge.js";
import {
  actionButton,
  field,
  form,
  link,
  listOr,
  pagedList,
  pagesOf,
  panel,
  playerLink,
  row,
} from "./parts.js";
import { askingButton } from "./question.js";
import { tidyCode } from "./sharing.js";

const REFRESH_SECONDS = 15;

/** @param {Site} site @param {Visit} visit */
export async function friendsScreen(site, { show, signal }) {
  const [{ t }, me] = [site, site.requirePlayer()];
  /** @param {string} method @param {string} path */
  const change = (method, path) => async () => {
    await site.ask(`players/me/${path}`, { method });
    await Promise.all([refresh(), site.needs.refresh()]);
  };
  /** @param {Parameters<typeof challenge>[1]} other */
  const challenger = (other) => actionButton(site, "challenge.short", () => challenge(site, other));

  /** @param {Reply["Friend"]} friend */
  function friendRow(friend) {
    const [{ state, online, game_id: game }, path] = [friend, `friends/${friend.player_id}`];
    const note = state !== "friend" ? state : game ? "playing" : online ? "online" : "offline";
    const [befriend, part] = [change("PUT", path), change("DELETE", path)];
    const controls = {
      received: () => [
        actionButton(site, "accept", befriend, "primary"),
        actionButton(site, "decline", part),
      ],
      sent: () => [actionButton(site, "friends.take_back", part)],
      friend: () => [
        game && link(`#game=${game}`, t("friend.watch"), "button"),
        challenger(friend),
        askingButton(site, "friends.remove", friend, part),
      ],
    };
    return row(playerLink(site, friend), t(`friend.${note}`), ...controls[state]());
  }
  /** @param {Reply["OnlineBot"]} bot */
  function botRow(bot) {
    const other = { ...bot, player_id: bot.id };
    return row(playerLink(site, other), null, challenger(other));
  }
  /** @param {Reply["Block"]} block */
  const blockRow = (block) =>
    row(
      playerLink(site, block),
      null,
      actionButton(site, "unblock", change("DELETE", `blocks/${block.player_id}`)),
    );

  const lists = [
    pagedList(site, pagesOf(site, "players/me/friends", "friends"), (rows) =>
      listOr(rows.map(friendRow), t("friends.empty")),
    ),
    pagedList(site, pagesOf(site, "bots", "players"), (rows) =>
      listOr(rows.map(botRow), t("bots.empty")),
    ),
    pagedList(
      site,
      pagesOf(site, "players/me/blocks", "blocks"),
      (rows) => rows.length > 0 && panel(t("blocked"), listOr(rows.map(blockRow), "")),
    ),
  ];
  const refresh = () => Promise.all(lists.map((each) => each.refresh()));
  /** @param {Record<string, string>} values */
  async function add({ code }) {
    await change("PUT", `friends/${tidyCode(code)}`)().catch((error) => {
      const key = { player_not_found: "wrong", invalid_request: "own" }[String(error.code)];
      throw key ? new Refusal({ code: "", detail: t(`friends.${key}_code_given`) }) : error;
    });
    if (adding.code.value === code) adding.reset(); // else the next one is being typed
  }
  const adding = form(
    site,
    add,
    h(
      "div.share",
      {},
      field(t("friends.field"), "code", { required: true, autocomplete: "off" }),
      h("button.primary", {}, t("friends.add")),
    ),
  );
  const [friends, bots, blocks] = lists.map(({ element }) => element);
  const code = h("p.code", {}, t("friends.own_code", { code: me.friend_code }));
  show(
    h(
      "div.columns",
      {},
      panel(t("menu.friends"), friends, code, adding),
      h("div.stack", {}, panel(t("bots"), h("p.about", {}, t("bots.about")), bots), blocks),
    ),
  );
  await site.keepFresh(refresh, REFRESH_SECONDS, signal);
}
