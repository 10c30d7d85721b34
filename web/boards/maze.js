import { svg } from "../dom.js";
import { box, canvas, overGrid, path } from "./geometry.js";
import { drawGhosts, drawRobot, drawTrail } from "./walker.js";

/** Walls as lines through the centres of their cells, one for each straight stretch. @param {string[]} grid */
function wallLines(grid) {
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

/** @param {GridScene} scene @returns {Drawing<GridScene>} */
export function drawMaze({ grid, rows, cols }) {
  /** @param {string} mark @param {SVGElement[]} shapes */
  const landmark = (mark, ...shapes) => {
    const row = grid.findIndex((line) => line.includes(mark));
    return row >= 0 && svg("g", { transform: `translate(${grid[row].indexOf(mark) * 100} ${row * 100})` }, ...shapes);
  };
  const lines = wallLines(grid);
  // On a large maze the robot outgrows its corridor, or nobody would find it.
  const size = Math.max(1.1, Math.max(rows, cols) / 22);
  const robot = drawRobot(size);
  const trail = drawTrail();
  const ghosts = drawGhosts(size * 0.7, 0.22);
  const element = canvas(
    cols * 100,
    rows * 100,
    0,
    box("floor", 50, 50, cols * 100 - 100, rows * 100 - 100),
    path("hedge-glow", lines),
    path("hedge", lines),
    path("hedge-core", lines),
    landmark("S", svg("circle", { class: "start", cx: 50, cy: 50, r: 30 })),
    landmark("E", box("exit", -4, -4, 108, 108, 24), path("flag", "M32 82V20l44 16-44 17")),
    ghosts.trails,
    trail.element,
    robot.element,
    ghosts.tokens,
  );
  return {
    element,
    haunt: ghosts.haunt,
    show(pose) {
      trail.show(pose);
      robot.show(pose);
    },
  };
}
