/** Where a presentation stops: between its scenes for the clicker, and at the moves that are worth a question. */

import { movedPieces } from "../boards/geometry.js";
import { LEAD } from "../lib/format.js";
import { countStarted, latest } from "../run/timeline.js";

/** @typedef {import("../run/timeline.js").Timeline} Timeline */

/** Besides the fatal move. More would tire a class. */
const MAX_QUESTIONS = 5;
/** Less than any event lasts. */
const INSTANT = 0.5;

/** The end of each thing that the lead does, and of each party of explorers. @param {Timeline} timeline */
export function sceneEnds({ entries, duration }) {
  const scenes = entries.filter(
    ({ branch, timedEvents: [{ event }] }) =>
      branch === LEAD && !["observed", "prompted", "run_started"].includes(event.type),
  );
  const dispatches = entries.filter(
    ({ timedEvents }, index) => timedEvents[0].event.type === "branch_started" && entries[index - 1].branch === LEAD,
  );
  const ends = [...scenes, ...dispatches].filter(({ time }) => time < duration).map(({ time }) => time - INSTANT);
  return [...ends.sort((a, b) => a - b).slice(1), duration];
}

/** Whether a maze is drawn with a fork where its walker stands. @param {GridScene} scene @param {boolean} first */
function atFork(
  {
    grid,
    pieces: {
      player: [row, col],
    },
  },
  first,
) {
  const beside = [grid[row - 1]?.[col], grid[row + 1]?.[col], grid[row][col - 1], grid[row][col + 1]];
  return beside.filter((cell) => cell && cell !== "#").length > (first ? 1 : 2);
}

/**
 * Names the question that a board poses. Where only pushes count, it is the same all along a walk.
 * @param {Branch} branch @param {number} time @param {Metric} metric
 */
export function questionKey({ id, frames }, time, metric) {
  let index = countStarted(frames, time) - 1;
  const walked = () => movedPieces(frames[index - 1].scene, frames[index].scene).every(([piece]) => piece === "player");
  while (metric === "pushes" && index > 0 && walked()) index--;
  const { scene } = frames[index];
  return "pieces" in scene ? JSON.stringify(scene.pieces) : `${id} ${index}`;
}

/** @template T @param {T[]} items @param {number} limit */
const spread = (items, limit) =>
  items.length <= limit
    ? items
    : Array.from({ length: limit }, (_, i) => items[Math.floor((i * items.length) / limit)]);

/**
 * The times just before the lead's fatal move, its slips and its real choices. In Sokoban that is before the walk.
 * @param {Timeline} timeline
 * @param {Review} review
 */
export function questionTimes({ timedEvents, lead }, { moves, metric }) {
  /** @type {Record<"fatal" | "wasted" | "choice", number[]>} */
  const found = { fatal: [], wasted: [], choice: [] };
  /** @type {GradedMove[]} */
  let leg = [];
  /** The latest move that counted. @type {GradedMove | undefined} */
  let last;
  for (const move of moves) {
    const { time } = timedEvents[move.seq - 1];
    const [before, after] = [time - INSTANT, time].map((when) => /** @type {Frame} */ (latest(lead.frames, when)));
    // A rewind breaks a walk.
    leg = before.move ? [...leg, move] : [move];
    if (metric === "pushes" && movedPieces(before.scene, after.scene).length < 2) continue;
    const start = timedEvents[leg[0].seq - 1].time - INSTANT;
    const choice =
      after.scene.family === "maze"
        ? atFork(/** @type {GridScene} */ (before.scene), !last)
        : leg.length > 1 || move.move !== last?.move;
    if (move.grade === "fatal") found.fatal.push(start);
    else if (move.grade === "wasted" && !move.on_dead_board && last?.grade !== "wasted") found.wasted.push(start);
    else if (["best", "exploring"].includes(move.grade) && choice) found.choice.push(start);
    [leg, last] = [[], move];
  }
  const mistakes = spread(found.wasted, MAX_QUESTIONS - 1);
  return [...found.fatal, ...mistakes, ...spread(found.choice, MAX_QUESTIONS - mistakes.length)].sort((a, b) => a - b);
}
