/** Where the money went: a bar for each turn of the lead, with the explorers that it sent, and the sums by branch. */

import { fold, h, onChange, styled } from "../lib/dom.js";
import { branchName, costName, count, LEAD } from "../lib/format.js";
import { badge, colourClass } from "../lib/icons.js";
import { costByBranch, costByCall } from "../run/cost-tables.js";
import { linkTo } from "../run/permalink.js";
import { countStarted } from "../run/timeline.js";

/** @typedef {import("../run/costs.js").Call} Call */

/** Past this many, neighbouring turns share a bar. */
const MAX_BARS = 12;

/** @param {Timeline} timeline */
export function drawCosts(timeline) {
  const { costs } = timeline;
  const all = [...costs.calls.values()];
  const amount = (/** @type {Call[]} */ calls) => {
    const { cost, tokens } = costs.sum(calls);
    return cost ?? tokens;
  };
  const amountText = (/** @type {Call[]} */ calls) => {
    const { cost, atMost, tokens } = costs.sum(calls);
    return cost === null ? count(tokens, "token") : costName(cost, atMost);
  };
  const branchesOf = (/** @type {Call[]} */ calls) =>
    [...new Set(calls.map(({ prompt }) => prompt.branch))].map((branch) => {
      const own = calls.filter(({ prompt }) => prompt.branch === branch);
      return { branch, own, spent: amount(own) };
    });

  const turns = all.findLast(({ prompt }) => prompt.branch === LEAD)?.prompt.turn ?? 1;
  const span = Math.ceil(turns / MAX_BARS);
  /** @type {{time: number, from: number, calls: Call[]}[]} */
  const groups = [];
  for (const call of all) {
    const { branch, turn } = call.prompt;
    const open = groups.at(-1);
    if (open && (branch !== LEAD || turn < open.from + span)) open.calls.push(call);
    else groups.push({ time: call.asked, from: turn, calls: [call] });
  }

  /** @param {Child} name @param {Call[]} calls @param {number} most */
  const drawRow = (name, calls, most) => {
    const parts = branchesOf(calls).map(({ branch, own, spent }) => {
      const part = h("i", { class: colourClass(branch), title: `${branchName(branch)}: ${amountText(own)}` });
      return styled(part, { width: `${(100 * spent) / (most || 1)}%` });
    });
    const cells = [h("span", {}, name), h("span", "bar flex-row", ...parts), h("span", {}, amountText(calls))];
    return linkTo(calls[0].prompt.seq, { class: "cost-row tabular" }, ...cells);
  };
  const highest = Math.max(...groups.map(({ calls }) => amount(calls)));
  const byTurn = groups.map(({ from, calls }) => {
    const to = Math.min(turns, from + span - 1);
    return drawRow(to > from ? `Turns ${from}–${to}` : `Turn ${from}`, calls, highest);
  });
  const spenders = branchesOf(all);
  const most = Math.max(...spenders.map(({ spent }) => spent));
  const byBranch = spenders.map(({ branch, own }) =>
    drawRow(h("span", "who flex-row", badge(branch), branchName(branch)), own, most),
  );
  const unit = costs.priced ? "Cost" : "Tokens";
  const element = h(
    "section",
    "costs",
    h("h2", {}, `${unit} by turn`),
    h("div", {}, ...byTurn),
    spenders.length > 1 && h("h2", {}, `${unit} by branch`),
    spenders.length > 1 && h("div", {}, ...byBranch),
    fold("Tokens and cost in full", () => [costByBranch(timeline), costByCall(timeline)]),
  );
  const mark = onChange((/** @type {number} */ passed) => {
    for (const [index, row] of byTurn.entries()) row.ariaCurrent = index === passed - 1 ? "step" : null;
  });
  return { element, show: (/** @type {number} */ cursor) => mark(countStarted(groups, cursor)) };
}
