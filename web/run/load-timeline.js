/** Feeds a run's journal into a timeline. */

import { getJournal } from "../api/runs.js";
import { loadFamily } from "../boards/board.js";
import { failUnreachable } from "../lib/errors.js";
import { isModel } from "../lib/format.js";
import { Timeline } from "./timeline.js";

/**
 * Resolves with the events so far, so that a screen draws them in one go. `progress` exists while a model plays.
 * @param {string} id @param {boolean} [withProgress] whether to stream the model's calls in flight
 */
export async function loadTimeline(id, withProgress = false) {
  const [start, ...rest] = /** @type {[EventOf<"run_started">, ...RunEvent[]]} */ (await getJournal(id));
  await loadFamily(start.scene);
  const timeline = new Timeline(start);
  for (const event of rest) timeline.add(event);
  let notify = () => {};
  const live = timeline.finish ? undefined : await import("./follow.js").catch(failUnreachable);
  const progress = live?.followRun(id, timeline, withProgress && isModel(start), () => notify());
  return { timeline, progress, onEvents: (/** @type {() => void} */ listener) => (notify = listener) };
}
