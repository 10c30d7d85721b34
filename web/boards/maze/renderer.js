/** A maze: its walls, start and exit, and the robot's trail. */

import { h, svg } from "../../lib/dom.js";
import { formatSteps } from "../../lib/format.js";
import { box, canvas, overGrid, path, put } from "../geometry.js";
import { drawGhosts, drawRobot, drawTrail, walkArrows } from "../walker.js";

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

/** Past this many cells, stroked walls take too long to paint and are too fine to see. */
const MAX_STROKED = 75 * 75;
const WALL_RGBA = [0x5b, 0x52, 0xad, 0xff];
/** Every board of a run shares one grid. @type {WeakMap<string[], string>} */
const bitmaps = new WeakMap();

/** Walls as a picture with a pixel for each cell. @param {string[]} grid @param {number} cols */
function wallBitmap(grid, cols) {
  const image = new ImageData(cols, grid.length);
  grid.forEach((line, row) => {
    for (let col = 0; col < cols; col++) if (line[col] === "#") image.data.set(WALL_RGBA, (row * cols + col) * 4);
  });
  const sheet = h("canvas", { width: cols, height: grid.length });
  sheet.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return sheet.toDataURL();
}

/** @param {string[]} grid @param {number} rows @param {number} cols */
function drawWalls(grid, rows, cols) {
  if (rows * cols <= MAX_STROKED) {
    const lines = wallLines(grid);
    return ["wall-glow", "wall-line", "wall-core"].map((layer) => path(layer, lines));
  }
  const href = bitmaps.get(grid) ?? wallBitmap(grid, cols);
  bitmaps.set(grid, href);
  // Hard-edged pixels would beat against the screen's own once a cell is about as small as one.
  return [svg("image", { class: Math.max(rows, cols) < 200 && "crisp", href, width: cols * 100, height: rows * 100 })];
}

/** @param {GridScene} scene @returns {FamilyDrawing<GridScene>} */
function drawMaze({ grid, rows, cols }) {
  // On a large maze the robot and the landmarks outgrow their corridors, or nobody would find them.
  const size = Math.max(1.1, Math.max(rows, cols) / 22);
  const zoom = Math.max(1, size / 2);
  /** @param {string} mark @param {SVGElement[]} shapes */
  const landmark = (mark, ...shapes) => {
    const row = grid.findIndex((line) => line.includes(mark));
    const place = [row + (1 - zoom) / 2, grid[row]?.indexOf(mark) + (1 - zoom) / 2, zoom];
    return row >= 0 && put(svg("g", {}, ...shapes), place);
  };
  const robot = drawRobot(size);
  const trail = drawTrail();
  const ghosts = drawGhosts(size * 0.7, 0.22);
  const element = canvas(
    cols * 100,
    rows * 100,
    Math.max(0, size * 50 - 150),
    box("floor", 50, 50, cols * 100 - 100, rows * 100 - 100),
    ...drawWalls(grid, rows, cols),
    landmark("S", svg("circle", { class: "start", cx: 50, cy: 50, r: 30 })),
    landmark("E", box("exit", -4, -4, 108, 108, 24), path("flag", "M32 82V20l44 16-44 17")),
    ghosts.trails,
    trail.element,
    robot.element,
    ghosts.tokens,
  );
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

/** Whether the player has a choice of corridors. @param {GridScene} scene @param {boolean} first of its moves */
function atJunction({ grid, pieces }, first) {
  const [row, col] = pieces.player;
  const beside = [grid[row - 1]?.[col], grid[row + 1]?.[col], grid[row][col - 1], grid[row][col + 1]];
  return beside.filter((cell) => cell && cell !== "#").length > (first ? 1 : 2);
}

/** @type {Renderer} */
export const RENDERER = {
  draw: drawMaze,
  pace: 130,
  playPace: 90,
  quiz: { isChoice: atJunction, formatGuess: ([move]) => `Step ${formatSteps(move)}` },
};
