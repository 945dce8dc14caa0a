// The list of tournaments, and making one.
/** @import { Reply, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { h } from "../common/dom.js";
import {
  botChoice,
  clockChoice,
  loadPresets,
  presetChoice,
  targetChoice,
  targetOf,
  termsOf,
} from "./options.js";
import { choice, field, form, listOr, pagedList, panel, valuesOf } from "./parts.js";
import { ownTournaments, tournamentRow } from "./tournament-row.js";

const FORMATS = ["swiss", "knockout", "same_deals"];
const CONTEST_MS = 24 * 3600 * 1000;

/** @param {Site} site @param {Visit} visit */
export async function tournamentsScreen(site, { show, signal }) {
  const { t } = site;
  site.requirePlayer();
  /** @param {string | null} cursor @returns {Promise<Reply["TournamentList"]>} */
  const read = (cursor) => site.ask("tournaments", { query: { cursor, limit: 15 }, signal });
  const list = pagedList(
    site,
    async (cursor) => {
      // The player's own come first, and may be unlisted.
      const [own, page] = await Promise.all([cursor ? [] : ownTournaments(site), read(cursor)]);
      return [[...own, ...page.tournaments], page.next_cursor];
    },
    (rows) => {
      const distinct = new Map(rows.map((each) => [each.id, tournamentRow(t, each)]));
      return listOr([...distinct.values()], t("tournaments.empty"));
    },
  );
  const [{ may_make }, presets] = await Promise.all([read(null), loadPresets(site)]);
  const listed = panel(t("menu.tournaments"), list.element);
  const making = may_make && panel(t("make.title"), makingForm(site, presets));
  show(making ? h("div.columns", {}, listed, making) : listed);
  await site.keepFresh(list.refresh, 15, signal);
}

/** @param {Site} site @param {Reply["Preset"][]} presets */
function makingForm(site, presets) {
  const { t } = site;
  const [rules, bot, target, clock, about] = [
    presetChoice(t, presets, presets[0].name),
    botChoice(t, "expert"),
    targetChoice(t, presets, targetOf(presets[0])),
    clockChoice(t, "60", false),
    h("p.about"),
  ];
  /** It is set at the first press, so that a second one asks for the same tournament. */
  let now = 0;
  const element = form(
    site,
    (values) => make(site, values, (now ||= site.client.now())),
    h(
      "div.fields",
      {},
      field(t("make.name"), "name", { required: true, maxlength: 80 }),
      choice(
        t("make.format"),
        "format",
        FORMATS.map((each) => [each, t(`format.${each}`)]),
        "swiss",
      ),
      rules,
      target,
      clock,
      bot,
    ),
    about,
    h("p.about", {}, t("make.unlisted")),
    h("button.primary", {}, t("make.submit")),
  );
  const describe = () => {
    const { format } = valuesOf(element);
    bot.hidden = format !== "same_deals";
    target.hidden = clock.hidden = !bot.hidden;
    about.textContent = t(`format.${format}.about`);
  };
  rules.addEventListener("change", () => {
    const preset = presets.find(({ name }) => name === valuesOf(element).preset) ?? presets[0];
    for (const select of target.querySelectorAll("select")) select.value = targetOf(preset);
  });
  element.addEventListener("change", describe);
  describe();
  return element;
}

/** @param {Site} site @param {Record<string, string>} values @param {number} now */
async function make(site, { name, format, bot, ...values }, now) {
  const [go, ends_at] = [site.wayOn(), new Date(now + CONTEST_MS).toISOString()];
  const terms =
    format === "same_deals" ? { rules: { preset: values.preset }, bot, ends_at } : termsOf(values);
  const { id } = await site.ask("tournaments", { body: { name, format, ...terms } });
  go(`tournament=${id}`);
}
