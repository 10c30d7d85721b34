/** Feeds a run's journal into a timeline. */

import { getJournal } from "../api/client.js";
import { loadFamily } from "../boards/board.js";
import { failUnreachable, isModel } from "../lib/format.js";
import { Timeline } from "./timeline.js";

/**
 * Resolves with the events so far, so that a screen draws them in one go.
 * @param {string} id @param {import("./progress.js").ProgressStore} [progress] is given what a model sends
 * @returns {Promise<{timeline: Timeline, onEvents: (listener: () => void) => void}>}
 */
export async function loadTimeline(id, progress) {
  const [start, ...rest] = /** @type {[EventOf<"run_started">, ...RunEvent[]]} */ (await getJournal(id));
  await loadFamily(start.scene);
  const timeline = new Timeline(start);
  for (const event of rest) timeline.add(event);
  let notify = () => {};
  /** @type {import("../api/event-stream.js").Feed<RunEvent>} */
  const feed = {
    stream: () =>
      `/api/runs/${id}/events?after=${timeline.timedEvents.length}${progress && isModel(start) ? "&progress=true" : ""}`,
    poll: () => getJournal(id, timeline.timedEvents.length),
    take(event) {
      if (event.seq <= timeline.timedEvents.length) return;
      timeline.add(event);
      notify();
    },
    ended: () => timeline.finish !== undefined,
    progress,
  };
  if (!timeline.finish) (await import("../api/event-stream.js").catch(failUnreachable)).follow(feed);
  /** @param {() => void} listener */
  const onEvents = (listener) => {
    notify = listener;
  };
  return { timeline, onEvents };
}
