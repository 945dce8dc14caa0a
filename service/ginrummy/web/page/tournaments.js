// The list of tournaments, and making one.
/** @import { Reply, Visit } from "../types" */
import { h } from "../common/dom.js";
import {
  botChoice,
  clockChoice,
  loadPresets,
  presetChoice,
  targetChoice,
  termsOf,
} from "./options.js";
import { choice, field, form, pagedList, panel, valuesOf } from "./parts.js";
import { summaryOf, titleOf } from "./tournament.js";
import { ask, keepFresh, requirePlayer } from "./visitor.js";
import { t } from "./words.js";

const FORMATS = ["swiss", "knockout", "same_deals"];
const CONTEST_MS = 24 * 3600 * 1000;

/** @param {Visit} visit */
export async function tournamentsScreen({ show, signal }) {
  requirePlayer();
  const list = pagedList(async (cursor) => {
    /** @type {Reply["TournamentList"]} */
    const page = await ask("tournaments", { query: { cursor, limit: 15 }, signal });
    return [page.tournaments, page.next_cursor];
  }, rows);
  await loadPresets();
  show(
    h(
      "div.columns",
      {},
      panel(t("menu.tournaments"), list.element),
      panel(t("make.title"), makingForm()),
    ),
  );
  await keepFresh(list.refresh, 15, signal);
}

/** @param {Reply["Tournament"][]} tournaments */
function rows(tournaments) {
  if (!tournaments.length) return h("p", {}, t("tournaments.empty"));
  const row = (/** @type {Reply["Tournament"]} */ each) => {
    const title = h(
      "a.name",
      { href: `#tournament=${each.id}`, "data-key": each.id },
      h("bdi", {}, titleOf(each)),
    );
    return h("li", {}, h("div", {}, title, h("small", {}, summaryOf(each))));
  };
  return h("ul.list", {}, ...tournaments.map(row));
}

function makingForm() {
  const [bot, target, clock, about] = [
    botChoice("expert"),
    targetChoice("100"),
    clockChoice("60", false),
    h("p.about"),
  ];
  const element = form(
    make,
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
      presetChoice("classic"),
      target,
      clock,
      bot,
    ),
    about,
    h("button.primary", {}, t("make.submit")),
  );
  const describe = () => {
    const { format } = valuesOf(element);
    bot.hidden = format !== "same_deals";
    target.hidden = clock.hidden = !bot.hidden;
    about.textContent = t(`format.${format}.about`);
  };
  element.addEventListener("change", describe);
  describe();
  return element;
}

/** @param {Record<string, string>} values */
async function make({ name, format, bot, ...values }) {
  const ends_at = new Date(Date.now() + CONTEST_MS).toISOString();
  const terms =
    format === "same_deals" ? { rules: { preset: values.preset }, bot, ends_at } : termsOf(values);
  location.hash = `tournament=${(await ask("tournaments", { body: { name, format, ...terms } })).id}`;
}
