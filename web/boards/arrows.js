/** Arrows over any board: suggested moves, explorers' plans, and explorers at work. A family gives only the lines. */

import { fill, svg } from "../lib/dom.js";
import { branchNumber } from "../lib/format.js";
import { colourClass } from "../lib/icons.js";
import { along, between, ease, ends } from "./geometry.js";

/** A sequence of arrows fades, and stops at these lengths: more would hide the board. */
const [MAX_SUGGESTED, MAX_PLANNED] = [8, 12];
/** How far along an arrow a crowded token may sit. */
const STOPS = [0.4, 0.55, 0.7, 0.85, 1];

/** @param {Point[]} points @param {number} width */
export function drawArrow(points, width, opacity = 1) {
  const [[x0, y0], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - y0, x - x0);
  const barb = (/** @type {number} */ turn) => [
    x - Math.cos(angle + turn) * width * 2,
    y - Math.sin(angle + turn) * width * 2,
  ];
  // A path from cell to cell starts clear of its piece's face or letter. A jump starts right on its piece.
  const start = between(points[0], points[1], Math.round(distance(points[0], points[1])) === 100 ? 0.28 : 0);
  const d = `M${[start, ...points.slice(1)].join(" ")}M${barb(0.65)} ${x},${y} ${barb(-0.65)}`;
  return svg(
    "g",
    { opacity },
    svg("path", { class: "casing", d, "stroke-width": width * 1.55 }),
    svg("path", { d, "stroke-width": width }),
  );
}

/** @param {Point} from @param {Point} to */
const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

/** The first arrow is the boldest, and on top. @param {Point[][]} arrows @param {number} width @param {number} limit */
const drawSequence = (arrows, width, limit) =>
  arrows
    .slice(0, limit)
    .map((points, i) => drawArrow(points, width * (i ? 0.75 : 1), i ? 0.8 - (0.55 * i) / limit : 1))
    .reverse();

/** @param {FamilyDrawing} drawing @returns {Drawing} */
export function withArrows(drawing) {
  const view = drawing.element.viewBox.baseVal;
  const span = Math.max(view.width, view.height);
  const width = Math.min(span / 55, 24 + span / 300);
  /** Of a token, which is drawn 100 wide. */
  const scale = span / 2100;
  const [plans, ghostLayer, suggestions] = [0, 1, 2].map(() => svg("g", { class: "arrows" }));
  drawing.element.append(plans, ghostLayer, suggestions);

  /**
   * Each explorer has a lane of its own, so that those who agree do not hide each other.
   * @param {SVGElement} layer
   * @param {{branch: string, arrows: Point[][], token: number, piece?: SVGElement}[]} lines
   *   `token` is how far along the first arrow it sits
   */
  const drawLanes = (layer, lines) => {
    /** @type {Point[]} */
    const taken = [];
    const drawn = lines.flatMap(({ branch, arrows, token, piece }, i) => {
      if (!arrows.length) return [];
      const shift = (i - (lines.length - 1) / 2) * width * Math.min(1.1, 4 / lines.length);
      const lane = { class: `plan ${colourClass(branch)}`, transform: `translate(${shift} ${shift})` };
      const shown = arrows.slice(0, Math.max(3, Math.floor(MAX_PLANNED / lines.length)));
      // Explorers who agree would cover each other's numbers, so a token goes on along its line until it has room.
      const spots = [along(arrows[0], token), ...shown.flatMap((arrow) => STOPS.map((t) => along(arrow, t)))].map(
        ([x, y]) => /** @type {Point} */ ([x + shift, y + shift]),
      );
      const spot = spots.find((one) => taken.every((other) => distance(one, other) >= 100 * scale)) ?? spots[0];
      taken.push(spot);
      const number = [svg("circle", { r: 50 }), svg("text", {}, String(branchNumber(branch)))];
      return {
        line: svg("g", lane, piece, ...drawSequence(shown, width * 0.62, Math.max(3, shown.length))),
        token: svg("g", { class: lane.class, transform: `translate(${spot}) scale(${scale})` }, ...number),
      };
    });
    if (drawn.length || layer.firstChild)
      fill(layer, ...drawn.map(({ line }) => line), ...drawn.map(({ token }) => token));
  };
  /** @param {Ghost} ghost */
  const latest = ({ branch, pose }) => {
    const { move } = pose.frames[pose.index];
    const arrows = move ? drawing.arrows(ends(pose)[0], [move]) : [];
    return { branch, arrows, token: ease(pose.progress) * 0.7, piece: drawing.ghostPiece?.(pose) };
  };

  return {
    framed: () => drawing.element,
    showGhosts: (ghosts) => drawLanes(ghostLayer, ghosts.map(latest)),
    suggest(scene, moves, className = "") {
      const arrows = drawSequence(drawing.arrows(scene, moves), width, MAX_SUGGESTED);
      fill(suggestions, arrows.length > 0 && svg("g", { class: `suggestion ${className}` }, ...arrows));
    },
    showPlans(explorerPlans) {
      const lines = explorerPlans.map(({ branch, scene, moves }, i) => ({
        branch,
        arrows: drawing.arrows(scene, moves),
        token: 0.2 + (0.7 * (i + 0.5)) / explorerPlans.length,
      }));
      drawLanes(plans, lines);
    },
    ...drawing,
  };
}
