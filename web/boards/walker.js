/** The robot that stands for the piece `player`, its trail, and the explorers' ghosts of it. */

import { fill, svg } from "../lib/dom.js";
import { branchNumber } from "../lib/format.js";
import { colourClass } from "../lib/icons.js";
import { box, cellsAlong, ends, middle, path, position, put } from "./geometry.js";

/** @param {number} size in cells */
export function drawRobot(size) {
  const eyes = path("eyes", "M39 44v9M61 44v9");
  const body = svg(
    "g",
    { transform: `translate(50 50) scale(${size}) translate(-50 -50)` },
    svg("ellipse", { class: "shadow", cx: 50, cy: 88, rx: 34, ry: 9 }),
    path("limbs", "M50 20V8M36 78v7M64 78v7M11 46v12M89 46v12"),
    svg("circle", { class: "bulb", cx: 50, cy: 7, r: 7 }),
    box("side", 14, 24, 72, 58, 21),
    box("shell", 14, 19, 72, 56, 21),
    box("visor", 23, 32, 54, 32, 15),
    eyes,
  );
  const element = svg("g", { class: "robot" }, body);
  /** @param {Pose<GridScene>} pose */
  const show = (pose) => {
    put(element, position(pose, "player"));
    const [from, to] = ends(pose).map((scene) => scene.pieces.player);
    put(eyes, [Math.sign(to[0] - from[0]) * 0.05, Math.sign(to[1] - from[1]) * 0.07]);
  };
  return { element, show };
}

/**
 * A walk as arrows. A new one starts where the walk would cross itself, so that each can be followed by eye.
 * @param {GridScene} scene
 * @param {string[]} moves
 */
export function walkArrows(scene, moves) {
  const [start, ...rest] = cellsAlong(scene.pieces.player, moves.join("")).map(middle);
  const arrows = [[start]];
  let seen = new Set([String(start)]);
  let last = start;
  for (const point of rest) {
    if (seen.has(String(point))) {
      arrows.push([last]);
      seen = new Set([String(last)]);
    }
    arrows[arrows.length - 1].push(point);
    seen.add(String(point));
    last = point;
  }
  return rest.length ? arrows : [];
}

/** Steps in one stretch of a trail. Only the last stretch changes, so a step costs the same however long the walk. */
const SEGMENT = 256;

/** The player's path since the start or the last rewind. @param {number} [steps] how many of the last to keep */
export function drawTrail(steps = Number.POSITIVE_INFINITY) {
  const [settled, tip] = [svg("g"), svg("path")];
  let origin = 0;
  /** @param {Pose<GridScene>} pose */
  const show = (pose) => {
    const { frames, index } = pose;
    const pointOf = (/** @type {Frame<GridScene>} */ { scene }) => `${middle(scene.pieces.player)} `;
    /** @param {number} from @param {number} to */
    const walk = (from, to) => `M${frames.slice(from, to).map(pointOf).join("")}`;
    const first = index - Math.min(frames[index].sinceRewind, steps);
    const segments = Math.max(0, Math.floor((index - 1 - first) / SEGMENT));
    if (first !== origin) fill(settled);
    origin = first;
    while (settled.children.length > segments) settled.lastChild?.remove();
    for (let n = settled.children.length; n < segments; n++) {
      settled.append(svg("path", { d: walk(first + n * SEGMENT, first + (n + 1) * SEGMENT + 1) }));
    }
    const d = walk(first + segments * SEGMENT, index) + middle(position(pose, "player"));
    if (tip.getAttribute("d") !== d) tip.setAttribute("d", d);
  };
  return { element: svg("g", { class: "trail" }, settled, tip), show };
}

/**
 * Explorers as numbered tokens, to go over the pieces, and their trails, to go under them, each in a lane of its own.
 * @param {number} size of a token, in cells @param {number} lane the distance between lanes @param {number} [steps]
 */
export function drawGhosts(size, lane, steps) {
  const [trails, tokens] = [svg("g", { class: "ghosts" }), svg("g", { class: "ghosts" })];
  /** @param {string} branch */
  const drawGhost = (branch) => {
    const number = branchNumber(branch);
    const offset = (((number - 1) % 4) - 1.5) * lane;
    const trail = drawTrail(steps);
    const token = svg("g", { class: colourClass(branch) }, svg("circle", { r: 50 }), svg("text", {}, String(number)));
    trail.element.classList.add(colourClass(branch));
    put(trail.element, [offset, offset]);
    return { branch, offset, trail, token };
  };
  /** @type {ReturnType<typeof drawGhost>[]} */
  let drawn = [];
  /** @param {Ghost[]} ghosts */
  const showGhosts = (ghosts) => {
    if (ghosts.length !== drawn.length || ghosts.some(({ branch }, i) => branch !== drawn[i].branch)) {
      drawn = ghosts.map(({ branch }) => drawGhost(branch));
      fill(trails, ...drawn.map(({ trail }) => trail.element));
      fill(tokens, ...drawn.map(({ token }) => token));
    }
    drawn.forEach(({ offset, trail, token }, i) => {
      const pose = /** @type {Pose<GridScene>} */ (ghosts[i].pose);
      const [row, col] = position(pose, "player");
      trail.show(pose);
      put(token, [row + 0.5 + offset, col + 0.5 + offset, pose.index ? size : 0]);
    });
  };
  return { trails, tokens, showGhosts };
}
