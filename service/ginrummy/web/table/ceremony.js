// What moves at the end of a hand or a game. Without it, the sheet already shows the last frame.
import { suitSign } from "../common/cards.js";
import { h, prefersStillness } from "../common/dom.js";

const [CARD_MS, LAYOFF_MS, COUNT_MS] = [32, 650, 700];
const CONFETTI = 36;

/** The cards are laid down, the layoffs go to their melds, and the points count up.
 * @param {HTMLElement} sheet @returns {number} the milliseconds until the count begins */
export function playShowdown(sheet) {
  if (prefersStillness()) return 0;
  const cards = [...sheet.querySelectorAll(".shown .card:not(.laid)")];
  const flights = [...sheet.querySelectorAll(".laid")].map((card) => {
    const source = sheet.querySelector(`.gone[data-key="${card.getAttribute("data-key")}"]`);
    const [from, to] = [source ?? card, card].map((each) => each.getBoundingClientRect());
    return { card, away: `translate(${from.x - to.x}px, ${from.y - to.y}px)` };
  });
  const turning = { transform: ["translateY(-1.2rem) rotateY(90deg)", "none"] };
  for (const [index, card] of cards.entries())
    card.animate(turning, { duration: 220, delay: index * CARD_MS, fill: "backwards" });
  let at = cards.length * CARD_MS + 300;
  for (const { card, away } of flights) {
    card.animate({ visibility: ["hidden", "hidden"] }, at);
    card.animate({ transform: [away, "none"] }, { duration: LAYOFF_MS, delay: at, easing: "ease" });
  }
  if (flights.length) at += LAYOFF_MS;
  for (const figure of sheet.querySelectorAll(".rose")) countUp(figure, at);
  return at;
}

/** @param {Element} figure @param {number} afterMs */
function countUp(figure, afterMs) {
  const [from, to] = [Number(figure.getAttribute("data-from")), Number(figure.textContent)];
  const swell = figure.animate({ scale: [1, 1.35, 1] }, { duration: COUNT_MS, delay: afterMs });
  const step = () => {
    const share = Math.min(Math.max((Number(swell.currentTime) - afterMs) / COUNT_MS, 0), 1);
    figure.textContent = String(Math.round(from + (to - from) * share));
    if (share < 1 && figure.isConnected) requestAnimationFrame(step);
  };
  step();
}

/** A shower of the four suits. @param {HTMLElement} sheet */
export function celebrate(sheet) {
  if (prefersStillness()) return;
  const shower = h("div.confetti", { "aria-hidden": "true" });
  sheet.append(shower);
  const [width, height] = [shower.offsetWidth, shower.offsetHeight];
  const falls = Array.from({ length: CONFETTI }, (_, index) => {
    const piece = shower.appendChild(h("span", {}, suitSign("CDHS"[index % 4])));
    const [x, drift, turn] = [Math.random() * width, Math.random() - 0.5, Math.random() - 0.5];
    const transform = [
      `translate(${x}px, -2rem)`,
      `translate(${x + drift * 140}px, ${height}px) rotate(${turn * 900}deg)`,
    ];
    const timing = { duration: 1300 + Math.random() * 1100, delay: Math.random() * 700 };
    return piece.animate({ transform }, { ...timing, easing: "ease-in", fill: "both" }).finished;
  });
  Promise.allSettled(falls).then(() => shower.remove());
}
