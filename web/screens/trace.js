/** Every event of a run in the journal's own order, each at an anchor. */

import { exportUrl, getRun, picturesOf } from "../api.js";
import { fill, fold, h, onChange } from "../dom.js";
import { badge, tint } from "../marks.js";
import { costByBranch, costByCall } from "../run/meter.js";
import { drawOutcome, drawTelling, tell } from "../run/telling.js";
import { drawHeading } from "../run/view.js";
import { branchName, count, isExternal, isModel } from "../words.js";
import { connect } from "./connection.js";

export const STYLES = ["run", "journal"];

/** @param {RunEvent} event @param {EventOf<"run_started">} start */
function drawRow(event, start) {
  const { seq, branch, type } = event;
  const seconds = (Date.parse(event.at) - Date.parse(start.at)) / 1000;
  const json = fold(type, () => [
    h("pre", {}, JSON.stringify(event, null, 2)),
    h("a", { href: `/runs/${start.run}#e${seq}` }, "See the board at this event"),
  ]);
  json.classList.add("raw");
  return h(
    "li",
    { id: `e${seq}`, class: `row ${type} ${tint(branch)}`, "data-branch": branch },
    h("a", { class: "seq", href: `#e${seq}` }, `#${seq}`),
    h("small", "when", `${seconds.toFixed(2)} s`),
    badge(branch),
    drawTelling(tell(event, picturesOf(start.run), isExternal(start.agent))),
    json,
  );
}

/** @param {HTMLElement} main @param {string} id */
export async function show(main, id) {
  const run = await getRun(id);
  document.title = `Trace of ${run.title} · Agent Arcade`;
  const { timeline, onGrowth } = await connect(id);
  const [list, costs, tally] = [h("ol", "rows panel"), h("div", "costs"), h("p", "tally")];
  const branches = h("select", {}, h("option", { value: "" }, "All branches"));
  const moves = h("input", { type: "checkbox", checked: true });
  /** @param {HTMLElement} row */
  const sift = (row) => {
    const elsewhere = branches.value !== "" && row.dataset.branch !== branches.value;
    row.hidden = elsewhere || (!moves.checked && row.classList.contains("moved"));
    return row;
  };
  const onchange = () => list.querySelectorAll("li").forEach(sift);
  const calls = h(
    "details",
    { class: "fold", ontoggle: () => showCosts(Number.NaN) },
    h("summary", {}, "Cost of each call"),
    h("div"),
  );
  const showCosts = onChange((/** @type {number} */ _revision) => {
    fill(costs, costByBranch(timeline));
    if (calls.open) calls.lastChild?.replaceWith(costByCall(timeline));
  });

  let drawn = 0;
  const draw = () => {
    for (; drawn < timeline.beats.length; drawn++)
      list.append(sift(drawRow(timeline.beats[drawn].event, timeline.start)));
    for (const branch of [...timeline.branches.keys()].slice(branches.length - 1)) {
      branches.append(h("option", { value: branch }, branchName(branch)));
    }
    fill(
      tally,
      drawOutcome(timeline.finish?.event.outcome),
      ` ${count(drawn, "event")}`,
      timeline.external && " · cost unknown",
    );
    showCosts(timeline.ledger.revision);
  };
  draw();
  onGrowth(draw);

  const watch = h("a", { class: "button primary", href: `/runs/${id}` }, "Watch this run");
  const download = h("a", { class: "button", href: exportUrl(id), download: true }, "Export JSON Lines");
  const atif = h("a", { class: "button", href: exportUrl(id, "atif"), download: true }, "Export ATIF");
  fill(
    main,
    h(
      "div",
      "page trace",
      h("header", {}, drawHeading(timeline.start, run.imported), h("div", "actions", download, atif, watch)),
      isModel(run.agent) && h("section", { class: "panel ledger", "aria-label": "Cost" }, costs, calls),
      h(
        "div",
        { class: "filters", onchange },
        tally,
        h("label", "inline", moves, "Show moves"),
        h("label", "inline", "Branch", branches),
      ),
      list,
    ),
  );
  // The rows did not exist when the browser looked for the anchor.
  if (location.hash) location.replace(location.hash);
}
