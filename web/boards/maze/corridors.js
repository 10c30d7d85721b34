/** What every kind of maze draws: walls as lines, the start and exit, and the robot's trail. */

import { svg } from "../../lib/dom.js";
import { formatSteps } from "../../lib/format.js";
import { box, canvas, overGrid, path, put, STEPS } from "../geometry.js";
import { drawGhosts, drawRobot, drawTrail, walkArrows } from "../walker.js";

/** Walls as lines through the centres of their cells, one for each straight stretch. @param {string[]} grid */
export function wallLines(grid) {
  const wall = (/** @type {number} */ row, /** @type {number} */ col) => grid[row]?.[col] === "#";
  return overGrid(grid, (mark, row, col) => {
    if (mark !== "#") return false;
    let [across, down] = [0, 0];
    if (!wall(row, col - 1)) while (wall(row, col + across + 1)) across++;
    if (!wall(row - 1, col)) while (wall(row + down + 1, col)) down++;
    const start = `M${col * 100 + 50} ${row * 100 + 50}`;
    const pillar = !(across || down || wall(row, col - 1) || wall(row - 1, col));
    return (across || pillar ? `${start}h${across * 100}` : "") + (down ? `${start}v${down * 100}` : "");
  });
}

/**
 * The start, the exit, the robot and the explorers, over a ground of floor and walls.
 * @param {{rows: number, cols: number, start: Cell, exit: Cell}} outline
 * @param {SVGElement[]} ground
 * @returns {FamilyDrawing<GridScene>}
 */
export function drawCorridors({ rows, cols, start, exit }, ...ground) {
  // On a large maze the robot and the landmarks outgrow their corridors, or nobody would find them.
  const size = Math.max(1.1, Math.max(rows, cols) / 22);
  const zoom = Math.max(1, size / 2);
  /** @param {Cell} cell @param {SVGElement[]} shapes */
  const landmark = ([row, col], ...shapes) =>
    put(svg("g", {}, ...shapes), [row + (1 - zoom) / 2, col + (1 - zoom) / 2, zoom]);
  const robot = drawRobot(size);
  const trail = drawTrail();
  const ghosts = drawGhosts(size * 0.7, 0.22);
  const layers = svg(
    "g",
    { class: "corridors" },
    ...ground,
    landmark(start, svg("circle", { class: "start", cx: 50, cy: 50, r: 30 })),
    landmark(exit, box("exit", -4, -4, 108, 108, 24), path("flag", "M32 82V20l44 16-44 17")),
    ghosts.trails,
    trail.element,
    robot.element,
    ghosts.tokens,
  );
  const element = canvas(cols * 100, rows * 100, Math.max(0, size * 50 - 150), layers);
  element.style.setProperty("--zoom", String(Math.max(1, zoom * 0.6)));
  return {
    element,
    showGhosts: ghosts.showGhosts,
    arrows: walkArrows,
    input: { kind: "walk" },
    show(pose) {
      trail.show(pose);
      robot.show(pose);
    },
  };
}

/**
 * Whether the player has a choice of corridors.
 * @param {Cell} player @param {(row: number, col: number) => string | undefined} markAt @param {boolean} first of its moves
 */
function atJunction([row, col], markAt, first) {
  const beside = Object.values(STEPS).map(([down, across]) => markAt(row + down, col + across));
  return beside.filter((cell) => cell && cell !== "#").length > (first ? 1 : 2);
}

/**
 * The pace and the quiz of a maze's renderer.
 * @template {GridScene} S
 * @param {(scene: S, row: number, col: number) => string | undefined} markAt
 * @returns {Omit<Renderer, "draw">}
 */
export const walking = (markAt) => ({
  pace: 130,
  playPace: 90,
  quiz: {
    isChoice: (/** @type {S} */ scene, first) =>
      atJunction(scene.pieces.player, (row, col) => markAt(scene, row, col), first),
    formatGuess: ([move]) => `Step ${formatSteps(move)}`,
  },
});
