/** Feeds a run's stream into a timeline, and says so when the stream is lost. */

import { followRun } from "../api.js";
import { h, write } from "../dom.js";
import { Timeline } from "../run/timeline.js";

/**
 * Resolves once the events that existed when the page opened are in, so that a screen draws them in one go.
 * @param {RunSummary} run @returns {Promise<{timeline: Timeline, onGrowth: (listener: () => void) => void}>}
 */
export function connect(run) {
  const toast = h("p", { class: "toast", role: "status" });
  document.body.append(toast);
  return new Promise((resolve) => {
    /** @type {Timeline} */
    let timeline;
    let grew = () => {};
    /** @param {() => void} listener */
    const onGrowth = (listener) => {
      grew = listener;
    };
    followRun(
      run.id,
      (event) => {
        if (event.type === "run_started") timeline = new Timeline(event);
        else timeline.add(event);
        if (event.seq >= run.last_seq) resolve({ timeline, onGrowth });
        grew();
      },
      (connected) => write(toast, connected ? "" : "Connection lost. Reconnecting; nothing will be missed."),
    );
  });
}
