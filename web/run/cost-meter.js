/** The cost meter. The true spend stays in view, beside the spend at the cursor. */

import { fill, h, onChange, write } from "../lib/dom.js";
import { showError } from "../lib/errors.js";
import { callsModel, costName, count, dollars, formatNumber, isByHand, joinFacts } from "../lib/format.js";
import { withSheets } from "../lib/stylesheets.js";
import { reservedText } from "./costs.js";

const END = Number.POSITIVE_INFINITY;

/** For the planner, a person or an outside agent. @param {Timeline} timeline */
function drawUnmetered(timeline) {
  const element = h("div", "meter tabular");
  /** @param {string} cost @param {string} note @param {Child} [gauge] */
  const show = (cost, note, gauge) =>
    fill(element, h("span", "reading muted", h("b", {}, cost)), gauge, h("small", {}, note));
  timeline.watchPlayer(() => {
    if (!timeline.external) show("No model", "No tokens, nothing to pay", h("span", "gauge"));
    else if (isByHand(timeline.player)) show("No model", "Nothing to pay");
    else show("Cost unknown", "The arcade calls no model here");
  });
  return element;
}

/** @param {Timeline} timeline @returns {{element: HTMLElement, show: (cursor?: number) => void}} */
export function drawMeter(timeline) {
  const { limits } = timeline.start;
  if (!callsModel(timeline.start)) return { element: drawUnmetered(timeline), show() {} };
  const [reading, then, note] = [h("span", "reading muted"), h("span", "then"), h("small")];
  const [spent, later, reserved] = [h("i", "spent"), h("i", "later"), h("i", "reserved")];
  const breakdown = h("div", { class: "breakdown", popover: true });
  const button = h(
    "button",
    { class: "meter tabular", title: "Cost by branch" },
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
    fill(note, joinFacts(...facts));
  });
  const drawBreakdown = () =>
    withSheets("run/cost-tables.js", import("./cost-tables.js")).then(
      (tables) => fill(breakdown, ...tables.drawCostBreakdown(timeline, at, !!then.textContent)),
      (error) => showError(breakdown, error),
    );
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
