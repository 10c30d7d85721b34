/** A review, laid over the playback: it follows the cursor and the branch in focus. */

import { hidesThings, nameMove } from "../boards/board.js";
import { formatNumber, LEAD } from "../lib/format.js";
import { linkTo } from "../run/permalink.js";
import { countStarted } from "../run/timeline.js";
import { drawCard } from "./card.js";
import { drawCosts } from "./costs.js";
import { drawGrade, drawWorst, gradeKind, isUnmarked } from "./grades.js";
import { drawGraph } from "./graph.js";
import { drawMistakes } from "./mistakes.js";
import { drawMoves } from "./moves.js";

/** @param {Playback} playback @param {Review} review */
export function drawAnalysis(playback, review) {
  const { timeline } = playback;
  const { metric, fatal } = review;
  const [searching, live] = [hidesThings(timeline.start.scene), !!timeline.start.scene.live];
  const { par_length, par_lower_bound: start_lower_bound, par_upper_bound: start_upper_bound } = review.card;
  const lead = { branch: LEAD, start_distance: par_length, start_lower_bound, start_upper_bound, moves: review.moves };
  /** @type {GradedBranch[]} */
  const branches = [lead, ...review.explorers].map(({ branch, moves, ...start }) => ({
    branch,
    start: {
      distance: start.start_distance,
      lower_bound: start.start_lower_bound,
      upper_bound: start.start_upper_bound,
      solvable: start.start_upper_bound !== null || (moves[0]?.on_dead_board ? false : null),
    },
    moves: moves.map((move) => {
      const { event, time } = timeline.timedEvents[move.seq - 1];
      const scene = timeline.sceneAt(event);
      const name = timeline.describeMove(event)?.action ?? nameMove(scene, move.move);
      return { ...move, searching, live, time, name, betterNames: move.better.map((one) => nameMove(scene, one)) };
    }),
  }));
  const branchOf = (/** @type {string} */ branch) => branches.find((graded) => graded.branch === branch) ?? branches[0];
  const bySeq = new Map(branches.flatMap(({ moves }) => moves).map((move) => [move.seq, move]));

  /** Most moves are best ones, and go unmarked. @param {number} seq */
  const badgeFor = (seq) => {
    const move = bySeq.get(seq);
    return move && !isUnmarked(move) && !["exploring", "solvable"].includes(gradeKind(move))
      ? drawGrade(move, metric)
      : undefined;
  };
  const worstMoveOf = (/** @type {string} */ branch) => drawWorst(branchOf(branch), metric);
  // A live world has no distance to the goal.
  const [graph, moves] = [live ? undefined : drawGraph(playback, metric), drawMoves(metric)];
  const costs = timeline.costs.calls.size ? drawCosts(timeline) : undefined;
  const card = drawCard(review, timeline, worstMoveOf);

  /** @param {boolean} open whether the panel is in view @returns {string[] | undefined} a better move than the last */
  const show = (open) => {
    const { cursor, focus } = playback;
    const graded = branchOf(focus);
    const played = countStarted(graded.moves, cursor);
    graph?.show(graded, played);
    if (open && !playback.scrubbing) {
      moves.show(graded, played);
      costs?.show(cursor);
    }
    const [move, { frames }] = [graded.moves[played - 1], timeline.branch(focus)];
    // After a rewind, the board is no longer the one that the move left.
    return move?.time === frames[countStarted(frames, cursor) - 1].time && !searching ? move.better : undefined;
  };
  // Where things are hidden or moves are not graded, the card says more than the grades do.
  const [first, second] = searching || live ? [card, moves.element] : [moves.element, card];
  const toFatal = fatal && linkTo(fatal.seq, { class: "to-move" }, `See move ${formatNumber(fatal.number)}`);
  return {
    review,
    summary: [review.summary, " ", toFatal],
    graph: graph?.element,
    sections: [
      first,
      ...(review.mistakes.length ? [drawMistakes(review.mistakes)] : []),
      second,
      ...(costs ? [costs.element] : []),
    ],
    badgeFor,
    worstMoveOf,
    show,
  };
}
