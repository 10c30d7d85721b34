/** The Present link and the Share menu of a run. */

import { h } from "../dom.js";
import { drawExports } from "./exports.js";

/** @param {"html" | "jsonl" | "atif"} format @param {string} name @param {string} detail */
const file = (format, name, detail) => ({ format, label: [h("b", {}, name), h("small", {}, detail)] });

/** @param {RunSummary} run @param {import("./playback.js").Playback} playback */
export function drawSharing(run, playback) {
  const { links, notes, show } = drawExports(run, playback.timeline, [
    file("html", "Replay (HTML)", "One file that replays offline, with its review"),
    file("jsonl", "JSON Lines", "Every event, to verify or import"),
    file("atif", "ATIF", "For other trace viewers"),
  ]);
  const menu = h("div", { class: "files", popover: true }, ...notes, ...links);
  const button = h("button", "quiet", "Share");
  button.popoverTargetElement = menu;
  playback.watch(show);
  return [h("a", { class: "button quiet", href: `/runs/${run.id}/present` }, "Present"), button, menu];
}
