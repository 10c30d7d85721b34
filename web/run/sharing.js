/** The Present link and the Share menu of a run. */

import { exportUrl } from "../api.js";
import { h } from "../dom.js";

/** @param {RunSummary} run @param {import("./playback.js").Playback} playback */
export function drawSharing({ id }, playback) {
  /** @param {"html" | "jsonl" | "atif"} format @param {string} name @param {string} detail */
  const file = (format, name, detail) =>
    h("a", { href: exportUrl(id, format), download: true }, h("b", {}, name), h("small", {}, detail));
  const finished = [
    file("html", "Replay (HTML)", "One file that replays offline, with its review"),
    file("atif", "ATIF", "For other trace viewers"),
  ];
  const menu = h(
    "div",
    { class: "files", popover: true },
    finished[0],
    file("jsonl", "JSON Lines", "Every event, to verify or import"),
    finished[1],
  );
  const button = h("button", "quiet", "Share");
  button.popoverTargetElement = menu;
  playback.watch(() => {
    for (const link of finished) link.hidden = !playback.timeline.finish;
  });
  return [h("a", { class: "button quiet", href: `/runs/${id}/present` }, "Present"), button, menu];
}
