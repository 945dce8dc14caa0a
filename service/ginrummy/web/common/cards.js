// The card faces, drawn on a grid of 100 by 140.
/** @import { Translate } from "../types" */
import { h, svg } from "./dom.js";

/** @type {Record<string, {red: boolean, path: string}>} */
const SUITS = {
  C: {
    red: false,
    path: "M-1.2 2A4.7 4.7 0 1 1-3.7-2.9 4.8 4.8 0 1 1 3.7-2.9 4.7 4.7 0 1 1 1.2 2Q1.3 8 4 10H-4Q-1.3 8-1.2 2Z",
  },
  D: {
    red: true,
    path: "M0-10.5Q3.5-4.5 8 0 3.5 4.5 0 10.5-3.5 4.5-8 0-3.5-4.5 0-10.5Z",
  },
  H: {
    red: true,
    path: "M0 10C-3 5-9.5 1-9.5-4.5-9.5-10.5-1.5-11.5 0-5 1.5-11.5 9.5-10.5 9.5-4.5 9.5 1 3 5 0 10Z",
  },
  S: {
    red: false,
    path: "M0-10.5C3-6 9-2.5 9 2.3 9 7 3 8 1 4Q1.3 8 4 10H-4Q-1.3 8-1 4C-3 8-9 7-9 2.3-9-2.5-3-6 0-10.500Z",
  },
};

// Drawn, not set in type, so that cards look the same whatever fonts a device has.
/** @type {Record<string, string>} */
const RANK_STROKES = {
  A: "M0 19 7 0l7 19M2.5 13h9",
  2: "M1 5C1-2 13-2 13 5c0 5-12 8-12 14h12",
  3: "M1 0h11L6 7c10 0 9 12 .5 12Q2 19 1 16",
  4: "M10.5 19V0L0 13.5h14",
  5: "M12 0H2.5L1.5 8.5C7 5 13 7.5 13 13c0 7-10 8-12 3",
  6: "M11 .5C4-1.5 1 5 1 13a6 6 0 1 0 0-.1",
  7: "M1 0h12Q6 9 5 19",
  8: "M7 8.5C0 8.5 0 0 7 0s7 8.5 0 8.5C-1 8.5-1 19 7 19S15 8.5 7 8.5",
  9: "M3 18.5C10 20.5 13 14 13 6a6 6 0 1 0 0 .1",
  T: "M-1.5 2 1 0v19M7 5a4.5 5 0 0 1 9 0v9a4.5 5 0 0 1-9 0Z",
  J: "M7 0h6M11 0v14c0 7-10 7-10 0",
  Q: "M1 6a6 6 0 0 1 12 0v7a6 6 0 0 1-12 0ZM8 14l6 6",
  K: "M1 0v19M13 0 1 12M6 8l7.5 11",
};

// Heights of the pips that come in a left and right pair, and of those down the middle.
/** @type {Record<string, [number[], number[]]>} */
const PIPS = {
  2: [[], [32, 108]],
  3: [[], [32, 70, 108]],
  4: [[32, 108], []],
  5: [[32, 108], [70]],
  6: [[32, 70, 108], []],
  7: [[32, 70, 108], [51]],
  8: [
    [32, 70, 108],
    [51, 89],
  ],
  9: [[30, 57, 83, 110], [70]],
  T: [
    [30, 57, 83, 110],
    [43, 97],
  ],
};

/** @type {Record<string, string>} */
const HEADWEAR = {
  K: "M40 37 38 24l6 6 6-8 6 8 6-6-2 13Z",
  Q: "M41 36 39 28l6 3 5-7 5 7 6-3-2 8Q50 33 41 36Z",
  J: "M38 38q1-11 14-10l11-5-3 8q3 3 2 7Z",
};
const GOLD = "#d9a420";
const BLUE = "#27477f";
const PAPER = "var(--gin-card-face, #fffdf7)";
const TURNED = "rotate(180 50 70)";

/** @param {Translate} t @param {string} card */
export function cardName(t, [rank, suit]) {
  return t("card", { rank: /\d/.test(rank) ? rank : t(`rank.${rank}`), suit: t(`suit.${suit}`) });
}

/** @template {string} C @param {C[]} cards */
export function byRank(cards) {
  const rank = (/** @type {string} */ card) => "A23456789TJQK".indexOf(card[0]);
  return [...cards].sort((a, b) => rank(a) - rank(b));
}

/** Replace the card codes in the service's sentences with what is on the cards. @param {string} text */
export function withSuitSigns(text) {
  const sign = (/** @type {string} */ suit) => "♣♦♥♠"["CDHS".indexOf(suit)] + "\ufe0e";
  return text.replace(
    /\b([A2-9TJQK])([CDHS])\b/g,
    (_, rank, suit) => (rank === "T" ? "10" : rank) + sign(suit),
  );
}

