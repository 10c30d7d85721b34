/** Klotski: sliding blocks in a frame, and the outline of the goal. */

import { svg } from "../../lib/dom.js";
import { formatSteps } from "../../lib/format.js";
import {
  along,
  between,
  box,
  canvas,
  cellsAlong,
  ease,
  ends,
  middle,
  overGrid,
  path,
  put,
  square,
} from "../geometry.js";
import { slideInput } from "./input.js";

/**
 * Any polyomino, as inset cells with bridges between neighbours. A round stroke softens its corners.
 * @param {Cell[]} shape
 */
function outline(shape) {
  const has = (/** @type {number} */ row, /** @type {number} */ col) => shape.some(([r, c]) => r === row && c === col);
  return shape
    .map(([row, col]) => {
      const patch = (/** @type {number} */ w, /** @type {number} */ h) =>
        `M${col * 100 + 14} ${row * 100 + 14}h${w}v${h}h${-w}z`;
      const [right, below] = [has(row, col + 1), has(row + 1, col)];
      if (right && below && has(row + 1, col + 1)) return patch(172, 166);
      return patch(right ? 172 : 72, 66) + (below ? patch(72, 166) : "");
    })
    .join("");
}

/** The middle of a full rectangle, or else of the cell nearest to the middle. @param {Cell[]} shape */
function centreCell(shape) {
  const [row, col] = [0, 1].map((axis) => shape.reduce((sum, cell) => sum + cell[axis], 0) / shape.length);
  const [height, width] = [0, 1].map((axis) => new Set(shape.map((cell) => cell[axis])).size);
  if (height * width === shape.length) return [row, col];
  const distance = (/** @type {Cell} */ [r, c]) => Math.hypot(r - row, c - col);
  return shape.toSorted((a, b) => distance(a) - distance(b))[0];
}

/** Blocks of one shape share a colour. @param {Cell[]} shape */
function kind(shape) {
  if (shape.length === 1) return "single";
  if (shape.every(([row]) => row === shape[0][0])) return "wide";
  return shape.every(([, col]) => col === shape[0][1]) ? "tall" : "bent";
}

/** @param {string} id @param {Cell[]} shape @param {boolean} isGoal */
function drawBlock(id, shape, isGoal) {
  const d = outline(shape);
  const [row, col] = centreCell(shape);
  const [x, y] = [col * 100 + 50, row * 100 + 47];
  return svg(
    "g",
    { class: `block ${isGoal ? "goal-block" : kind(shape)}` },
    ...["side", "bevel", "face"].map((layer) => path(layer, d)),
    isGoal && svg("circle", { cx: x, cy: y, r: 29 }),
    svg("text", { x, y }, id),
  );
}

/**
 * The cells that a move such as `B:dl` passes, so that a block slides round a corner and not across it.
 * @param {Cell} from
 * @param {Cell} to
 * @param {string | null} move
 */
function route(from, to, move) {
  const cells = cellsAlong(from, move?.split(":")[1] ?? "");
  return String(cells.at(-1)) === String(to) ? cells : [from, to];
}

/** Where a block is on its route. @param {Pose<KlotskiScene>} pose @param {string} id */
function travelled(pose, id) {
  const [from, to] = ends(pose).map((scene) => scene.pieces[id]);
  const cells = from === to ? [to] : route(from, to, pose.frames[pose.index].move);
  return along(cells, ease(pose.progress));
}

/** An arrow for each slide, from the heart of its block. @param {KlotskiScene} scene @param {string[]} moves */
function arrows({ pieces, shapes }, moves) {
  const places = { ...pieces };
  return moves.flatMap((move) => {
    const [id, steps] = move.split(":");
    if (!steps || !Object.hasOwn(shapes, id)) return [];
    const cells = cellsAlong(places[id], steps);
    const [down, across] = centreCell(shapes[id]);
    places[id] = cells[cells.length - 1];
    return [cells.map(([row, col]) => middle([row + down, col + across]))];
  });
}

/** @param {KlotskiScene} scene @returns {FamilyDrawing<KlotskiScene>} */
function drawKlotski({ grid, rows, cols, shapes, goal }) {
  const draw = (/** @type {string} */ id) => drawBlock(id, shapes[id], id === goal.piece);
  const blocks = Object.keys(shapes).map((id) => ({ id, element: draw(id) }));
  const target = shapes[goal.piece];
  const outside = (/** @type {number} */ row, /** @type {number} */ col) =>
    !target.some(([r, c]) => r === row && c === col);
  const border = target.flatMap(([row, col]) => {
    const [x, y] = [col * 100, row * 100];
    return [
      outside(row - 1, col) && `M${x} ${y}h100`,
      outside(row + 1, col) && `M${x} ${y + 100}h100`,
      outside(row, col - 1) && `M${x} ${y}v100`,
      outside(row, col + 1) && `M${x + 100} ${y}v100`,
    ].filter(Boolean);
  });
  const goalFloor = put(path("goal-floor", target.map((cell) => square(...cell)).join("")), goal.at);
  const goalLine = put(path("goal-line", border.join("")), goal.at);
  const element = canvas(
    cols * 100,
    rows * 100,
    38,
    box("wall-front", -28, -20, cols * 100 + 56, rows * 100 + 56, 30),
    box("wall", -28, -28, cols * 100 + 56, rows * 100 + 56, 30),
    box("well", -6, -6, cols * 100 + 12, rows * 100 + 12, 14),
    path(
      "pegs",
      overGrid(grid, (mark, row, col) => mark === "." && `M${col * 100 + 50} ${row * 100 + 50}h0`),
    ),
    path(
      "fixed",
      overGrid(grid, (mark, row, col) => mark === "#" && square(row, col)),
    ),
    goalFloor,
    ...blocks.map((block) => block.element),
    goalLine,
  );
  return {
    element,
    arrows,
    input: { kind: "gestures", createHandler: (context) => slideInput(context, draw) },
    show(pose) {
      for (const block of blocks) put(block.element, travelled(pose, block.id));
    },
    ghostPiece(pose) {
      const id = pose.frames[pose.index].move?.split(":")[0];
      if (!id || !Object.hasOwn(shapes, id)) return undefined;
      const block = svg("g", { class: "ghost-piece" }, path("rim", outline(shapes[id])), path("", outline(shapes[id])));
      return put(block, travelled(pose, id));
    },
    detour(pose) {
      const [before, after] = ends(pose);
      const id = blocks.find((block) => before.pieces[block.id] !== after.pieces[block.id])?.id;
      if (!id) return [0, 0];
      const [row, col] = travelled(pose, id);
      const straight = between(before.pieces[id], after.pieces[id], ease(pose.progress));
      return [(col - straight[1]) * 100, (row - straight[0]) * 100];
    },
  };
}

/** @type {Renderer} */
export const RENDERER = {
  draw: drawKlotski,
  pace: 380,
  playPace: 200,
  quiz: { formatGuess: ([move]) => move.replace(/:(.*)/, (_, steps) => ` ${formatSteps(steps)}`) },
};
