/** A maze in fog: only what the board's own player has seen is drawn. */

import { svg } from "../../lib/dom.js";
import { box, overGrid, path, put, square } from "../geometry.js";
import { drawCorridors, walking, wallLines } from "../maze/corridors.js";
import { namesToCompare } from "../scene-patch.js";

const LAYERS = ["haze", "clearing", "wall-line", "wall-core"];
const WISPS = 26;
/** Walls bulge slightly where two paths meet, so a maze up to this wide, where that would show, is one block. */
const MAX_UNSPLIT = 51;

/** @param {FogScene} scene @param {number} row @param {number} col */
const markAt = ({ tile, tiles }, row, col) =>
  tiles[`${row - (row % tile)},${col - (col % tile)}`]?.[row % tile]?.[col % tile];

/** Streaks of mist, spread evenly and the same on every board of a size. @param {FogScene} scene */
function drawFog({ rows, cols }) {
  const [width, height, thickness] = [cols * 100, rows * 100, Math.sqrt(rows * cols) * 5];
  const wisps = Array.from({ length: WISPS }, (_, n) => {
    const length = width * (0.12 + 0.2 * ((n * 0.414) % 1));
    const x = thickness + (width - length - 2 * thickness) * ((n * 0.618) % 1);
    return box(
      "wisp",
      x,
      thickness / 2 + ((height - 2 * thickness) * n) / (WISPS - 1),
      length,
      thickness,
      thickness / 2,
    );
  });
  return svg("g", {}, box("fog", 0, 0, width, height, 50), ...wisps);
}

/**
 * The seen floor and walls, as a path in each layer for each square block, so that a move redraws only a few blocks.
 * @param {FogScene} scene
 */
function drawSeen({ rows, cols, tile }) {
  const side = Math.max(rows, cols) <= MAX_UNSPLIT ? Math.max(rows, cols) : tile;
  const layers = LAYERS.map((name) => svg("g", { class: name }));
  /** @type {Map<string, SVGElement[]>} */
  const drawn = new Map();
  /** @type {FogScene["tiles"]} */
  let shown = {};

  /** @param {FogScene} scene @param {string} name its top row and left column */
  const drawBlock = (scene, name) => {
    const [top, left] = name.split(",").map(Number);
    if (top < 0 || left < 0) return;
    for (const old of drawn.get(name) ?? []) old.remove();
    // One more row and column, so that its walls join those of the next blocks.
    const sides = Array.from({ length: side + 1 }, (_, n) => n);
    const grid = sides.map((row) => sides.map((col) => markAt(scene, top + row, left + col) ?? "?").join(""));
    const floor = overGrid(
      grid,
      (mark, row, col) => Math.max(row, col) < side && "# ".includes(mark) && square(row, col),
    );
    if (!floor) return;
    const walls = wallLines(grid);
    const paths = [floor, floor, walls, walls].map((d, n) => layers[n].appendChild(put(path("", d), [top, left])));
    drawn.set(name, paths);
  };
  /** The block that holds a tile, and those whose walls reach into it. @param {string} name */
  const blocksOf = (name) => {
    const [top, left] = name.split(",").map((cell) => Number(cell) - (Number(cell) % side));
    return [top, top - side].flatMap((row) => [left, left - side].map((col) => `${row},${col}`));
  };
  /** @param {FogScene} scene */
  const show = (scene) => {
    if (scene.tiles === shown) return;
    const changed = namesToCompare(shown, scene.tiles).filter((name) => shown[name] !== scene.tiles[name]);
    for (const name of new Set(changed.flatMap(blocksOf))) drawBlock(scene, name);
    shown = scene.tiles;
  };
  return { layers, show };
}

/** @param {FogScene} scene @returns {FamilyDrawing<FogScene>} */
function drawMazeInFog(scene) {
  const seen = drawSeen(scene);
  const corridors = drawCorridors(scene, drawFog(scene), ...seen.layers);
  return {
    ...corridors,
    show(pose) {
      // A corridor comes into sight as the robot arrives.
      seen.show(pose.frames[Math.max(0, pose.progress < 0.5 ? pose.index - 1 : pose.index)].scene);
      corridors.show(pose);
    },
  };
}

/** @type {Renderer} */
export const RENDERER = {
  draw: drawMazeInFog,
  ...walking(markAt),
  hidesThings: true,
  secretLayout: true,
  startPrompt: {
    note: "Every game has walls of its own. You see only along the corridors that you pass.",
    action: "Step into the fog",
  },
  // The planner's questions and reports end with a map for its own searches. The full trace has it.
  withNames: (_, text) => text.replace(/ Map:(?: \d+,\d+:[#.]+)* ?$/, ""),
};
