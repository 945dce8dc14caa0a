// The home screen: start a game, or go back to one.
/** @import { Reply, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { randomHex } from "../client/requests.js";
import { face } from "../common/cards.js";
import { duration } from "../common/clock.js";
import { button, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { recall, remember } from "../common/memory.js";
import { redraw } from "../common/redraw.js";
import { howToPlay } from "../table/help.js";
import { clockTerms, goalTerms } from "../table/words.js";
import { gameLists } from "./game-list.js";
import {
  botChoice,
  clockChoice,
  clockForStrangers,
  loadPresets,
  presetChoice,
  targetChoice,
  targetOf,
  termsOf,
} from "./options.js";
import { choice, field, form, link, panel, valuesOf } from "./parts.js";
import { keepSeat } from "./seats.js";
import { nameField } from "./sharing.js";

export const USUAL = { seats: "2", clock: "", bot: "medium" };
const TERMS = /** @type {const} */ (["preset", "seats", "target", "clock"]);
const REFRESH_SECONDS = 20;

/** @param {Site} site @param {Visit} visit */
export async function homeScreen(site, { show, signal }) {
  const games = gameLists(site, signal);
  const [presets] = await Promise.all([loadPresets(site), site.player && site.readOwnProfile()]);
  if (recall("news")) site.tell(recall("news"));
  remember("news", null);
  show(h("div.columns", {}, startPanel(site, presets), games.element));
  await site.keepFresh(games.refresh, REFRESH_SECONDS, signal);
}

/** @param {Site} site @param {Reply["Preset"][]} presets */
function startPanel(site, presets) {
  const { player, t } = site;
  const usualTerms = { ...USUAL, preset: presets[0].name, target: targetOf(presets[0]) };
  const chosen = { ...usualTerms, ...recall("options") };
  const seats = [...new Set(presets.flatMap((preset) => preset.seats))];
  const needsKey = site.refusal?.code === "guests_not_allowed" && site.app.isOn("asks-for-key");
  const isNew = player && !player.stats.games && !recall("lessons-finished");
  const [about, caution, rules, level] = [
    h("p.about"),
    h("p.caution"),
    h("div.stack.rules"),
    h("span"),
  ];
  const reset = button("reset", t("options.reset"), () => {
    for (const name of TERMS) element[name].value = usualTerms[name];
    shown = presets[0];
    element.dispatchEvent(new Event("change"));
  });
  /** @param {string} value @param {import("../common/icons.js").Icon} sign @param {Node | string} note */
  const way = (value, sign, note, style = "") =>
    h(
      "div.way",
      {},
      h(`button.${style}`, { value, "aria-describedby": value }, icon(sign), t(`start.${value}`)),
      h("small", { id: value }, note),
    );
  const fields = [
    nameField(site, player?.name ?? recall("name")),
    presetChoice(t, presets, chosen.preset),
    choice(
      t("players"),
      "seats",
      seats.map((n) => [n, String(n)]),
      chosen.seats,
    ),
    targetChoice(t, presets, chosen.target),
    clockChoice(t, chosen.clock, true),
    botChoice(t, chosen.bot),
  ];
  const element = form(
    site,
    async ({ key = "", name = "", ...options }, pressed) => {
      site.client.settings.apiKey = key.trim();
      remember("options", options);
      const go = site.wayOn();
      await site.rename(name.trim());
      await startGame(site, options, pressed, go);
    },
    h("div.fan", { "aria-hidden": "true" }, ...["TS", "JH", "QC", "KD", "AS"].map(face)),
    !player && h("p", {}, site.whyNoPlayer),
    needsKey &&
      field(t("api_key"), "key", {
        type: "password",
        autocomplete: "off",
        value: site.client.settings.apiKey,
      }),
    (player || needsKey) &&
      h(
        "div.ways",
        {},
        way("bot", "bot", level, "primary"),
        player?.may_play_rated && way("rated", "cup", t("start.rated.note")),
        way("match", "match", t("start.match.note")),
        way("invite", "invite", t("start.invite.note")),
      ),
    isNew && link("#lessons", t("new_here")),
    about,
    caution,
    reset,
    h("details", {}, h("summary", {}, t("options")), h("div.fields", {}, ...fields)),
    h("details.book", {}, h("summary", {}, t("rules.in_full")), rules),
  );
  let wanted = chosen.seats === "2" ? chosen.preset : usualTerms.preset;
  let shown = presets.find(({ name }) => name === chosen.preset) ?? presets[0];
  const targets = /** @type {HTMLSelectElement} */ (element.elements.namedItem("target"));
  /** Whatever is folded away is said here. @param {Event} [event] */
  const describe = (event) => {
    if (event?.target === element.preset || event?.target === element)
      wanted = element.preset.value;
    const preset = reconcile(element, presets, wanted, event?.target);
    // A target that the visitor has not chosen follows the rules.
    if (targets.value === targetOf(shown)) targets.value = targetOf(preset);
    shown = preset;
    const values = valuesOf(element);
    const [target, usual] = [Number(values.target), preset.options.target_score];
    const goal = goalTerms(t, { ...preset.options, target_score: target }, Number(values.seats));
    const clock =
      values.clock &&
      clockTerms(t, { turn_seconds: Number(values.clock), on_timeout: "auto_play" });
    const description = t.worded({ code: `preset.${preset.name}.about`, text: preset.description });
    const strangers = clockForStrangers(values.clock);
    about.textContent = `${t.preset(preset.name)}: ${description} ${goal} ${clock}`;
    level.textContent = t("bot_name", { level: t(`level.${values.bot}`) });
    const book = howToPlay(
      t,
      { ...preset.options, target_score: target },
      Number(values.seats),
      null,
    );
    redraw(rules, [h("h2", {}, t.preset(preset.name)), ...book.slice(0, -2)]); // the goal is said above, and the controls at the table
    caution.hidden = reset.hidden = TERMS.every((name) => values[name] === usualTerms[name]);
    caution.textContent = [
      t("options.own"),
      target === usual ? "" : t("options.rated", { target: usual }),
      strangers === values.clock
        ? ""
        : t("options.stranger", { time: duration(t, Number(strangers)) }),
    ].join(" ");
  };
  element.addEventListener("change", describe);
  describe();
  return panel("", element);
}

