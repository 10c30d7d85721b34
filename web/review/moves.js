/** One branch's moves with their grades, a page at a time. */

import { fill, h, onChange } from "../lib/dom.js";
import { branchName, formatNumber, LEAD } from "../lib/format.js";
import { linkTo } from "../run/permalink.js";
import { drawGrade, gradeKind, gradeLabel, isMistake, isUnmarked } from "./grades.js";

const PAGE = 60;

/** @param {TimedMove} move @param {Metric} metric */
function drawMove(move, metric) {
  const kind = gradeKind(move);
  const grade = move.live && isUnmarked(move) ? "not graded" : gradeLabel(move, metric)[1];
  const title = `Move ${formatNumber(move.number)}, ${move.searching || move.live ? move.name : move.move}: ${grade}`;
  // The arrow keys reach every move, so Tab stops only at the mistakes.
  const tabindex = !isMistake(move) && -1;
  const attributes = { class: `to-move flex-row is-${kind}`, title, "aria-label": title, tabindex };
  return linkTo(move.seq, attributes, move.name, !isUnmarked(move) && drawGrade(move, metric));
}

/** @param {Metric} metric */
export function drawMoves(metric) {
  const [title, pager] = [h("h2"), h("small")];
  const [list, legend] = [h("div", "move-list wrap-row"), h("p", "hint legend wrap-row")];
  /** @type {GradedBranch} */
  let graded;
  let first = 0;
  const showPage = onChange(() => {
    const { branch, moves } = graded;
    const page = moves.slice(first, first + PAGE);
    const [before, after] = [moves[first - 1], moves[first + PAGE]];
    fill(title, `${branch === LEAD ? "The lead" : branchName(branch)}’s moves`);
    fill(
      pager,
      before && linkTo(before.seq, {}, "Earlier"),
      moves.length > PAGE &&
        ` ${formatNumber(first + 1)}–${formatNumber(first + page.length)} of ${formatNumber(moves.length)} `,
      after && linkTo(after.seq, {}, "Later"),
    );
    fill(list, ...page.map((move) => drawMove(move, metric)));
    const samples = new Map(page.filter((move) => !isUnmarked(move)).map((move) => [gradeKind(move), move]));
    const keys = [...samples.values()].map((move) =>
      h("span", {}, drawGrade(move, metric), ` ${gradeLabel(move, metric)[1]}`),
    );
    const unmarked = `A move with no mark is ${page[0]?.live ? "not graded" : "a best one"}.`;
    fill(legend, ...keys, page.length ? unmarked : "There were none.");
  });
  const showCurrent = onChange((/** @type {Element | undefined} */ move) => {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    move?.setAttribute("aria-current", "step");
  });
  /** @param {GradedBranch} shown @param {number} played */
  const show = (shown, played) => {
    graded = shown;
    first = Math.floor(Math.max(0, played - 1) / PAGE) * PAGE;
    showPage(`${graded.branch} ${first}`);
    showCurrent(list.children[played - 1 - first]);
  };
  return { element: h("section", {}, h("header", "wrap-row spread", title, pager), list, legend), show };
}
