/** Where a presentation stops: between its scenes for the clicker, and at the moves that are worth a question. */

import { rendererOf } from "../boards/board.js";
import { LEAD } from "../lib/format.js";
import { countStarted, latest } from "../run/timeline.js";

/** Besides the fatal move. More would be too many for a class. */
const MAX_QUESTIONS = 5;
/** Less than any event lasts. */
const INSTANT = 0.5;

/** The end of each thing that the lead does, and of each group of explorers. @param {Timeline} timeline */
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

/** Identifies the question that a board poses. Free moves do not change it. @param {Branch} branch @param {number} time */
export function questionKey({ id, frames }, time) {
  const { quiz } = rendererOf(frames[0].scene);
  let index = countStarted(frames, time) - 1;
  while (index > 0 && quiz?.isFree?.(frames[index - 1].scene, frames[index].scene)) index--;
  const { scene } = frames[index];
  return "pieces" in scene ? JSON.stringify(scene.pieces) : `${id} ${index}`;
}

/** @template T @param {T[]} items @param {number} limit */
const spread = (items, limit) =>
  items.length <= limit
    ? items
    : Array.from({ length: limit }, (_, i) => items[Math.floor((i * items.length) / limit)]);

/**
 * The times just before the lead's fatal move, its mistakes and its real choices, and any free moves that lead to them.
 * @param {Timeline} timeline
 * @param {Review} review
 */
export function questionTimes({ timedEvents, lead, start: { scene } }, { moves }) {
  const { quiz } = rendererOf(scene);
  /** @type {Record<"fatal" | "wasted" | "choice", number[]>} */
  const found = { fatal: [], wasted: [], choice: [] };
  /** @type {GradedMove[]} */
  let leg = [];
  /** The latest move that counted. @type {GradedMove | undefined} */
  let last;
  for (const move of moves) {
    const { time } = timedEvents[move.seq - 1];
    const [before, after] = [time - INSTANT, time].map((when) => /** @type {Frame} */ (latest(lead.frames, when)));
    // A rewind ends a sequence of free moves.
    leg = before.move ? [...leg, move] : [move];
    if (quiz?.isFree?.(before.scene, after.scene)) continue;
    const start = timedEvents[leg[0].seq - 1].time - INSTANT;
    const choice = quiz?.isChoice?.(before.scene, !last) ?? (leg.length > 1 || move.move !== last?.move);
    if (move.grade === "fatal") found.fatal.push(start);
    else if (move.grade === "wasted" && !move.on_dead_board && last?.grade !== "wasted") found.wasted.push(start);
    else if (["best", "exploring"].includes(move.grade) && choice) found.choice.push(start);
    [leg, last] = [[], move];
  }
  const mistakes = spread(found.wasted, MAX_QUESTIONS - 1);
  return [...found.fatal, ...mistakes, ...spread(found.choice, MAX_QUESTIONS - mistakes.length)].sort((a, b) => a - b);
}
