// Challenging a player, on terms that the challenger chooses.
/** @import { Site } from "./site.js" */
import { randomHex } from "../client/requests.js";
import { clockChoice, loadPresets, presetChoice } from "./options.js";
import { choice } from "./parts.js";
import { askFirst } from "./question.js";

const DAY_SECONDS = 86400;

/** @param {Site} site @param {{player_id: string, name: string, automated: boolean}} other */
export async function challenge(site, { player_id, name, automated }) {
  const [{ t, screenSignal }, go, presets] = [site, site.wayOn(), await loadPresets(site)];
  /** @param {Record<string, string>} values */
  async function act({ preset, clock, rated }) {
    const body = {
      players: [{ player_id: "me", entropy: randomHex() }, { player_id }],
      rules: { preset },
      clock: clock ? { turn_seconds: Number(clock), when_opened: true } : null,
      rated: Boolean(rated),
      join_seconds: DAY_SECONDS,
    };
    go(`game=${(await site.ask("games", { body })).game.id}`);
  }
  /** @type {[string, string][]} */
  const stakes = [
    ["", t("challenge.unrated")],
    ["yes", t("challenge.rated")],
  ];
  const fields = [
    presetChoice(t, presets, presets[0].name),
    clockChoice(t, String(DAY_SECONDS), true),
    !automated && site.player?.may_play_rated && choice(t("challenge.stakes"), "rated", stakes),
  ];
  const title = t("challenge.question", { name });
  screenSignal.throwIfAborted();
  askFirst(site, { title, fields, yes: t("challenge.send"), isHarmless: true, act });
}
