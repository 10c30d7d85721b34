/** The Present link and the Share menu of a run. */

import { drawProblem, runAction } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { withSheets } from "../lib/stylesheets.js";

/** @param {string} name @param {string} detail */
const label = (name, detail) => [h("b", {}, name), h("small", {}, detail)];
/** @type {import("./exports.js").File[]} */
const FILES = [
  { format: "html", label: label("Replay (HTML)", "One file that replays offline, with its review") },
  { format: "jsonl", label: label("JSON Lines", "Every event, to verify or import") },
  { format: "atif", label: label("ATIF", "For other trace viewers") },
];

/** @param {RunSummary} run @param {Playback} playback */
export function drawSharing(run, playback) {
  const [menu, problem] = [h("div", { class: "files", popover: true }), drawProblem()];
  const button = h("button", "quiet", "Share");
  button.popoverTargetElement = menu;
  menu.append(problem);
  // The files take the problem line's place when the menu is first opened.
  button.onclick = () =>
    problem.isConnected &&
    runAction(button, problem, async () => {
      const { drawExports } = await withSheets("run/exports.js", import("./exports.js"));
      const { links, notes, show } = drawExports(run, playback.timeline, FILES);
      show();
      playback.watch(show);
      problem.replaceWith(...notes, ...links);
    });
  return [h("a", { class: "button quiet", href: `/runs/${run.id}/present` }, "Present"), button, menu];
}
