/** The cost meter and the tables behind it. The true spend stays in view, beside the spend at the cursor. */

import { fill, h, onChange, table, write } from "../lib/dom.js";
import {
  branchName,
  costName,
  count,
  dollars,
  formatNumber,
  isByHand,
  isExternal,
  isModel,
  priceName,
  timeSpan,
} from "../lib/format.js";
import { badge } from "../lib/icons.js";

/** @typedef {import("./timeline.js").Timeline} Timeline */

const END = Number.POSITIVE_INFINITY;

/** @param {import("./costs.js").Spend} spend */
const reservedText = ({ openCost, openTokens, openAtMost }) =>
  openCost === null ? count(openTokens, "token") : costName(openCost, openAtMost);

/** @param {Price | null} price */
function priceNote(price) {
  if (!price) return "The model’s price is unknown.";
  if (price.source === "free") return "A local server with no key is free.";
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
    const cells = [
      ...[input, cache_read, cache_write, output].map(formatNumber),
      timeline.costs.free ? "free" : costName(spend.cost, spend.atMost),
      spend.openTokens ? reservedText(spend) : "–",
      ...(hasErrors ? [spend.cutOffs, spend.badCalls].map(formatNumber) : []),
    ];
    return h("tr", {}, h("th", { scope: "row" }, ...label), ...cells.map((cell) => h("td", {}, cell)));
  });
  const last = timeline.finishAt(cursor) ? "Estimated" : "Reserved";
  const columns = [heading, "Input", "Cache read", "Cache write", "Output", "Cost", last];
  return table(caption, hasErrors ? [...columns, "Cut-offs", "Bad calls"] : columns, rows);
}

/** @param {Timeline} timeline */
export function costByBranch(timeline, cursor = END) {
  const sent = [...timeline.branches.values()].filter(({ frames }) => frames[0].time <= cursor);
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

/** @param {Timeline} timeline @returns {{element: HTMLElement, show: (cursor?: number) => void}} */
export function drawMeter(timeline) {
  const { limits } = timeline.start;
  if (isExternal(timeline.start)) {
    const element = h("div", "meter");
    timeline.watchPlayer(() => {
      const [cost, note] = isByHand(timeline.player)
        ? ["No model", "Nothing to pay"]
        : ["Cost unknown", "The arcade calls no model here"];
      fill(element, h("span", "reading", h("b", {}, cost)), h("small", {}, note));
    });
    return { element, show() {} };
  }
  if (!isModel(timeline.start)) {
    const element = h(
      "div",
      "meter",
      h("span", "reading", h("b", {}, "No model")),
      h("span", "gauge"),
      h("small", {}, "No tokens, nothing to pay"),
    );
    return { element, show() {} };
  }
  const [reading, then, note] = [h("span", "reading"), h("span", "then"), h("small")];
  const [spent, later, reserved] = [h("i", "spent"), h("i", "later"), h("i", "reserved")];
  const breakdown = h("div", { class: "breakdown", popover: true });
  const button = h(
    "button",
    { class: "meter", title: "Cost by branch" },
    h("span", "readings", reading, then),
    h("span", "gauge", spent, later, reserved),
    note,
  );
  button.popoverTargetElement = breakdown;
  const { costs } = timeline;
  const cap = () => (costs.priced ? limits.max_cost : limits.max_tokens);
  const share = (/** @type {number} */ amount) => `${(100 * amount) / cap()}%`;
  let [whole, at] = [costs.sum(), END];

  const showWhole = onChange(() => {
    whole = costs.sum();
    const { cost, atMost, openCost, tokens, openTokens, calls, cutOffs, badCalls } = whole;
    if (costs.free) fill(reading, h("b", {}, "Free"), " on a local server");
    else if (cost === null) fill(reading, h("b", {}, formatNumber(tokens)), ` of ${count(cap(), "token")}`);
    else fill(reading, atMost && "at most ", h("b", {}, dollars(cost)), ` of ${dollars(cap())}`);
    reserved.style.width = share(openCost ?? openTokens);
    const facts = [
      costs.price ? count(tokens, "token") : "Cost unknown",
      openTokens && !costs.free
        ? `${reservedText(whole)} ${timeline.finish ? "estimated" : "reserved"}`
        : count(calls, "call"),
      cutOffs && count(cutOffs, "cut-off"),
      badCalls && count(badCalls, "bad call"),
    ];
    fill(note, facts.filter(Boolean).join(" · "));
  });
  const explanation =
    `The run stops at ${count(limits.max_tokens, "token")}, ${count(limits.max_turns, "turn")} of the lead ` +
    `or ${timeSpan(limits.max_seconds)}. A call reserves the most that it can use. ` +
    "One that never settles counts in full against the cap, as an estimate.";
  const drawBreakdown = () => {
    const title = h("h2", {}, `Tokens and cost${then.textContent && ", up to this point"}`);
    fill(breakdown, title, costByBranch(timeline, at), h("p", "hint", `${priceNote(costs.price)} ${explanation}`));
  };
  breakdown.addEventListener("beforetoggle", drawBreakdown);
  const refreshBreakdown = onChange(() => breakdown.matches(":popover-open") && drawBreakdown());

  const show = (cursor = END) => {
    at = cursor;
    showWhole(costs.revision);
    const { cost, atMost, tokens, calls } = costs.sum(undefined, cursor);
    write(
      then,
      tokens === whole.tokens ? "" : `${cost === null ? formatNumber(tokens) : costName(cost, atMost)} at this point`,
    );
    spent.style.width = share(cost ?? tokens);
    later.style.width = share((whole.cost ?? whole.tokens) - (cost ?? tokens));
    refreshBreakdown(`${costs.revision} ${calls} ${tokens} ${!timeline.finishAt(cursor)}`);
  };
  return { element: h("div", "spend", button, breakdown), show };
}
