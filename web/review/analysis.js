/** A review, laid over the playback: it follows the cursor and the branch in focus. */

import { nameMove } from "../boards/board.js";
import { figure, isModel, LEAD } from "../lib/format.js";
import { linkTo } from "../run/permalink.js";
import { begun } from "../run/timeline.js";
import { drawCard } from "./card.js";
import { drawCosts } from "./costs.js";
import { drawGrade, drawWorst, standing } from "./grades.js";
import { drawGraph } from "./graph.js";
import { drawMoves } from "./moves.js";

/** @param {import("../run/playback.js").Playback} playback @param {Review} review */
export function drawAnalysis(playback, review) {
  const { timeline } = playback;
  const { metric, fatal } = review;
  const searching = review.card.discoveries.length > 0;
  const lead = { branch: LEAD, start_distance: review.card.par_length, moves: review.moves };
  /** @type {GradedLine[]} */
  const lines = [lead, ...review.explorers].map(({ branch, start_distance, moves }) => ({
    branch,
    start: start_distance,
    moves: moves.map((move) => {
      const { event, time } = timeline.beats[move.seq - 1];
      const scene = timeline.sceneAt(event);
      const name = timeline.told(event)?.deed ?? nameMove(scene, move.move);
      return { ...move, searching, time, name, betterNames: move.better.map((one) => nameMove(scene, one)) };
    }),
  }));
  const lineOf = (/** @type {string} */ branch) => lines.find((line) => line.branch === branch) ?? lines[0];
  const bySeq = new Map(lines.flatMap(({ moves }) => moves).map((move) => [move.seq, move]));

  /** Most moves are best ones, and go unmarked. @param {number} seq */
  const badgeFor = (seq) => {
    const move = bySeq.get(seq);
    return move && !["best", "exploring"].includes(standing(move)) ? drawGrade(move, metric) : undefined;
  };
  const findingOn = (/** @type {string} */ branch) => drawWorst(lineOf(branch), metric);
  const [graph, moves] = [drawGraph(playback, metric), drawMoves(metric)];
  const costs = timeline.ledger.calls.size ? drawCosts(timeline) : undefined;
  const card = drawCard(review, isModel(timeline.start), timeline.ledger.free, findingOn);

  /** @param {boolean} open whether the panel is in view @returns {string[] | undefined} a better move than the last */
  const show = (open) => {
    const { cursor, focus } = playback;
    const line = lineOf(focus);
    const played = begun(line.moves, cursor);
    graph.show(line, played);
    if (open && !playback.rushing) {
      moves.show(line, played);
      costs?.show(cursor);
    }
    const [move, { frames }] = [line.moves[played - 1], timeline.branch(focus)];
    // After a rewind, the board is no longer the one that the move left.
    return move?.time === frames[begun(frames, cursor) - 1].time && !searching ? move.better : undefined;
  };
  const toFatal = fatal && linkTo(fatal.seq, { class: "to-move" }, `See move ${figure(fatal.number)}`);
  return {
    review,
    summary: [review.summary, " ", toFatal],
    graph: graph.element,
    // Where things are hidden, what was found says more than the grades do.
    sections: [...(searching ? [card, moves.element] : [moves.element, card]), ...(costs ? [costs.element] : [])],
    badgeFor,
    findingOn,
    show,
  };
}
