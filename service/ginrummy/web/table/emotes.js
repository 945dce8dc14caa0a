// Emotes: choosing one, and showing those that come.
/** @import { Table } from "../client/index.js" */
/** @import { Game, Scene } from "../types" */
/** @import { Sitting } from "./sitting.js" */
import { secondsUntil } from "../common/clock.js";
import { button, h, pause } from "../common/dom.js";
import { iconButton } from "../common/icons.js";
import { hasCompany } from "./words.js";

const SHOWN_MS = 5000;
const SECONDS_AFTER_THE_END = 590;

export class Emotes {
  #sitting;
  #hasAsked = false;
  /** @type {number | undefined} */
  #closing;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
  }

  /** @param {Table} table @param {Game} game @param {Game | null} before */
  follow(table, game, before) {
    for (const { seat, name, emote } of before ? game.players : [])
      if (emote && emote.at !== before?.players[seat].emote?.at) this.#show(table, seat, name);
    const { you, hand_number: isDealt } = game;
    if (!you || !isDealt || !hasCompany(game) || this.#sitting.display.isGuided) return;
    if (game.status === "finished") {
      const left = secondsUntil(table.events.at(-1)?.at ?? "") + SECONDS_AFTER_THE_END;
      if (!(left > 0)) return;
      clearTimeout(this.#closing);
      this.#closing = setTimeout(() => this.#sitting.update({ emotes: [] }), left * 1000);
    }
    if (this.#hasAsked) return;
    this.#hasAsked = true;
    this.#sitting.attempt(async () => this.#sitting.update(await table.call("/emotes")));
  }

  /** @param {Table} table @param {number} seat @param {string} name */
  async #show(table, seat, name) {
    const [sitting, sent] = [this.#sitting, table.game.players[seat].emote];
    const put = (/** @type {string | undefined} */ id) =>
      sitting.update({ bubbles: { ...sitting.display.bubbles, [seat]: id } });
    if (!sent) return;
    put(sent.id);
    sitting.speak(`${name}: ${sitting.t.emote(sent.id)}`);
    sitting.sound("emote");
    await pause(SHOWN_MS);
    if (table.game.players[seat].emote?.at === sent.at) put(undefined);
  }
}

/** @param {Scene} scene */
export function emoteChooser({ display: { emotes, isChoosingEmote: isOpen }, actions, t }) {
  if (!emotes.length) return null;
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) =>
    void (key === "Escape" && actions.showEmotes(false));
  const choices = emotes.map((id) => button(`emote-${id}`, t.emote(id), () => actions.emote(id)));
  return h(
    "div.emotes",
    { onkeydown },
    iconButton("emote", t("emotes"), () => actions.showEmotes(!isOpen), {
      "aria-expanded": String(isOpen),
    }),
    isOpen && h("div.choices", {}, ...choices),
  );
}