/** Keep the rules, the bot and the number of players compatible, whichever was changed.
 * @param {HTMLFormElement} fields @param {Reply["Preset"][]} presets
 * @param {string} wanted the rules that the visitor chose themselves @param {unknown} changed */
function reconcile(fields, presets, wanted, changed) {
  if (fields.bot.value === "master" && fields.seats.value !== "2") {
    if (changed === fields.bot) fields.seats.value = "2";
    else fields.bot.value = "expert";
  }
  const fits = (/** @type {Reply["Preset"]} */ { seats }) =>
    seats.includes(Number(fields.seats.value));
  let preset = presets.find(({ name }) => name === wanted) ?? presets[0];
  if (!fits(preset) && changed !== fields.preset) preset = presets.find(fits) ?? preset;
  if (!fits(preset)) fields.seats.value = preset.seats[0];
  fields.preset.value = preset.name;
  return preset;
}

/** @param {Site} site @param {Record<string, string>} options @param {string} way */
export async function startGame(site, options, way, go = site.wayOn()) {
  if (way === "match" || way === "rated") {
    return go(`match&${new URLSearchParams({ ...options, rated: way === "rated" ? "1" : "" })}`);
  }
  const seats = Number(options.seats);
  const others = Array.from({ length: seats - 1 }, (_, index) =>
    way === "bot"
      ? { bot: options.bot, name: seats > 2 ? `Bot ${index + 1}` : null }
      : { open: true, short_code: true },
  );
  const me = {
    entropy: randomHex(),
    ...(site.player ? { player_id: "me" } : { name: recall("name") }),
  };
  const terms = termsOf(options);
  // Whoever invites may have left the page by the time that a friend comes.
  const clock = terms.clock && { ...terms.clock, when_opened: way === "invite" };
  /** @type {Reply["Created"]} */
  const { game, credentials } = await site.ask("games", {
    body: { ...terms, clock, players: [me, ...others] },
  });
  const token = credentials.find(({ seat }) => seat === 0)?.token;
  keepSeat(site, game.id, { token, codes: credentials.filter((each) => each.join_code) });
  go(`game=${game.id}`);
}