/** A suit's sign alone. @param {string} suit */
export const suitSign = (suit) =>
  svg("svg", { viewBox: "-11 -11 22 22", "aria-hidden": "true" }, pip(suit, 0, 0, 1));

/** @param {string} suit @param {number} x @param {number} y @param {number} scale */
function pip(suit, x, y, scale) {
  const transform = `translate(${x} ${y}) scale(${scale}) rotate(${y > 70 ? 180 : 0})`;
  return svg("path", { d: SUITS[suit].path, transform });
}

/** The upper half of a court card. @param {string} rank @param {string} suit */
function figure(rank, suit) {
  const hair = rank === "Q" ? "M40 36q-6 14-3 22h26q3-8-3-22Z" : "M40 36q-3 8-1 14h22q2-6-1-14Z";
  return [
    svg("path", { d: "M29 70q1-14 14-16h14q13 2 14 16Z" }),
    svg("path", { d: "M43 54l7 16 7-16Z", fill: BLUE }),
    svg("path", { d: "M41 55l7 15M59 55l-7 15", stroke: GOLD, "stroke-width": 2 }),
    svg("path", { d: hair, fill: rank === "K" ? "#9a9a9a" : rank === "Q" ? "#7a4a1d" : GOLD }),
    svg("ellipse", { cx: 50, cy: 44, rx: 8, ry: 10, fill: "#f6d9b8" }),
    ...(rank === "K"
      ? [svg("path", { d: "M42 47q8 4 16 0-1 11-8 12-7-1-8-12Z", fill: "#9a9a9a" })]
      : []),
    svg("path", { d: "M45 42h3M52 42h3M48 49.500h4", stroke: "#333", "stroke-width": 1.2 }),
    svg("path", { d: HEADWEAR[rank], fill: rank === "J" ? BLUE : GOLD }),
    pip(suit, 66, 47, 0.36),
  ];
}

/** @param {string} rank @param {string} suit */
function middle(rank, suit) {
  if (rank === "A") return [pip(suit, 50, 70, 2.1)];
  if (rank in HEADWEAR) {
    return [
      svg("rect", { x: 28, y: 18, width: 44, height: 104, rx: 3, fill: "#f7efd8", stroke: GOLD }),
      svg("g", {}, ...figure(rank, suit)),
      svg("g", { transform: TURNED }, ...figure(rank, suit)),
    ];
  }
  const [pairs, singles] = PIPS[rank];
  const size = pairs.length > 2 ? 0.78 : 0.9;
  return [
    ...pairs.flatMap((y) => [pip(suit, 36, y, size), pip(suit, 64, y, size)]),
    ...singles.map((y) => pip(suit, 50, y, size)),
  ];
}

/** @param {string} fill @param {SVGElement[]} drawing */
function blank(fill, drawing) {
  const edge = svg("rect", {
    x: 0.5,
    y: 0.5,
    width: 99,
    height: 139,
    rx: 8,
    fill: PAPER,
    stroke: "#8d897d",
  });
  return svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true", fill }, edge, ...drawing);
}

/** @param {string} card */
export function face(card) {
  const [rank, suit] = card;
  const ink = SUITS[suit].red ? "var(--gin-card-red, #c1121f)" : "var(--gin-card-black, #1b1b1f)";
  const pen = {
    fill: "none",
    "stroke-width": 3.4,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
  };
  const corner = () => [
    svg("path", { ...pen, d: RANK_STROKES[rank], stroke: ink, transform: "translate(7.5 9)" }),
    pip(suit, 14.5, 43, 0.92),
  ];
  return blank(ink, [
    ...corner(),
    svg("g", { transform: TURNED }, ...corner()),
    ...middle(rank, suit),
  ]);
}

let lattice = "";
for (let y = 22; y < 130; y += 16) {
  for (let x = 20; x < 90; x += 12) lattice += `M${x} ${y - 8}l6 8-6 8-6-8Z`;
}

export function back() {
  return blank("currentColor", [
    svg("rect", { x: 6, y: 6, width: 88, height: 128, rx: 5 }),
    svg("path", { d: lattice, fill: "none", stroke: PAPER, "stroke-opacity": 0.55 }),
  ]);
}

/** A card to look at, not to press. @param {Translate} t @param {string} card */
export function shownCard(t, card, marks = "") {
  const attributes = { role: "img", "aria-label": cardName(t, card), "data-key": card };
  return h(`span.card.${marks}`, attributes, face(card));
}
