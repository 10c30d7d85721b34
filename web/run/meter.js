/** The cost meter and the tables behind it. They show the run's true state, wherever the cursor is. */

import { fill, h, onChange, table } from "../dom.js";
import { badge } from "../marks.js";
import { branchName, count, dollars, figure, isExternal, isModel } from "../words.js";

/** @typedef {import("./timeline.js").Timeline} Timeline */

/** @param {Timeline} timeline */
const unsettled = (timeline) => (timeline.finish ? "estimated" : "reserved");

/** @param {import("./ledger.js").Spend} spend */
const held = ({ openCost, openTokens }) => (openCost === null ? count(openTokens, "token") : dollars(openCost));

/**
 * @param {Timeline} timeline
 * @param {string} caption
 * @param {string} heading
 * @param {[Child[], import("./ledger.js").Call[]][]} groups
 */
function costTable(timeline, caption, heading, groups) {
  const rows = groups.map(([label, calls]) => {
    const spend = timeline.ledger.sum(calls);
    const { input, cache_read, cache_write, output } = spend.usage;
    const cells = [
      ...[input, cache_read, cache_write, output].map(figure),
      dollars(spend.cost),
      spend.openTokens ? held(spend) : "–",
    ];
    return h("tr", {}, h("th", { scope: "row" }, ...label), ...cells.map((cell) => h("td", {}, cell)));
  });
  const last = timeline.finish ? "Estimated" : "Reserved";
  return table(caption, [heading, "Input", "Cache read", "Cache write", "Output", "Cost", last], rows);
}

/** @param {Timeline} timeline */
export function costByBranch(timeline) {
  const calls = [...timeline.ledger.calls.values()];
  /** @type {Parameters<typeof costTable>[3]} */
  const groups = [...timeline.branches.keys()].map((id) => [
    [badge(id), ` ${branchName(id)}`],
    calls.filter((call) => call.prompt.branch === id),
  ]);
  return costTable(timeline, "Cost by branch", "Branch", [...groups, [["Whole run"], calls]]);
}

/** @param {Timeline} timeline */
export function costByCall(timeline) {
  /** @type {Parameters<typeof costTable>[3]} */
  const groups = [...timeline.ledger.calls].map(([number, call]) => [
    [badge(call.prompt.branch), ` Call ${number}`],
    [call],
  ]);
  return costTable(timeline, "Cost by call", "Call", groups);
}

/** @param {Timeline} timeline */
export function drawMeter(timeline) {
  const { agent, limits } = timeline.start;
  if (isExternal(agent)) {
    const reading = h("span", "reading", h("b", {}, "Cost unknown"));
    return { element: h("div", "meter", reading, h("small", {}, "The arcade calls no model here")), show() {} };
  }
  if (!isModel(agent)) {
    const element = h(
      "div",
      "meter",
      h("span", "reading", h("b", {}, "No model")),
      h("span", "gauge"),
      h("small", {}, "No tokens, nothing to pay"),
    );
    return { element, show() {} };
  }
  const [reading, note] = [h("span", "reading"), h("small")];
  const [spent, reserved] = [h("i", "spent"), h("i", "reserved")];
  const breakdown = h("div", { class: "breakdown", popover: true });
  const button = h(
    "button",
    { class: "meter", title: "Cost by branch" },
    reading,
    h("span", "gauge", spent, reserved),
    note,
  );
  button.popoverTargetElement = breakdown;
  const redraw = onChange(() => {
    const spend = timeline.ledger.sum();
    const { cost, openCost, tokens, openTokens } = spend;
    const cap = cost === null ? limits.max_tokens : limits.max_cost;
    if (cost === null) fill(reading, h("b", {}, figure(tokens)), ` of ${count(cap, "token")}`);
    else fill(reading, h("b", {}, dollars(cost)), ` of ${dollars(cap)}`);
    spent.style.width = `${(100 * (cost ?? tokens)) / cap}%`;
    reserved.style.width = `${(100 * (openCost ?? openTokens)) / cap}%`;
    const open = openTokens ? `${held(spend)} ${unsettled(timeline)}` : count(spend.calls, "call");
    fill(note, `${cost === null ? "Cost unknown" : count(tokens, "token")} · ${open}`);
    const explanation =
      `The run stops at ${count(limits.max_tokens, "token")}, ${count(limits.max_turns, "turn")} of the lead ` +
      `or ${count(limits.max_seconds, "second")}. A call reserves the most that it can use. ` +
      "One that never settles counts in full against the cap, as an estimate.";
    fill(breakdown, h("h2", {}, "Tokens and cost"), costByBranch(timeline), h("p", "hint", explanation));
  });
  return { element: h("div", "spend", button, breakdown), show: () => redraw(timeline.ledger.revision) };
}
