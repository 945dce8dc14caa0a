// Line charts, drawn as SVG.
import { h, svg } from "../common/dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [360, 140, 40, 10];
const MOST_DOTS = 25;

/**
 * @param {string} description what the chart shows, for those who cannot see it
 * @param {{name: string, values: number[]}[]} lines two at most, of equal length
 * @param {string} across what the horizontal axis counts
 * @param {number[]} [levels] the rules across it, from the lowest @param {string} [unit]
 */
export function lineChart(description, lines, across, levels = levelsFor(lines), unit = "") {
  const [low, high] = [levels[0], levels[levels.length - 1]];
  const last = Math.max(lines[0].values.length - 1, 1);
  const x = (/** @type {number} */ index) => LEFT + (index / last) * (WIDTH - LEFT - MARGIN);
  const y = (/** @type {number} */ value) =>
    MARGIN + ((high - value) / (high - low)) * (HEIGHT - 2 * MARGIN);

  const axis = levels.flatMap((level) => [
    svg("path", {
      d: `M${LEFT} ${y(level)}H${WIDTH - MARGIN}`,
      class: level ? "level" : "level zero",
    }),
    svg("text", { x: LEFT - 6, y: y(level) + 4 }, level + unit),
  ]);
  const drawn = lines.flatMap(({ values }, number) => [
    svg("polyline", {
      points: values.map((value, index) => `${x(index)},${y(value)}`).join(" "),
      class: `line-${number}`,
    }),
    ...(values.length > MOST_DOTS ? [] : values).map((value, index) =>
      svg("circle", { cx: x(index), cy: y(value), r: 3, class: `line-${number}` }),
    ),
  ]);
  const key = lines.map(({ name }, number) => h(`span.key.line-${number}`, {}, name));
  const attributes = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description };
  return h(
    "figure.chart",
    {},
    svg("svg", attributes, ...axis, ...drawn),
    h("figcaption", {}, ...key, h("span", {}, `${across} →`)),
  );
}

/** @param {{values: number[]}[]} lines */
function levelsFor(lines) {
  const all = lines.flatMap(({ values }) => values);
  const step = roundStep((Math.max(...all) - Math.min(...all)) / 3);
  const low = Math.floor(Math.min(...all) / step);
  const high = Math.max(Math.ceil(Math.max(...all) / step), low + 1);
  return Array.from({ length: high - low + 1 }, (_, n) => (low + n) * step);
}

/** The next of 1, 2, 5, 10, 20 and so on. @param {number} least */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power;
}
