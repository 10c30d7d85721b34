/** One table of every entry. Variants often rank in different groups, and are still meant to be read together. */

import { h } from "../lib/dom.js";
import { costName, outOf } from "../lib/format.js";
import { table, tableRow } from "../lib/table.js";
import { drawAbout, drawName } from "./entry-labels.js";
import { drawSolving, NONE } from "./ranking.js";

const COLUMNS = ["Solve rate, with 95% interval", "Solved", "Cost a run", "Real moves", "All branches’ moves"];
const MOVES = "Moves are means over each one’s solved runs.";
const MEAN = new Intl.NumberFormat("en-US", { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/** @param {LabelledEntry} one */
function costOfARun({ baseline, free, figures: { done, cost_per_run_usd, cost_at_most } }) {
  if (baseline || free) return "free";
  return done ? costName(cost_per_run_usd, cost_at_most) : NONE;
}

/** @param {LabelledEntry} one */
function drawRows(one) {
  const { solved, done, mean_moves, mean_all_moves } = one.figures;
  const moves = [mean_moves, mean_all_moves].map((mean) => (mean === null ? NONE : MEAN.format(mean)));
  const cells = [drawSolving(one), outOf(solved, done), costOfARun(one), ...moves];
  return [tableRow(drawName(one), cells), ...drawAbout(one, COLUMNS.length + 1)];
}

/** Nothing where one group's table says it all. @param {Group[]} groups @param {LabelledEntry[]} labelled */
export function drawSideBySide(groups, labelled) {
  const named = labelled.some(({ variant }) => variant);
  if (labelled.length < 2 || (groups.length < 2 && !named)) return [];
  const note = `${MOVES}${groups.length > 1 ? " Their modes, memory, caps or addresses differ, so they rank apart." : ""}`;
  return [
    h(
      "section",
      { class: "side-by-side panel", "data-key": "side-by-side" },
      h("header", "wrap-row", h("h3", {}, "Side by side"), h("small", {}, note)),
      table("Side by side", [named ? "Variant" : "Agent", ...COLUMNS], labelled.flatMap(drawRows)),
    ),
  ];
}
