/** A table for each group of entries that played on equal terms. */

import { h, svg } from "../lib/dom.js";
import { costName, count, dollars, duration, formatNumber, joinFacts, MODES, outOf, percent } from "../lib/format.js";
import { table, tableRow } from "../lib/table.js";
import { drawAbout, drawName, drawRanked, interval } from "./entry-labels.js";
import { termsOf } from "./terms.js";

const [PAR, ECONOMY] = ["Moves ÷ par", "A solve takes"];
const COLUMNS = [
  "Solve rate, with 95% interval",
  "Solved",
  PAR,
  "Cost a solve",
  "Time",
  "Fatal",
  "True claims",
  ECONOMY,
];
export const NONE = "–";

/** @param {Estimate} rate @param {string} tint */
function drawRate(rate, tint) {
  const [value, low, high] = [rate.value, rate.low, rate.high].map((share) => `${(100 * share).toFixed(1)}%`);
  const bar = svg(
    "svg",
    { class: `interval ${tint}`, "aria-hidden": "true" },
    svg("line", { class: "scale", x1: 0, x2: "100%", y1: 8, y2: 8 }),
    svg("line", { class: "range", x1: low, x2: high, y1: 8, y2: 8 }),
    ...[low, high].map((x) => svg("line", { class: "end", x1: x, x2: x, y1: 3, y2: 13 })),
    svg("circle", { cx: value, cy: 8, r: 5.5 }),
  );
  return h("div", "rate", h("b", {}, percent(rate.value)), bar, h("small", {}, interval(rate)));
}

/** @param {number | null} number @param {string} noun */
const known = (number, noun) => (number === null ? `${noun}s unknown` : count(number, noun));

/** What the rate will be once every run is finished. @param {Figures} figures */
const boundsOf = ({ solve_rate_least, solve_rate_most }) =>
  `${percent(solve_rate_least)} to ${percent(solve_rate_most)}`;

/** @param {LabelledEntry} one */
export function drawSolving({ figures, tint }) {
  const { solve_rate, done, partial, stopped } = figures;
  if (!done) return h("small", {}, "No run has finished");
  const bounds = boundsOf(figures);
  if (!solve_rate)
    return h("div", "bounds", h("b", {}, bounds), h("small", {}, `${count(stopped, "run")} stopped midway`));
  return h("div", "bounds", drawRate(solve_rate, tint), partial && h("small", {}, `Once finished: ${bounds}`));
}

/** @param {Figures} figures */
function helpOf({ done, explorers_sent: sent, explorers_adopted: adopted, helper_move_share: share }) {
  if (!done) return [];
  if (sent === null || adopted === null || share === null) return ["explorers and helpers unknown"];
  return [
    `${count(sent, "explorer")} sent, ${formatNumber(adopted)} adopted`,
    `${percent(share)} of moves from helpers`,
  ];
}

/** The line under an entry's row. @param {LabelledEntry} one @param {number} colspan */
function drawCounts({ figures, caveat }, colspan) {
  const { attempts, cut_offs, faults, spent_usd, reserved_usd, cost_at_most } = figures;
  const counts = [
    count(attempts, "attempt"),
    known(cut_offs, "cut-off"),
    known(faults, "fault"),
    ...helpOf(figures),
    (spent_usd || reserved_usd) && `${costName(spent_usd, cost_at_most)} spent`,
    reserved_usd && `${dollars(reserved_usd)} in reserve`,
  ];
  return h("tr", "counts", h("td", { colspan }, joinFacts(...counts), caveat && h("div", {}, caveat)));
}

/** @param {LabelledEntry} one */
function costOfASolve({ baseline, free, figures: { spent_usd, cost_per_solve_usd, cost_at_most, solved, stopped } }) {
  if (baseline || free) return "free";
  return !stopped && (solved || spent_usd === null) ? costName(cost_per_solve_usd, cost_at_most) : NONE;
}

/** @param {LabelledEntry} one */
function drawEconomy({ economy }) {
  if (!economy) return NONE;
  const { actions, wrong_attempts, seconds } = economy;
  const rest = `${wrong_attempts.toFixed(1)} wrong · ${duration(seconds)}`;
  return h("div", "economy", `${actions.toFixed(1)} actions`, h("small", {}, rest));
}

/** @param {LabelledEntry} one @param {string[]} columns those to show */
function drawRow(one, columns) {
  const { moves_over_par, median_seconds, fatal_rate, claims, true_claims, ...counts } = one.figures;
  const marks = [
    one.baseline && "Baseline: no model",
    one.user_price && "Price supplied by a user",
    counts.cost_at_most && "Assumed price",
    one.free && (one.endpoint ? "Local server, no key" : "No model"),
    counts.partial && `Partial: ${formatNumber(counts.done)} of ${count(counts.runs, "run")}`,
  ].flatMap((text) => (text ? h("span", "chip", text) : []));

  const cells = [
    drawSolving(one),
    outOf(counts.solved, counts.done),
    moves_over_par === null ? NONE : moves_over_par.toFixed(2),
    costOfASolve(one),
    median_seconds === null ? NONE : duration(median_seconds),
    fatal_rate === null ? NONE : percent(fatal_rate),
    claims ? outOf(true_claims, claims) : NONE,
    drawEconomy(one),
  ];
  return tableRow(
    drawRanked(one.rank, drawName(one), ...marks),
    cells.filter((_, index) => columns.includes(COLUMNS[index])),
  );
}

/** @param {Group[]} groups @param {LabelledEntry[]} labelled @param {boolean} filtered to one family @param {RunLimits} defaults
 * @param {string} [live] a live family, if no other kind is shown */
export function drawRanking(groups, labelled, filtered, defaults, live) {
  return groups.flatMap((group, index) => {
    const members = [...group.entries, group.baseline].flatMap((id) => labelled.find((one) => one.id === id) ?? []);
    if (!members.length) return [];
    const { title, detail } = MODES[group.mode];
    const columns = COLUMNS.filter((name) =>
      name === ECONOMY ? members.some(({ economy }) => economy) : name !== PAR || !live,
    );
    const first = filtered ? "Rank over all families, and agent" : "Rank and agent";
    const facts = joinFacts(detail, termsOf(group, defaults, live));
    return h(
      "section",
      { class: "group panel", "data-key": group.id },
      h("header", "wrap-row", h("h3", {}, `${title} mode`), h("small", {}, facts)),
      table(
        `Group ${index + 1}: ${title} mode`,
        [first, ...columns],
        members.flatMap((one) => [
          drawRow(one, columns),
          ...(one.variant ? drawAbout(one, columns.length + 1) : []),
          drawCounts(one, columns.length + 1),
        ]),
      ),
    );
  });
}
