// Calling the player back to a table that they have scrolled away from.
/** @import { Scene } from "../types" */
/** @import { Felt } from "./felt.js" */
import { countdown } from "../common/clock.js";
import { button, h } from "../common/dom.js";
import { hasCompany } from "./words.js";

/** A bot can wait, unless there is a clock. @param {Scene} scene @param {Felt} felt */
export function callToTable({ game, display, t }, felt) {
  const { legal_moves: moves, turn_deadline: deadline } = game;
  const isAwaited = deadline || hasCompany(game);
  if (!moves.length || !isAwaited || display.isGuided) return null;
  const comeBack = () => {
    felt.element.scrollIntoView({ block: "end" });
    felt.focus();
  };
  return h(
    "div.callout",
    {},
    h("span", {}, `${t("your_turn")} `, deadline && countdown(deadline)),
    button("to_the_table", t("to_the_table"), comeBack, "primary"),
  );
}
