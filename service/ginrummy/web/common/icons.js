// Icons, drawn with one pen on a grid of 24 by 24.
import { h, svg } from "./dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const HORN = "M4 9.5v5h3.5l4.5 4v-13l-4.5 4Z";
const STROKES = {
  back: "M14.5 5 8 12l6.5 7",
  close: "M6 6l12 12M18 6 6 18",
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2Q12 12.4 12 13.5M12 16.7v.1`,
  scores: "M5 4h14v16H5ZM5 9h14M12 4v16",
  resign: "M6 21V4q3-1.5 6 0t6 0v9q-3 1.5-6 0t-6 0",
  sound: `${HORN}M15.5 9.5q1.5 2.5 0 5M18.5 7q3 5 0 10`,
  silence: `${HORN}M16 9.5l5 5M21 9.5l-5 5`,
  history: "M9 7h11M9 12h11M9 17h11M4.5 7h.1M4.5 12h.1M4.5 17h.1",
  emote: `${RING}M8.5 14q3.5 4 7 0M9 9.5v.1M15 9.5v.1`,
  knock: "M3 20h18M12 17V9M7.5 16 4.5 11M16.5 16l3-5",
  cup: "M7 4h10v5a5 5 0 0 1-10 0ZM7 6H4q0 5 3.5 5M17 6h3q0 5-3.5 5M12 14v6M8 20h8",
  bot: "M5 8h14v11H5ZM12 8V4M9.5 12v1M14.5 12v1M10 16h4M2 12v3M22 12v3",
  match: "M13 3 5 14h6l-1 7 8-11h-6Z",
  invite: "M10 4a3.5 3.5 0 1 0 .1 0M3 20q1-6 7-6t7 6M19 6v6M16 9h6",
};

/** @typedef {keyof typeof STROKES} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: STROKES[name] }),
  );

/** @param {Icon} name @param {string} label @param {() => unknown} onclick
 * @param {Record<string, unknown>} [attributes] */
export const iconButton = (name, label, onclick, attributes) =>
  h(
    `button.tool.${name}`,
    { type: "button", "data-key": name, "aria-label": label, title: label, onclick, ...attributes },
    icon(name),
  );
