/** Keeps the timeline of a run in play up to date. */

import { follow } from "../api/event-stream.js";
import { getJournal } from "../api/runs.js";
import { ProgressStore } from "./progress.js";

/** @param {string} id @param {Timeline} timeline @param {boolean} withProgress @param {() => void} onEvent */
export function followRun(id, timeline, withProgress, onEvent) {
  const { timedEvents } = timeline;
  const progress = withProgress ? new ProgressStore() : undefined;
  follow({
    stream: () => `/api/runs/${id}/events?after=${timedEvents.length}${progress ? "&progress=true" : ""}`,
    poll: () => getJournal(id, timedEvents.length),
    take(event) {
      if (event.seq <= timedEvents.length) return;
      timeline.add(event);
      onEvent();
    },
    ended: () => timeline.finish !== undefined,
    progress,
  });
  return progress;
}
