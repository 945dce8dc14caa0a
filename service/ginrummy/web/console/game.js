// One game: who played, its hands, its review, and voiding it.
/** @import { Reply, Visit } from "../types" */
/** @import { Office } from "./office.js" */
import { grid, h } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { dotted, link, panel } from "../page/parts.js";
import { chancesPanel } from "../page/review-summary.js";
import { stepper } from "../page/stepper.js";
import { scoreSheet } from "../table/score-sheet.js";
import { showdown } from "../table/showdown.js";
import { verdict } from "../table/words.js";
import { action, facts, nothing } from "./parts.js";

/** @typedef {Reply["GameFile"]} File */

const REFRESH_SECONDS = 10;
const GRADES = /** @type {const} */ (["best", "good", "inaccuracy", "mistake", "blunder"]);
const ADVICE =
  "One game proves nothing. Nearly all best moves, over many games, suggest a program. Many blunders in games against one opponent suggest thrown games.";

/** @param {{players: {name: string}[]}} game */
export const gameTitle = ({ players }) => players.map(({ name }) => name).join(" against ");

/** @param {Office} office @param {Visit} visit */
export async function gameScreen(office, { place, show, signal }) {
  const path = `admin/games/${encodeURIComponent(place.get("game") || "-")}`;
  const [top, review] = [h("div.columns", { tabindex: -1 }), h("div.stack")];
  async function refresh() {
    /** @type {File} */
    const game = await office.ask(path, { signal });
    const sheet = game.scores && panel("Score", ...scoreSheet(office.t, game, game.scores));
    redraw(top, [h("div.stack", {}, overview(office, game, path), sheet), hands(office, game)]);
    const canBeReviewed = game.status === "finished" && game.players.length === 2;
    if (canBeReviewed && game.hand_number && game.scores && !review.firstChild)
      office.attempt(() => showReview(office, game, path, review));
  }
  await office.keepFresh(refresh, REFRESH_SECONDS, signal, () => show(top, review));
}

/** @param {Office} office @param {File} game @param {string} path */
function overview(office, game, path) {
  const { t } = office;
  const seats = game.players.map(({ name, player_id: id, bot, rating_change: change }) => {
    const about = [
      bot && "bot",
      change !== null && `rating ${t.signed(change)}${game.voided ? ", taken back" : ""}`,
    ];
    return h(
      "p",
      {},
      id ? link(`#player=${id}`, name) : h("bdi", {}, name),
      " ",
      h("small", {}, dotted(about)),
    );
  });
  const voiding = action(office, "Void", {
    title: `Void the game of ${gameTitle(game)}?`,
    meaning: "It takes back the game's rating changes and statistics. This cannot be undone.",
    act: (body) => office.ask(`${path}/void`, { body }).then(nothing),
  });
  const states = {
    waiting: "It waits for its players.",
    playing: `Hand ${game.hand_number} is being played.`,
  };
  return panel(
    gameTitle(game),
    game.voided &&
      h(
        "p.caution",
        {},
        h("strong", {}, "Voided."),
        " Its ratings and statistics were taken back.",
      ),
    facts({
      Result: game.status === "finished" ? verdict(t, game) : states[game.status],
      Players: h("div", {}, ...seats),
      Rules: dotted([
        t.preset(game.rules.preset),
        game.rated && "rated",
        game.private && "private",
      ]),
      Made: t.time(game.created_at),
      Tournament: game.tournament_id && link(`#tournament=${game.tournament_id}`, "Open it"),
      Id: game.id,
    }),
    h(
      "div.row",
      {},
      game.status === "finished" && game.hand_number > 0 && !game.voided && voiding,
      link(`#audit&subject=${game.id}`, "In the audit log", "button"),
    ),
  );
}

/** @param {Office} office @param {File} game */
function hands({ t }, game) {
  const { scores, sealed_until: until } = game;
  if (!scores) {
    const time = t.time(until ?? "");
    return panel(
      "Hands",
      h("p", {}, `Others play the same deals until ${time}. The hands and the review open then.`),
    );
  }
  const shown = scores.hands.map((result) => {
    const { title, content } = showdown(t, game, result, scores, []);
    return h("details.showdown", {}, h("summary", {}, title), h("div.stack", {}, ...content));
  });
  return panel(
    "Hands",
    ...(shown.length ? shown : [h("p.empty-list", {}, "No hand was finished.")]),
  );
}

/** @param {Office} office @param {File} game @param {string} path @param {HTMLElement} element */
async function showReview(office, game, path, element) {
  const { t, screenSignal: signal } = office;
  element.append(panel("Review", h("p", {}, t("reviewing"))));
  /** @type {Reply["Review"] | Reply["ReviewProgress"]} */
  let review;
  try {
    do review = await office.ask(`${path}/review`, { wait: 20, signal });
    while (!("decisions" in review));
  } finally {
    element.replaceChildren(); // after a failure, the next refresh asks again
  }
  const { decisions, players } = review;
  const bySeat = [0, 1].map((seat) => decisions.filter((each) => each.seat === seat));
  const rows = [
    ["Decisions", ...bySeat.map((own) => own.length)],
    ...GRADES.map((grade) => [
      t(`grade.${grade}`),
      ...bySeat.map((own) => own.filter((each) => each.grade === grade).length),
    ]),
    [t("points_lost"), ...players.map((each) => t.figure(each.points_lost, 1))],
  ];
  const names = game.players.map(({ name }) => h("bdi.name", {}, name));
  const grades = panel("Review", grid(ADVICE, ["Grade", ...names], rows));
  const summary = h("div.stack", {}, grades, chancesPanel(t, game, review));
  element.append(h("div.columns", {}, summary, stepper(t, game, review)));
}
