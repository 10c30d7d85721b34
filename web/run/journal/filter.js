/** Filter and search: the controls, and which events they let through. The journal and the trace share them. */

import { h, write } from "../../lib/dom.js";
import { branchName, formatNumber } from "../../lib/format.js";
import { endedWell, searchText } from "./event-text.js";

const TOOL_CALLS = "Tool calls";
/** @type {Record<string, (event: RunEvent) => boolean>} */
const KINDS = {
  "All events": () => true,
  "All but moves": ({ type }) => type !== "moved",
  Moves: ({ type }) => ["moved", "rejected", "rewound"].includes(type),
  Plans: ({ type }) => type === "checkpoint" || type === "remembered",
  Hints: ({ type }) => type === "hint",
  "Model calls": ({ type }) => type === "prompted" || type === "replied",
  "Cut-offs": (event) => event.type === "replied" && event.stop === "cut_off",
  [TOOL_CALLS]: ({ type }) => type.startsWith("tool_"),
  "Bad calls": (event) => event.type === "notice" && event.kind === "correction",
  Observations: ({ type }) => type === "observed",
  Helpers: ({ type }) => type.startsWith("helper_"),
  "Tasks, reports": ({ type }) => type.startsWith("branch_"),
  Notices: ({ type }) => type === "notice" || type === "resumed" || type.startsWith("run_"),
};

/** A bad call from outside gets no correction. @param {RunEvent} event @param {boolean} external */
function wentWrong(event, external) {
  switch (event.type) {
    case "replied":
      return event.stop !== "done";
    case "tool_returned":
      return event.status === "not_run" || (external && event.status === "invalid");
    case "helper_finished":
      return event.status !== "ok";
    case "branch_reported":
      return !endedWell(event) || !!event.replay.error || (!!event.solves && !event.replay.solved);
    case "notice":
      return !["info", "wait", "adoption"].includes(event.kind);
    case "run_finished":
      return event.outcome !== "solved" && event.outcome !== "claimed";
    default:
      return event.type === "rejected";
  }
}

/**
 * @param {Timeline} timeline
 * @param {object} host
 * @param {() => void} host.change
 * @param {(direction: 1 | -1) => void} host.step goes to the next or the previous match
 * @param {(seq: number) => boolean} host.isMistake by the review
 * @param {boolean} [host.listsCalls] whether it lists tool calls, and not only their effects
 * @param {Child[]} links
 */
export function drawFilter(timeline, { change, step, isMistake, listsCalls }, links = []) {
  const query = h("input", { type: "search", "aria-label": "Search", placeholder: "Search all text", maxlength: 200 });
  const branch = h("select", { "aria-label": "Branch" }, h("option", { value: "" }, "All branches"));
  const kinds = Object.keys(KINDS).filter((name) => listsCalls || name !== TOOL_CALLS);
  const kind = h("select", { "aria-label": "Kind of event" }, ...kinds.map((x) => h("option", {}, x)));
  const problems = h("input", { type: "checkbox" });
  const matchCount = h("span", { role: "status" });
  /** @param {1 | -1} direction @param {string} name @param {string} sign */
  const stepper = (direction, name, sign) =>
    h("button", { "aria-label": name, title: name, onclick: () => step(direction) }, sign);
  const steppers = [stepper(-1, "Previous match", "↑"), stepper(1, "Next match", "↓")];
  const reset = h("button", "quiet", "Clear");
  const results = h("p", { class: "results flex-row", hidden: true }, matchCount, reset, ...steppers);
  const label = h("label", "flex-row", problems, "Problems only");
  const element = h("search", "event-filter wrap-row", query, label, branch, kind, ...links, results);

  const filter = {
    element,
    active: false,
    wantsGrades: () => problems.checked,
    /** @type {RegExp | undefined} */
    pattern: undefined,
    /** @param {RunEvent} event */
    passes: (event) =>
      (!chosen.branch || event.branch === chosen.branch) &&
      chosen.kind(event) &&
      (!chosen.problems || wentWrong(event, timeline.external) || (event.type === "moved" && isMistake(event.seq))) &&
      (!filter.pattern || searchText(event, timeline).search(filter.pattern) >= 0),
    clear() {
      [query.value, branch.value, kind.selectedIndex, problems.checked] = ["", "", 0, false];
      read();
    },
    /** @param {number} found @param {number} place the current match, from 1, or 0 */
    show(found, place) {
      for (const id of [...timeline.branches.keys()].slice(branch.length - 1)) {
        branch.append(h("option", { value: id }, branchName(id)));
      }
      const amount = `${formatNumber(found)} ${found === 1 ? "match" : "matches"}`;
      write(
        matchCount,
        !filter.active ? "" : !found ? "No matches" : place ? `${formatNumber(place)} of ${amount}` : amount,
      );
      for (const button of steppers) button.disabled = !found;
    },
  };
  const choices = () => ({ branch: branch.value, kind: KINDS[kind.value], problems: problems.checked });
  let chosen = choices();
  const read = () => {
    const text = query.value.trim();
    chosen = choices();
    filter.pattern = text ? new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "gi") : undefined;
    filter.active = !!(text || branch.value || kind.selectedIndex || problems.checked);
    results.hidden = !filter.active;
    change();
  };
  element.oninput = read;
  query.onkeydown = ({ key, shiftKey }) => {
    if (key === "Enter" && filter.active) step(shiftKey ? -1 : 1);
  };
  reset.onclick = () => {
    filter.clear();
    query.focus();
  };
  return filter;
}
