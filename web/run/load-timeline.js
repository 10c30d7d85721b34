/** Feeds a run's journal into a timeline. */

import { getJournal } from "../api/runs.js";
import { failUnreachable } from "../lib/errors.js";
import { callsModel } from "../lib/format.js";
import { timelineOf } from "./timeline.js";

/**
 * Resolves with the events so far, so that a screen draws them in one go. `progress` exists while a model plays.
 * @param {string} id @param {boolean} [withProgress] whether to stream the model's calls in flight
 */
export async function loadTimeline(id, withProgress = false) {
  const timeline = await timelineOf(await getJournal(id));
  let notify = () => {};
  const live = timeline.finish ? undefined : await import("./follow.js").catch(failUnreachable);
  const progress = live?.followRun(id, timeline, withProgress && callsModel(timeline.start), () => notify());
  return { timeline, progress, onEvents: (/** @type {() => void} */ listener) => (notify = listener) };
}
