// Which sheets the table's dialog shows, and when.
/** @import { Table } from "../client/index.js" */
/** @import { Game, Scores } from "../types" */
/** @import { Dialog, Sheet } from "./dialog.js" */
/** @import { Sitting } from "./sitting.js" */
import { suitSign } from "../common/cards.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { lastHandSeen, noteHandSeen } from "../common/memory.js";
import { celebrate, playShowdown } from "./ceremony.js";
import { howToPlay } from "./help.js";
import { scoreSheet } from "./score-sheet.js";
import { lastOwnHand, runningScore, showdown } from "./showdown.js";
import { describe, sinceTheDeal, verdict } from "./words.js";

const MOST_SHOWDOWNS_MISSED = 10;

export class Sheets {
  #sitting;
  #dialog;
  #t;
  #table;
  #isFetchingScores = false;

  /** @param {Sitting} sitting @param {Dialog} dialog @param {Table} table */
  constructor(sitting, dialog, table) {
    this.#sitting = sitting;
    this.#dialog = dialog;
    this.#t = sitting.t;
    this.#table = table;
  }

  /** Those that ended, or were still open, while the page was away.
   * @param {Game} game @param {Scores | null} scores */
  missedHands(game, scores) {
    if (!game.you) return;
    const seen = lastHandSeen(game.id, game.you.seat);
    if (seen === null) return noteHandSeen(game.id, game.you.seat, game.last_hand?.number ?? 0);
    const own = scores?.hands.filter(
      ({ number }) => number > seen && number <= lastOwnHand(game, scores),
    );
    for (const { number } of own?.slice(-MOST_SHOWDOWNS_MISSED) ?? [])
      this.hand(game, scores, number, null);
  }

  /** Play goes on behind it.
   * @param {Game} game @param {Scores | null} scores @param {number} number
   * @param {Game | null} before the view that was shown last */
  hand(game, scores, number, before) {
    const [t, { you }, result] = [this.#t, game, scores?.hands[number - 1]];
    if (!scores || !result) return "";
    const { title, content } = showdown(t, game, result, scores, this.#table.events);
    const columns = before?.hand_number === number ? before.columns : undefined;
    const score = !this.#sitting.display.isGuided && runningScore(t, game, scores, number, columns);
    const isGin = result.outcome.endsWith("gin");
    const isCheered = isGin && (!you || result.winner === you.seat);
    /** @type {Sheet} */
    const sheet = {
      title,
      emblem:
        isGin &&
        h(
          "div.emblem",
          {},
          ...[..."SH"].map(suitSign),
          t(`cheer.${result.outcome}`),
          ...[..."CD"].map(suitSign),
        ),
      content: [score, ...content],
      choices: this.#choices("continue"),
      isPassing: !you || number > lastOwnHand(game, scores),
      onOpen: (element) => {
        const countsAt = playShowdown(element);
        if (isCheered) (celebrate(element), this.#sitting.sound("gin", 350));
        else if (result.winner !== null) this.#sitting.sound("count", countsAt);
      },
    };
    this.#dialog.show(sheet).then((key) => key && you && noteHandSeen(game.id, you.seat, number));
    return title;
  }

  /** @param {Game} game */
  async ending(game) {
    const hasWon = game.winner !== null && game.winner === game.you?.seat;
    await this.#scoreSheet(game, await this.#table.scores(), {
      title: verdict(this.#t, game),
      emblem: hasWon && h("div.emblem", {}, icon("cup")),
      onOpen: (element) => hasWon && (celebrate(element), this.#sitting.sound("won")),
    });
  }

  /** @param {Game} game */
  async scores(game) {
    if (this.#isFetchingScores) return;
    this.#isFetchingScores = true;
    const scores = await this.#table.scores().finally(() => (this.#isFetchingScores = false));
    await this.#scoreSheet(game, scores, { title: this.#t("score_sheet") }, "scores");
  }

  /** @param {Game} game @param {Scores} scores @param {Pick<Sheet, "title" | "emblem" | "onOpen">} head
   * @param {string} [opener] the button that asked for it */
  async #scoreSheet(game, scores, head, opener) {
    const choices = this.#choices("close", ...(game.last_hand ? ["last_hand"] : []));
    const content = scoreSheet(this.#t, game, scores);
    const choice = await this.#dialog.show({ ...head, content, choices }, opener);
    if (game.last_hand && choice === "last_hand") {
      const sheet = showdown(this.#t, game, game.last_hand, scores, this.#table.events);
      await this.#dialog.show({ ...sheet, choices: this.#choices("close") }, opener);
    }
  }

  /** @param {Game} game */
  help(game) {
    const title = `${this.#t("help")}: ${this.#t.preset(game.rules.preset)}`;
    const content = howToPlay(this.#t, game.rules, game.players.length, game.clock);
    this.#dialog.show({ title, content, choices: this.#choices("close") }, "help");
  }

  /** @param {Game} game */
  history(game) {
    const lines = sinceTheDeal(this.#table.events).flatMap((e) => describe(this.#t, game, e) || []);
    const content = [h("ol", { reversed: true }, ...lines.reverse().map((l) => h("li", {}, l)))];
    this.#dialog.show(
      { title: this.#t("history"), content, choices: this.#choices("close") },
      "history",
    );
  }

  /** @param {string} deed @param {string} instead @param {string} opener @param {string} [meaning] */
  async confirm(deed, instead, opener, meaning = `${deed}.meaning`) {
    const sheet = {
      title: this.#t(`${deed}.question`),
      content: [h("p.cause", {}, this.#t(meaning))],
      choices: this.#choices(instead, deed),
    };
    return (await this.#dialog.show(sheet, opener)) === deed;
  }

  /** @param {string[]} keys */
  #choices(...keys) {
    return Object.fromEntries(keys.map((key) => [key, this.#t(key)]));
  }
}
