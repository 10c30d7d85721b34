/** A search's board: the position being looked at, or the whole search where a position is just a cell. */

import { drawBoard, firstFrame, rendererOf } from "../boards/board.js";
import { middle, path, square } from "../boards/geometry.js";
import { h, prefersReducedMotion, svg } from "../lib/dom.js";
import { everyFrame } from "./clock.js";
import { drawGraph, nearest } from "./graph.js";
import { isKnown, sceneAt, withPieces } from "./search.js";

/** A long plan is sped up so as to end within this many milliseconds. */
const LONGEST_WALK = 20_000;

/** Crossed, so that colour is not the only signal. @param {Cell[]} cells */
function drawDeadSquares(cells) {
  const crosses = cells.map(([row, col]) => `M${col * 100 + 32} ${row * 100 + 32}l36 36m0-36-36 36`);
  const floor = path("dead-floor", cells.map((cell) => square(...cell)).join(""));
  return svg("g", { class: "dead-squares" }, floor, path("dead-cross", crosses.join("")));
}

/**
 * @param {GridComparison} comparison
 * @param {TimedSearch} search
 * @param {(node: SearchNode) => void} inspect
 */
export function drawPosition({ scene, dead, on_board, title }, search, inspect) {
  const board = drawBoard(scene, () => "", `${title}, as ${search.name} searches it`);
  /** @param {SearchNode} node @returns {Point} */
  const place = (node) => middle(Object.values(node.parent ? node.pieces : scene.pieces)[0]);
  const graph = on_board ? drawGraph(search, place) : null;
  const overlay = svg("g", {}, dead && drawDeadSquares(dead), graph?.element);
  const floor = [...board.element.querySelectorAll(".floor")].at(-1);
  if (floor) floor.after(overlay);
  else board.element.append(overlay);

  let step = 0;
  const element = h("div", "search-board", board.element);
  if (graph) {
    element.onclick = (event) => {
      const known = search.nodes.filter((node) => isKnown(node, step));
      inspect(nearest(board.element, event, known, place));
    };
  }
  return {
    element,
    /** @param {SearchMoment} moment */
    show(moment) {
      step = moment.step;
      graph?.show(moment);
      board.show({ frames: [firstFrame(graph ? scene : sceneAt(scene, moment.subject), 0)], index: 0, progress: 1 });
    },
    /**
     * Plays the plan, and returns what stops it.
     * @param {(played: number) => void} onMove called with the count of moves begun
     * @param {() => void} done
     */
    play(onMove, done) {
      const frames = [firstFrame(scene, 0)];
      let last = scene;
      for (const { move, pieces } of search.plan ?? []) {
        last = withPieces(last, pieces);
        frames.push({ ...firstFrame(last, 0), move, sinceRewind: frames.length });
      }
      const moves = frames.length - 1;
      const pace = Math.min(rendererOf(scene).pace, LONGEST_WALK / moves);
      let played = 0;
      return everyFrame((elapsed) => {
        played = Math.min(moves, played + elapsed / pace);
        const index = Math.ceil(played);
        board.show({ frames, index, progress: prefersReducedMotion() ? 1 : 1 - (index - played) });
        onMove(index);
        if (played === moves) done();
      });
    },
  };
}
