// The home screen: start a game, or go back to one.
/** @import { Reply, Visit } from "../types" */
import { randomHex } from "../common/api.js";
import { face } from "../common/cards.js";
import { h } from "../common/dom.js";
import { recall, remember } from "../common/memory.js";
import { goalTerms } from "../table/words.js";
import { gameLists } from "./game-list.js";
import {
  botChoice,
  clockChoice,
  loadPresets,
  presetChoice,
  targetChoice,
  termsOf,
} from "./options.js";
import { choice, field, form, panel, valuesOf } from "./parts.js";
import { ask, keepFresh, keepSeat, rename, visitor } from "./visitor.js";
import { t } from "./words.js";

const USUAL = { preset: "classic", seats: "2", target: "100", clock: "", bot: "medium" };
const REFRESH_SECONDS = 20;

/** @param {Visit} visit */
export async function homeScreen({ show, signal }) {
  const games = gameLists(signal);
  show(h("div.columns", {}, startPanel(await loadPresets()), games.element));
  await keepFresh(games.refresh, REFRESH_SECONDS, signal);
}

/** @param {Reply["Preset"][]} presets */
function startPanel(presets) {
  const { player } = visitor;
  const chosen = { ...USUAL, ...recall("options") };
  const seats = [...new Set(presets.flatMap((preset) => preset.seats))];
  const about = h("p.about");
  const way = (/** @type {string} */ value, style = "") =>
    h(`button.${style}`, { value }, t(`start.${value}`));
  const element = form(
    start,
    h("div.fan", { "aria-hidden": "true" }, ...["TS", "JH", "QC", "KD", "AS"].map(face)),
    !player && h("p", {}, visitor.refusal),
    !player &&
      field(t("api_key"), "key", { type: "password", autocomplete: "off", value: visitor.apiKey }),
    h("div.ways", {}, way("bot", "primary"), player && way("rated"), way("match"), way("invite")),
    about,
    h(
      "details",
      {},
      h("summary", {}, t("options")),
      h(
        "div.fields",
        {},
        field(t("your_name"), "name", {
          maxlength: 40,
          autocomplete: "nickname",
          value: player?.name ?? recall("name"),
        }),
        presetChoice(chosen.preset),
        choice(
          t("players"),
          "seats",
          seats.map((n) => [n, String(n)]),
          chosen.seats,
        ),
        targetChoice(chosen.target),
        clockChoice(chosen.clock, true),
        botChoice(chosen.bot),
      ),
    ),
  );
  /** @param {Event} [event] */
  const describe = (event) => {
    const preset = reconcile(/** @type {HTMLFormElement} */ (element), presets, event?.target);
    const { target, seats } = valuesOf(element);
    const goal = goalTerms(t, { ...preset.options, target_score: Number(target) }, Number(seats));
    about.textContent = `${t(`preset.${preset.name}`)}: ${preset.description} ${goal}`;
  };
  element.addEventListener("change", describe);
  describe();
  return panel("", element);
}

/** Keep the rules, the bot and the number of players compatible, whichever was changed.
 * @param {HTMLFormElement} fields @param {Reply["Preset"][]} presets @param {unknown} changed */
function reconcile(fields, presets, changed) {
  if (fields.bot.value === "master" && fields.seats.value !== "2") {
    if (changed === fields.bot) fields.seats.value = "2";
    else fields.bot.value = "expert";
  }
  const fits = (/** @type {Reply["Preset"]} */ { seats }) =>
    seats.includes(Number(fields.seats.value));
  let preset = presets[fields.preset.selectedIndex];
  if (!fits(preset) && changed === fields.seats) preset = presets.find(fits) ?? preset;
  if (!fits(preset)) fields.seats.value = preset.seats[0];
  fields.preset.value = preset.name;
  return preset;
}

/** @param {Record<string, string>} values @param {string} way */
async function start({ key = "", name, ...options }, way) {
  visitor.apiKey = key.trim();
  remember("options", options);
  await rename(name.trim());
  if (way === "match" || way === "rated") {
    location.hash = `match&${new URLSearchParams({ ...options, rated: way === "rated" ? "1" : "" })}`;
    return;
  }
  const seats = Number(options.seats);
  const botName = (/** @type {number} */ number) =>
    seats > 2 ? `Bot ${number}` : t("bot_name", { level: t(`level.${options.bot}`) });
  const others = Array.from({ length: seats - 1 }, (_, index) =>
    way === "bot" ? { bot: options.bot, name: botName(index + 1) } : { open: true },
  );
  const me = { name: name.trim(), entropy: randomHex(), player_id: visitor.player && "me" };
  /** @type {Reply["Created"]} */
  const { game, credentials } = await ask("games", {
    body: { ...termsOf(options), players: [me, ...others] },
  });
  const token = credentials.find(({ seat }) => seat === 0)?.token;
  keepSeat(game.id, { token, codes: credentials.filter((each) => each.join_code) });
  location.hash = `game=${game.id}`;
}
