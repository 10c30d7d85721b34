/** The distance to the goal after each move of one branch. A click goes to that move. */

import { fill, h, onChange, set, svg } from "../lib/dom.js";
import { branchName, count, figure, measure } from "../lib/format.js";
import { badge, icon, tint } from "../lib/icons.js";
import { linkTo } from "../run/permalink.js";
import { drawComment, isMistake, standing } from "./grades.js";

/** A stretch of this share of the graph has room for its name. */
const NAMED_STRETCH = 0.14;
const UNMEASURED = { dead: "Dead board", unknown: "Unknown" };

/** @param {number} share */
const percent = (share) => `${100 * share}%`;

/**
 * The unbroken stretches of a line's positions, the start among them, that are measured, dead or unknown.
 * @param {GradedLine} line
 */
function stretchesOf({ start, moves }) {
  const lost = moves[0]?.on_dead_board;
  /** @type {{kind: "measured" | "dead" | "unknown", from: number, distances: number[]}[]} */
  const stretches = [];
  [{ distance: start, solvable: !lost }, ...moves].forEach(({ distance, solvable }, from) => {
    const kind = distance !== null ? "measured" : solvable === false ? "dead" : "unknown";
    if (stretches.at(-1)?.kind !== kind) stretches.push({ kind, from, distances: [] });
    stretches[stretches.length - 1].distances.push(distance ?? 0);
  });
  return stretches;
}

/** @param {GradedLine} line @param {Metric} metric */
function drawPlot(line, metric) {
  const { moves } = line;
  const width = Math.max(1, moves.length);
  const top = moves.reduce((most, { distance }) => Math.max(most, distance ?? 0), line.start || 1);
  const [areas, zones] = [/** @type {SVGElement[]} */ ([]), /** @type {HTMLElement[]} */ ([])];
  for (const { kind, from, distances } of stretchesOf(line)) {
    const to = from + distances.length - 1;
    if (kind === "measured") {
      const points = distances.map((distance, i) => `${from + i} ${top - distance}`).join(" ");
      areas.push(svg("path", { class: "area", d: `M${from} ${top}L${points}V${top}` }));
      areas.push(svg("path", { class: "curve", d: `M${points}h0` }));
    } else {
      const left = Math.max(0, from - 1);
      const share = (Math.max(to, 1) - left) / width;
      const zone = h("div", `zone ${kind}`, share >= NAMED_STRETCH && UNMEASURED[kind]);
      Object.assign(zone.style, { left: percent(left / width), width: percent(share) });
      zones.push(zone);
    }
  }
  const wasted = moves.filter((move) => standing(move) === "wasted");
  const dots = wasted.map(({ number, distance }) => `M${number} ${top - (distance ?? 0)}h0`).join("");
  const fatal = moves.filter(({ grade }) => grade === "fatal");
  const crosses = fatal.map(({ number, seq }) => {
    const name = `Fatal move ${figure(number)}`;
    const cross = linkTo(seq, { class: "grade fatal", "aria-label": name, title: name }, "✗");
    cross.style.left = percent(number / width);
    return cross;
  });
  const last = moves.at(-1) ?? { distance: line.start, solvable: null };
  const spoken = (/** @type {number | null} */ distance) => (distance === null ? "unknown" : measure(distance, metric));
  const label =
    `Distance to the goal over ${count(moves.length, "move")}: ${spoken(line.start)} at the start, ` +
    `${last.solvable === false ? "a dead board" : spoken(last.distance)} at the end`;
  const frame = { viewBox: `0 0 ${width} ${top}`, preserveAspectRatio: "none", role: "img", "aria-label": label };
  const scale =
    areas.length > 0 && h("span", { class: "scale", "aria-hidden": "true" }, h("i", {}, figure(top)), h("i", {}, "0"));
  return [...zones, svg("svg", frame, ...areas, svg("path", { class: "slips", d: dots })), scale, ...crosses];
}

/** @param {import("../run/playback.js").Playback} playback @param {Metric} metric */
export function drawGraph(playback, metric) {
  const { timeline } = playback;
  const [title, reading, comment, needle] = [h("h2"), h("span", "left"), h("p", "comment"), h("i", "needle")];
  const plot = h("div", "plot");
  /** @type {GradedLine} */
  let line;
  let played = 0;
  /** @param {GradedMove | undefined} move */
  const visit = (move) => playback.visit(move ? timeline.beats[move.seq - 1] : timeline.branch(line.branch).beats[0]);
  /** @param {PointerEvent} event */
  const point = ({ clientX, buttons, target }) => {
    if (buttons !== 1 || /** @type {Element} */ (target).closest("a")) return;
    const { left, width } = plot.getBoundingClientRect();
    visit(line.moves[Math.round(Math.min(1, (clientX - left) / width) * line.moves.length) - 1]);
  };
  set(plot, { onpointerdown: point, onpointermove: point });

  const neighbours = {
    previous: () => line.moves.findLast((move) => move.number < played && isMistake(move)),
    next: () => line.moves.find((move) => move.number > played && isMistake(move)),
  };
  const jumps = /** @type {const} */ (["previous", "next"]).map((way) => {
    const label = `${way === "next" ? "Next" : "Previous"} mistake`;
    const onclick = () => neighbours[way]() && visit(neighbours[way]());
    return { way, button: h("button", { "aria-label": label, title: label, onclick }, icon(way)) };
  });
  const stepper = h(
    "span",
    "jumps",
    jumps[0].button,
    h("small", { "aria-hidden": "true" }, "Mistakes"),
    jumps[1].button,
  );
  const element = h("div", "graph", h("header", {}, title, reading, stepper), plot, comment);

  const showLine = onChange((/** @type {GradedLine} */ next) => {
    line = next;
    element.className = `graph ${tint(line.branch)}`;
    fill(title, badge(line.branch), "Distance to the goal");
    fill(plot, ...drawPlot(line, metric), needle);
    stepper.hidden = !line.moves.some(isMistake);
  });
  const showMove = onChange(() => {
    const move = line.moves[played - 1];
    const { distance, solvable } = move ?? { distance: line.start, solvable: !line.moves[0]?.on_dead_board };
    fill(reading, distance !== null ? measure(distance, metric) : solvable === false ? "no way left" : "unknown");
    const idle = line.moves.length ? "Before the first move." : `${branchName(line.branch)} played no move.`;
    fill(comment, ...(move ? drawComment(move, metric) : [h("span", "hint", idle)]));
    needle.style.left = percent(played / Math.max(1, line.moves.length));
    // A button that is switched off under the keyboard's focus would lose it.
    for (const { way, button } of jumps) button.ariaDisabled = String(!neighbours[way]());
  });
  /** @param {GradedLine} shown @param {number} moves how many of its moves have been played */
  const show = (shown, moves) => {
    played = moves;
    showLine(shown);
    showMove(`${shown.branch} ${moves}`);
  };
  return { element, show };
}
