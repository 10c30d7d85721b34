/** A run's tokens and cost by branch and by call. */

import { h } from "../lib/dom.js";
import { branchName, costName, count, formatNumber, priceName, rolePrices, timeSpan } from "../lib/format.js";
import { badge } from "../lib/icons.js";
import { table, tableRow } from "../lib/table.js";
import { isFree, reservedText } from "./costs.js";

const END = Number.POSITIVE_INFINITY;

/** @param {Timeline["costs"]} costs */
function priceNote({ price, explorerPrice, free }) {
  if (explorerPrice && !free) return rolePrices(price, explorerPrice);
  if (!price) return "The model’s price is unknown.";
  if (free) return "A local server with no key is free.";
  if (price.source === "assumed") return `The model has no listed price, and is assumed to cost ${priceName(price)}.`;
  return `The price${price.source === "user" ? ", as its user gave it," : ""} is ${priceName(price)}.`;
}

/**
 * @param {Timeline} timeline
 * @param {string} caption
 * @param {string} heading
 * @param {[Child[], import("./costs.js").Call[]][]} groups
 */
function costTable(timeline, caption, heading, groups, cursor = END) {
  const { cutOffs, badCalls } = timeline.costs.sum();
  const hasErrors = cutOffs + badCalls > 0;
  const rows = groups.map(([label, calls]) => {
    const spend = timeline.costs.sum(calls, cursor);
    const { input, cache_read, cache_write, output } = spend.usage;
    const free = timeline.costs.free || (calls.length > 0 && calls.every(({ price }) => isFree(price)));
    const cells = [
      ...[input, cache_read, cache_write, output].map(formatNumber),
      free ? "free" : costName(spend.cost, spend.atMost),
      spend.openTokens ? reservedText(spend) : "–",
      ...(hasErrors ? [spend.cutOffs, spend.badCalls].map(formatNumber) : []),
    ];
    return tableRow(label, cells);
  });
  const last = timeline.finishAt(cursor) ? "Estimated" : "Reserved";
  const columns = [heading, "Input", "Cache read", "Cache write", "Output", "Cost", last];
  return table(caption, hasErrors ? [...columns, "Cut-offs", "Bad calls"] : columns, rows);
}

/** @param {Timeline} timeline */
export function costByBranch(timeline, cursor = END) {
  const sent = [timeline.lead, ...timeline.explorersAt(cursor)];
  const calls = [...timeline.costs.calls.values()];
  /** @type {Parameters<typeof costTable>[3]} */
  const groups = sent.map(({ id }) => [
    [badge(id), ` ${branchName(id)}`],
    calls.filter((call) => call.prompt.branch === id),
  ]);
  return costTable(timeline, "Cost by branch", "Branch", [...groups, [["Whole run"], calls]], cursor);
}

/** @param {Timeline} timeline */
export function costByCall(timeline) {
  /** @type {Parameters<typeof costTable>[3]} */
  const groups = [...timeline.costs.calls].map(([number, call]) => [
    [badge(call.prompt.branch), ` Call ${number}`],
    [call],
  ]);
  return costTable(timeline, "Cost by call", "Call", groups);
}

/** What the cost meter opens. @param {Timeline} timeline @param {number} cursor @param {boolean} partial whether more is spent after it */
export function drawCostBreakdown(timeline, cursor, partial) {
  const { limits } = timeline.start;
  const explanation =
    `${priceNote(timeline.costs)} The run stops at ${count(limits.max_tokens, "token")}, ` +
    `${count(limits.max_turns, "turn")} of the lead or ${timeSpan(limits.max_seconds)}. ` +
    "A call reserves the most that it can use. One that never settles counts in full against the cap, as an estimate.";
  const title = h("h2", {}, `Tokens and cost${partial ? ", up to this point" : ""}`);
  return [title, costByBranch(timeline, cursor), h("p", "hint", explanation)];
}
