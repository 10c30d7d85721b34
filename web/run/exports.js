/** A run's files. Each is offered once it would be whole, and until then the page says what it waits for. */

import { downloadLink } from "../api/download.js";
import { poll } from "../api/poll.js";
import { exportUrl, isForkable, publishesSeed } from "../api/runs.js";
import { drawProblem } from "../lib/actions.js";
import { h, onChange, set, write } from "../lib/dom.js";

const POLL = 2000;

/** @typedef {{format: "html" | "jsonl" | "atif", label: Child[], class?: string}} File */

/** `show` is to be called when the timeline has grown. @param {RunSummary} run @param {Timeline} timeline @param {File[]} files */
export function drawExports({ id, race }, timeline, files) {
  const [wait, problem] = [h("p", { class: "alert", role: "status" }), drawProblem()];
  const links = files.map((file) => downloadLink({ class: file.class, role: "link" }, problem, ...file.label));
  /** @param {string} why empty when nothing is awaited @param {string[]} ready */
  const offer = (why, ready = []) => {
    write(wait, why);
    for (const [index, { format }] of files.entries()) {
      const waits = !!why && !ready.includes(format);
      set(links[index], { href: !waits && exportUrl(id, format), "aria-disabled": waits && "true" });
    }
  };

  const showEnd = onChange((/** @type {RunFinished | undefined} */ end) => {
    if (!end) return offer("Wait for the run to end: until then, its files could not be replayed or imported.");
    if (publishesSeed(end)) return offer("");
    const others = race ? "the race" : "the sweep’s other runs of this board";
    offer(`Wait for ${others} to end: until then, a replay or a JSON Lines file could give the answer away.`, ["atif"]);
    // If the run has gone meanwhile, a press says so.
    poll(() => isForkable(id, end.seq), POLL)
      .catch(() => {})
      .then(() => offer(""));
  });
  return { links, notes: [wait, problem], show: () => showEnd(timeline.finish?.event) };
}
