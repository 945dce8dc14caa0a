// An invitation link: its terms, and taking the seat.
/** @import { Game, Visit } from "../types" */
import { Problem, randomHex } from "../common/api.js";
import { h } from "../common/dom.js";
import { recall, remember } from "../common/memory.js";
import { verdict } from "../table/words.js";
import { termsOfGame } from "./game.js";
import { field, form, link, panel } from "./parts.js";
import { ask, keepSeat, rename, tokenFor, visitor } from "./visitor.js";
import { t } from "./words.js";

/** @param {Visit} visit */
export async function invitationScreen({ place, show, signal }) {
  const [gameId, code] = [place.get("game") ?? "", place.get("join") ?? ""];
  const path = `games/${encodeURIComponent(gameId)}`;
  /** @type {Game} */
  const game = await ask(path, { token: tokenFor(gameId), signal });
  if (game.you) return location.replace(`#game=${gameId}`);
  if (game.status === "finished" && !game.hand_number) throw new Problem("", verdict(t, game));

  /** @param {Record<string, string>} values */
  async function join({ name }) {
    await rename(name.trim());
    // Kept first, so that a reload after a lost reply repeats this request and gets the same seat.
    const body = { join_code: code, name: name.trim(), entropy: randomHex() };
    const request = recall(`joining:${code}`) ?? { key: randomHex(), body };
    remember(`joining:${code}`, request);
    try {
      keepSeat(gameId, await ask(`${path}/join`, request));
    } catch (error) {
      if (error instanceof Problem && error.code !== "unreachable")
        remember(`joining:${code}`, null);
      throw error;
    }
    remember(`joining:${code}`, null);
    location.replace(`#game=${gameId}`);
  }
  const name = visitor.player?.name ?? recall("name");
  show(
    panel(
      t("invited_by", { name: game.players[0].name }),
      termsOfGame(game),
      form(
        join,
        field(t("your_name"), "name", { maxlength: 40, autocomplete: "nickname", value: name }),
        h(
          "div.row",
          {},
          h("button.primary", {}, t("take_seat")),
          link("#", t("go_home"), "button"),
        ),
      ),
    ),
  );
}
