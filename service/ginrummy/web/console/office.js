// The console's desk: the staff key, which is kept for this tab alone, and refusals in staff's words.
/** @import { Unreachable } from "../client/requests.js" */
import { Client } from "../client/client.js";
import { Refusal } from "../client/requests.js";
import { translator } from "../common/language.js";
import { HOME } from "../common/service.js";
import { Desk } from "../page/desk.js";
import siteWords from "../page/words.en.js";
import tableWords from "../table/words.en.js";

const STORED = "gin-rummy:staff-key";

const WORDS = {
  back: "Cancel",
  more: "More",
  "problem.invalid_api_key":
    "That key does not work. Check it, or ask whoever runs the service for a staff key.",
  "problem.game_not_found": "This app has no such game. It may have expired or been deleted.",
  "problem.game_not_finished": "The game is still being played. Try again when it is over.",
  "problem.player_not_found": "This app has no such player. They may have been erased.",
  "problem.report_not_found": "That report has gone. One of its players may have been erased.",
  "problem.season_has_started": "That season has started, so it cannot be called off.",
};

export class Office extends Desk {
  patience = { reading: 5, writing: 5 };
  #reopen;

  /** @param {() => unknown} reopen it draws the present screen again */
  constructor(reopen) {
    const client = new Client(HOME, { language: "en", apiKey: sessionStorage.getItem(STORED) });
    const t = translator("en", { ...tableWords, ...siteWords, ...WORDS });
    t.time = (moment) => `${moment.slice(0, 16).replace("T", " ")} UTC`;
    super(document.body, t, client);
    this.#reopen = reopen;
  }

  get hasKey() {
    return Boolean(this.client.settings.apiKey);
  }

  /** @param {string | null} key */
  useKey(key) {
    if (key === null) sessionStorage.removeItem(STORED);
    else sessionStorage.setItem(STORED, key);
    this.client.settings.apiKey = key;
    this.#reopen();
  }

  /** A field is called by its label. @param {Refusal | Unreachable} problem */
  explain(problem) {
    const [[name, faults] = []] = problem instanceof Refusal ? Object.entries(problem.errors) : [];
    if (!name || !faults) return super.explain(problem);
    const control = document.querySelector(`:is(dialog, #screen) [name="${CSS.escape(name)}"]`);
    const label = control?.closest("label")?.firstChild?.textContent ?? "What you entered";
    const fault = faults[0].replace("Missing data for required field", "Must not be blank");
    return `${label.replace(/ \(.*|,.*/, "")}: ${fault[0].toLowerCase()}${fault.slice(1)}`;
  }

  /** @param {Refusal | Unreachable} problem */
  showProblem(problem) {
    if (problem.code === "invalid_api_key" && this.hasKey) this.useKey(null);
    super.showProblem(problem);
  }
}
