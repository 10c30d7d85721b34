/** All that a leaderboard and a sweep both show. It can be shown again as results come in. */

import { downloadLink } from "../api/download.js";
import { familyTitle } from "../levels/ids.js";
import { drawProblem } from "../lib/actions.js";
import { liveTraits } from "../lib/config.js";
import { definitionList, fold, h, write } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { count } from "../lib/format.js";
import { update } from "../lib/reconcile.js";
import { drawName, labelEntries } from "./entry-labels.js";
import { drawGrid } from "./grid.js";
import { drawLearning } from "./learning.js";
import { drawCostPlot, drawDifficultyPlot } from "./plots.js";
import { drawRanking } from "./ranking.js";
import { drawSideBySide } from "./side-by-side.js";
import { drawComparisons, drawLosses } from "./summary.js";

const FIRST_COMPARISONS = 4;
const TERMS = {
  Groups:
    "Entries rank only against those with the same mode, view of the board, use of memory, caps, endpoint, sandbox and arcade version.",
  "Solve rate": "Each level weighs the same, however often it was played. Ranks whose intervals overlap may be luck.",
  Partial:
    "Some run is not finished. The entry has no rank while that could change its place, and only a range for its rate while a run is stopped midway.",
  "Real moves": "Those on the real board. All branches’ moves add what explorers played on their snapshots.",
  "Moves ÷ par": "Over solved runs. 1.00 is a shortest solution. A live world, such as a web task, has no par.",
  "Cost a solve": "The measured cost of its finished runs, lost games included, over its solves.",
  "In reserve":
    "The worst case of calls that are in flight or were never answered. It holds the cap, and is in no cost.",
  Time: "Of the median run.",
  Fatal: "The share of runs with a move that made the board unsolvable, or that gave a task a wrong answer.",
  "True claims": "How often a solution that an explorer claimed held when it was replayed.",
  "Explorers and helpers":
    "The explorers that were sent, those whose moves the lead played, and the share of its moves that a helper had printed.",
  Attempts:
    "A run takes another attempt each time that it goes on. Cut-offs are replies that reached their limit, and faults are provider calls that failed.",
  "A solve takes":
    "In families that hide things, the mean actions, wrong attempts and time of its solves. They break ties in rank, in that order.",
};

/** @param {Status} status @param {string} url of the results, to download @param {Child[]} extras further parts */
export function drawResults({ families, limits }, url, ...extras) {
  const family = h("select");
  const [ranking, plots, losses] = [h("div", "stack"), h("div", "plots"), h("div", "halves")];
  const [legend, pairs, scope] = [h("ul", "key wrap-row muted"), h("ul", "comparisons row-list panel"), h("small")];
  const more = h("button", { "aria-expanded": "false" });
  const grid = drawGrid();
  /** @param {string} title @param {Child} aside @param {Child[]} content */
  const part = (title, aside, ...content) =>
    h("section", "part stack", h("header", "wrap-row spread", h("h2", {}, title), aside), ...content);
  const compared = part("Is the difference real?", scope, pairs, more);
  const plotted = part("Solve rate against cost and difficulty", legend, plots);
  const curves = h("div", "stack");
  const learned = part("Does it learn?", null, curves);
  const lost = part("Runs that were not solved", null, losses);
  /** @type {string[]} */
  const seen = [];
  /** @type {Results} */
  let results;

  const offer = () => {
    const options = results.families.map((value) =>
      h("option", { value, "data-key": value }, familyTitle(families, value)),
    );
    update(family, h("option", { value: "" }, "All families"), ...options);
    filter.hidden = options.length < 2;
  };
  /** @param {LabelledEntry[]} everyone */
  const compare = (everyone) => {
    const { comparisons, pairs_left_out } = results;
    const all = more.ariaExpanded === "true";
    update(pairs, ...drawComparisons(results, all ? comparisons : comparisons.slice(0, FIRST_COMPARISONS), everyone));
    const leftOut = pairs_left_out ? ` It leaves out ${count(pairs_left_out, "more pair")}.` : "";
    write(scope, `Each pair is compared on the levels that both finished, in all families.${leftOut}`);
    write(more, all ? "Show fewer" : `Show all ${count(comparisons.length, "comparison")}`);
    [compared.hidden, more.hidden] = [!comparisons.length, comparisons.length <= FIRST_COMPARISONS];
  };
  const draw = () => {
    offer();
    const [everyone, shown] = ["", family.value].map((name) => labelEntries(results.entries, name, seen));
    /** @param {{family: string}} one */
    const chosen = (one) => !family.value || one.family === family.value;
    const names = family.value ? [family.value] : results.families;
    const live = names.every(liveTraits) ? names[0] : undefined;
    const tables = [
      drawSideBySide(results.groups, shown),
      drawRanking(results.groups, shown, !!family.value, limits, live),
    ];
    // A sweep is made to compare its entries, and a leaderboard to rank them.
    update(ranking, ...(results.sweep ? tables : tables.toReversed()).flat());
    compare(everyone);
    update(legend, ...shown.map((one) => h("li", "flex-row", drawName(one))));
    update(
      plots,
      h("figure", "panel", h("figcaption", {}, h("h3", {}, "By cost")), drawCostPlot(shown)),
      ...results.difficulty
        .filter((curve) => chosen(curve) && curve.bands.length)
        .map((curve) => drawDifficultyPlot(curve, shown, familyTitle(families, curve.family))),
    );
    const learning = results.learning.flatMap((curve) =>
      everyone.filter(({ id }) => id === curve.entry).map((one) => drawLearning(curve, one, !results.sweep)),
    );
    learned.hidden = !update(curves, ...learning).children.length;
    plotted.hidden = !shown.some(({ figures }) => figures.done);
    lost.hidden = !update(losses, ...drawLosses(everyone)).children.length;
    grid.show(results.grid.filter(chosen), shown);
  };
  family.onchange = draw;
  more.onclick = () => {
    more.ariaExpanded = String(more.ariaExpanded !== "true");
    draw();
  };

  const filter = field("Family", family);
  const problem = drawProblem();
  const files = ["csv", "json"].map((format) =>
    downloadLink({ href: `${url}?format=${format}` }, problem, `Download ${format.toUpperCase()}`),
  );
  const terms = fold("How to read this", () => [definitionList("terms", Object.entries(TERMS))]);
  return {
    element: h(
      "div",
      "results",
      part("Ranking", filter, ranking, h("footer", "wrap-row spread", terms, h("div", "downloads", ...files)), problem),
      learned,
      compared,
      plotted,
      lost,
      ...extras,
      part("Every run", null, grid.element),
    ),
    /** @param {Results} latest */
    show(latest) {
      results = latest;
      draw();
    },
  };
}
