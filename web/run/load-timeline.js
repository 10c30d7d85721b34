/** Feeds a run's journal into a timeline. */

import { getJournal } from "../api/client.js";
import { loadFamily } from "../boards/board.js";
import { isModel, unanswered } from "../lib/format.js";
import { Timeline } from "./timeline.js";

/**
 * Resolves with the events so far, so that a screen draws them in one go.
 * @param {string} id @param {import("./progress.js").ProgressStore} [progress] is given what a model sends
 * @returns {Promise<{timeline: Timeline, onGrowth: (listener: () => void) => void}>}
 */
export async function connect(id, progress) {
  const [start, ...rest] = /** @type {[EventOf<"run_started">, ...RunEvent[]]} */ (await getJournal(id));
  await loadFamily(start.scene);
  const timeline = new Timeline(start);
  for (const event of rest) timeline.add(event);
  let grew = () => {};
  /** @type {import("../api/event-stream.js").Feed<RunEvent>} */
  const feed = {
    stream: () =>
      `/api/runs/${id}/events?after=${timeline.beats.length}${progress && isModel(start) ? "&progress=true" : ""}`,
    poll: () => getJournal(id, timeline.beats.length),
    take(event) {
      if (event.seq <= timeline.beats.length) return;
      timeline.add(event);
      grew();
    },
    ended: () => timeline.finish !== undefined,
    progress,
  };
  if (!timeline.finish) (await import("../api/event-stream.js").catch(unanswered)).follow(feed);
  /** @param {() => void} listener */
  const onGrowth = (listener) => {
    grew = listener;
  };
  return { timeline, onGrowth };
}
