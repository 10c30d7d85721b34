/** A maze that is all in sight. */

import { h, svg } from "../../lib/dom.js";
import { box, path } from "../geometry.js";
import { drawCorridors, walking, wallLines } from "./corridors.js";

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

/** @param {string[]} grid @param {string} mark @returns {Cell} */
function find(grid, mark) {
  const row = grid.findIndex((line) => line.includes(mark));
  return [row, grid[row].indexOf(mark)];
}

/** @param {GridScene} scene */
const drawMaze = ({ grid, rows, cols }) =>
  drawCorridors(
    { rows, cols, start: find(grid, "S"), exit: find(grid, "E") },
    box("floor", 50, 50, cols * 100 - 100, rows * 100 - 100),
    ...drawWalls(grid, rows, cols),
  );

/** @type {Renderer} */
export const RENDERER = { draw: drawMaze, ...walking(({ grid }, row, col) => grid[row]?.[col]) };
