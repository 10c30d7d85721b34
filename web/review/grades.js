/** A move's grade, as a mark and in words. */

import { h } from "../lib/dom.js";
import { branchName, formatLength, formatNumber, joinMoves } from "../lib/format.js";
import { linkTo } from "../run/permalink.js";

/** @typedef {Grade | "dead" | "detour" | "solvable" | "lost"} GradeKind */

const BETTER_SHOWN = 12;

/**
 * A wasted move that costs nothing in the metric is a detour. After a `lost` move the board has no solution, but an
 * earlier move may have been the fatal one.
 * @param {GradedMove} move
 * @returns {GradeKind}
 */
export function gradeKind({ grade, on_dead_board, needless_steps, solvable }) {
  if (on_dead_board) return "dead";
  if (needless_steps) return "detour";
  if (grade === "unknown" && solvable !== null) return solvable ? "solvable" : "lost";
  return grade;
}

/** Whether it goes without a mark: a best move, or one that a live world cannot grade. @param {TimedMove} move */
export const isUnmarked = (move) => gradeKind(move) === "best" || (move.live && move.grade !== "fatal");

/** @param {GradedMove} move */
const losesBoard = (move) => ["fatal", "lost"].includes(gradeKind(move));

/** @param {GradedMove} move */
export const isMistake = (move) => gradeKind(move) === "wasted" || losesBoard(move);

/** @param {GradedMove} move @param {Metric} metric @returns {[mark: string, meaning: string]} */
export function gradeLabel(move, metric) {
  /** @type {Record<GradeKind, [string, string]>} */
  const all = {
    best: ["✓", "best"],
    detour: ["↺", "wasted: a needless step"],
    exploring: ["○", "exploring: it finds something out"],
    wasted: [`+${move.wasted_by}`, `wastes ${formatLength(move.wasted_by ?? 0, metric)}`],
    fatal: ["✗", "fatal"],
    lost: ["!", "lost by here"],
    dead: ["†", "on a dead board"],
    solvable: ["~", "still solvable, but not proved best"],
    unknown: ["?", "not graded: the search ran out"],
  };
  return all[gradeKind(move)];
}

/** @param {GradedMove} move @param {Metric} metric */
export function drawGrade(move, metric) {
  const [mark, title] = gradeLabel(move, metric);
  return h("span", { class: `grade marker ${gradeKind(move)}`, role: "img", "aria-label": title, title }, mark);
}

/** @param {GradedMove} move */
function origin({ source, explorer, helper, matched }) {
  if (explorer) return `${matched ? "It matches" : "From"} ${branchName(explorer)}’s plan.`;
  return source === "helper" && `It matches the output of helper ${helper}.`;
}

/** All that the review knows of one move. @param {TimedMove} move @param {Metric} metric @returns {Child[]} */
export function drawComment(move, metric) {
  const { number, cause, betterNames: better } = move;
  const why = losesBoard(move) ? `: ${cause ?? "a search proves that the board is lost"}` : "";
  const instead = `${joinMoves(better.slice(0, BETTER_SHOWN))}${better.length > BETTER_SHOWN ? " …" : ""}`;
  const label = move.searching ? "Shortest" : move.needless_steps ? "Way on" : "Better";
  return [
    drawGrade(move, metric),
    h("b", {}, ` Move ${formatNumber(number)}${move.searching ? ":" : ""} ${move.name}`),
    ` · ${gradeLabel(move, metric)[1]}${why}. `,
    h("span", "hint", origin(move)),
    better.length > 0 && h("span", "better", ` ${label}: ${instead}`),
  ];
}

/** A link to a branch's worst move: the first to leave the board lost, or the one that wastes most. @param {GradedBranch} graded @param {Metric} metric */
export function drawWorst({ moves }, metric) {
  const worst =
    moves.find(losesBoard) ?? moves.filter(isMistake).sort((a, b) => (b.wasted_by ?? 0) - (a.wasted_by ?? 0))[0];
  if (!worst) return undefined;
  const meaning = worst.grade === "fatal" ? "was fatal" : gradeLabel(worst, metric)[1];
  const mark = drawGrade(worst, metric);
  mark.ariaHidden = "true";
  const number = formatNumber(worst.number);
  const label = h("u", {}, gradeKind(worst) === "lost" ? `Lost by move ${number}` : `Move ${number} ${meaning}`);
  return linkTo(worst.seq, { class: "to-move worst" }, mark, label);
}
