/** How an entry with memory did by position in its sweep, beside the same levels without. */

import { h, svg } from "../lib/dom.js";
import { count, formatNumber, percent } from "../lib/format.js";
import { drawName } from "./entry-labels.js";
import { drawPlot, heightOf, LEFT, RIGHT, tick } from "./plots.js";

/** Past this, a point is the mean of several runs. */
const MAX_POINTS = 40;
const MAX_TICKS = 8;

/** @typedef {"solved" | "efficiency" | "plain_solved" | "plain_efficiency"} Measure */

/** @param {LearningStep[]} steps @param {"solved" | "efficiency"} measure @param {string} title @param {string} note */
function drawMeasure(steps, measure, title, note) {
  const size = Math.ceil(steps.length / MAX_POINTS);
  const groups = Array.from({ length: Math.ceil(steps.length / size) }, (_, at) =>
    steps.slice(at * size, (at + 1) * size),
  );
  const xOf = (/** @type {number} */ at) => LEFT + ((at + 0.5) * (RIGHT - LEFT)) / groups.length;
  /** @param {Measure} field @param {string} name @param {boolean} isPlain */
  const series = (field, name, isPlain) => {
    const points = groups.flatMap((group, at) => {
      const known = group.flatMap((step) => (step[field] === null ? [] : Number(step[field])));
      const value = known.reduce((sum, one) => sum + one, 0) / known.length;
      const where = size > 1 ? `Runs from ${group[0].position}` : `Run ${group[0].position}, ${group[0].level}`;
      return known.length ? { x: xOf(at), y: heightOf(value), text: `${where}, ${name}: ${percent(value)}` } : [];
    });
    const marks = points.map(({ x, y, text }) => {
      const tip = svg("title", {}, text);
      return isPlain
        ? svg("rect", { x: x - 6, y: y - 6, width: 12, height: 12 }, tip)
        : svg("circle", { cx: x, cy: y, r: 4 }, tip);
    });
    const line = svg("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") });
    return { points, element: svg("g", { class: isPlain ? "plain" : "remembering" }, line, ...marks) };
  };
  const both = [series(`plain_${measure}`, "without memory", true), series(measure, "with memory", false)];
  const every = Math.ceil(groups.length / MAX_TICKS);
  const plot = drawPlot(
    [`${title} by position`, ...both.toReversed().flatMap(({ points }) => points.map(({ text }) => text))].join(". "),
    `Position in the order of play${size > 1 ? `, ${count(size, "run")} a point` : ""}`,
    groups.flatMap(([{ position }], at) => (at % every ? [] : tick(xOf(at), formatNumber(position)))),
    both.map(({ element }) => element),
  );
  return h("figure", "panel", h("figcaption", {}, h("h4", {}, title), h("small", {}, note)), plot);
}

/** @param {LearningCurve} curve @param {LabelledEntry} one @param {boolean} isPooled whether it is one of several sweeps */
export function drawLearning({ steps, sentence, plain_entry, sweep }, one, isPooled) {
  const hasPar = steps.some((step) => step.efficiency || step.plain_efficiency);
  const lacksPar = steps.some((step) => step.solved !== null && step.efficiency === null);
  const leftOut = lacksPar ? " Levels with no par are left out." : "";
  return h(
    "section",
    `learning stack ${one.tint}`,
    h(
      "header",
      "wrap-row spread",
      h("h3", {}, drawName(one)),
      h(
        "ul",
        "key wrap-row muted",
        h("li", "remembering", "With memory"),
        !!plain_entry && h("li", "plain", "The same level without"),
        isPooled && h("li", {}, h("a", { href: `/sweeps/${sweep}` }, "Its sweep")),
      ),
    ),
    h(
      "div",
      "plots",
      drawMeasure(steps, "solved", "Solved", "Each run is won or lost."),
      hasPar && drawMeasure(steps, "efficiency", "Efficiency", `Par over what it took. A loss is 0.${leftOut}`),
    ),
    h("p", "muted", sentence),
  );
}
