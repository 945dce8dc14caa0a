// The lessons: their list, and teaching one at the table.
/** @import { Game, Reply, Visit } from "../types" */
/** @import { Site } from "./site.js" */
import { Refusal } from "../client/requests.js";
import { withSuitSigns } from "../common/cards.js";
import { h, pause } from "../common/dom.js";
import { recall, remember } from "../common/memory.js";
import { redraw } from "../common/redraw.js";
import { tableFor } from "./game.js";
import { endWithScreen, guidedTable } from "./guided.js";
import { startGame, USUAL } from "./home.js";
import { actionButton, link, panel, row } from "./parts.js";

const COACH_MS = 900;

/** In the host's words, if it has them. @param {Site} site @returns {Promise<Reply["Lesson"][]>} */
async function loadLessons(site) {
  /** @type {Reply["LessonList"]} */
  const { lessons } = await site.ask("lessons");
  return lessons.map((lesson) => {
    /** @param {string | number} part @param {string} text */
    const own = (part, text) =>
      withSuitSigns(site.t.worded({ code: `lesson.${lesson.id}.${part}`, text }));
    const steps = lesson.steps.map((step, index) => ({ ...step, text: own(index + 1, step.text) }));
    return {
      ...lesson,
      steps,
      title: own("title", lesson.title),
      ending: own("ending", lesson.ending),
    };
  });
}

/** @returns {string[]} */
const lessonsDone = () => recall("lessons-done") ?? [];

/** @param {Site} site @param {Visit} visit */
export async function lessonsScreen(site, { show }) {
  const [{ t }, lessons, done] = [site, await loadLessons(site), lessonsDone()];
  const next = lessons.find(({ id }) => !done.includes(id)) ?? lessons[0];
  const rows = lessons.map(({ id, title }) =>
    row(link(`#lesson=${id}`, title, "title"), done.includes(id) && t("lesson.done")),
  );
  const start = h(
    "a.button.primary",
    { href: `#lesson=${next.id}` },
    t(done.length ? "continue" : "lesson.start"),
  );
  show(panel(t("lessons"), start, h("ol.list", {}, ...rows)));
}

/** @param {Site} site @param {Visit} visit */
export async function lessonScreen(site, { place, show, signal }) {
  site.requirePlayer();
  const [{ t }, lessons] = [site, await loadLessons(site)];
  const index = lessons.findIndex(({ id }) => id === place.get("lesson"));
  if (index < 0) throw new Refusal({ code: "game_not_found" });
  const { id, title, steps, ending, game: body } = lessons[index];
  /** @type {Reply["Created"]} */
  const { game: dealt, credentials } = await site.ask("games", { body });
  const [path, token] = [`games/${dealt.id}/moves`, credentials[1].token];
  endWithScreen(site, signal, dealt.id, token);

  const table = tableFor(site, dealt.id, site.token);
  const heading = t("lesson.of", { number: index + 1, count: lessons.length, title });
  const { element, text, ways } = guidedTable(heading, table);
  const stepOf = (/** @type {Game} */ game) => game.version - dealt.version; // each move is one version
  table.guide = (game) => (steps[stepOf(game)]?.seat === 0 ? steps[stepOf(game)].moves : []);
  table.addEventListener("gin-update", async (event) => {
    const game = /** @type {CustomEvent<Game>} */ (event).detail;
    const number = stepOf(game);
    // What the coach did stays in sight until the learner has answered it.
    const first =
      steps
        .slice(0, number)
        .map(({ seat }) => seat)
        .lastIndexOf(0) + 1;
    const lines = [...steps.map((step) => step.text), ending].slice(first, number + 1);
    redraw(text, [h("p", {}, lines.join(" "))]);
    if (number >= steps.length) return finish();
    if (steps[number].seat === 0) return;
    await pause(COACH_MS);
    const move = { ...steps[number].moves[0], expected_version: game.version };
    if (!signal.aborted)
      site.attempt(() => site.ask(path, { body: move, token, signal, patience: Infinity }));
  });
  function finish() {
    const [next, hadFocus] = [lessons[index + 1], site.app.matches(":focus-within")];
    remember("lessons-done", [...new Set([...lessonsDone(), id])]);
    if (!next) remember("lessons-finished", true);
    const play = () => startGame(site, { ...USUAL, bot: "easy" }, "bot");
    const way = next
      ? link(`#lesson=${next.id}`, t("lesson.next"), "button.primary")
      : actionButton(site, "lesson.play", play, "primary");
    if (ways.firstChild) return;
    ways.append(way);
    if (hadFocus) way.focus();
  }
  show(element);
}
