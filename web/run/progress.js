/** What is known of the model calls in flight. None of it is in the journal, so none of it is replayed. */

import { secondsSince } from "../api/client.js";

/** The events that begin or end a call. */
const BOUNDS = ["prompted", "replied", "notice", "branch_reported"];

/** @typedef {{prompt: Prompted, seconds: number, progress?: Progress}} CallInFlight */

/** A plug-in agent's calls overlap, and all of a turn's end before the next. @param {TimedEvent[]} timedEvents */
function newestOpenCall(timedEvents) {
  const last = timedEvents.findLast(({ event }) => event.type === "prompted" || event.type === "resumed")?.event;
  if (last?.type !== "prompted" || !last.prompt)
    return timedEvents.findLast(({ event }) => BOUNDS.includes(event.type));
  const ended = new Set();
  return timedEvents.findLast(({ event }) => {
    if (event.type === "replied") ended.add(event.call);
    else if (event.type === "notice") ended.add(event.failed_call ?? event.releases);
    return event.type === "prompted"
      ? !ended.has(event.call)
      : ["observed", "resumed", "branch_reported"].includes(event.type);
  });
}

export class ProgressStore {
  /** The newest snapshot of each call, and when it began by `performance.now()`. @type {Map<number, {progress: Progress, began: number}>} */
  #snapshots = new Map();

  /** A snapshot can come just before or after the events of its call. @param {Progress} progress */
  take(progress) {
    const last = this.#snapshots.get(progress.call);
    const began = performance.now() - 1000 * progress.seconds;
    // One that was slow on its way must not turn the clock back.
    this.#snapshots.set(progress.call, { progress, began: Math.min(began, last?.began ?? began) });
  }

  clear() {
    this.#snapshots.clear();
  }

  /**
   * The branch's unanswered call, once the cursor has reached it.
   * @param {Branch} branch @param {number} cursor @returns {CallInFlight | undefined}
   */
  callOf({ timedEvents }, cursor) {
    const timed = newestOpenCall(timedEvents);
    if (timed?.event.type !== "prompted" || timed.time > cursor) return undefined;
    const [prompt, snapshot] = [timed.event, this.#snapshots.get(timed.event.call)];
    if (!snapshot) return { prompt, seconds: secondsSince(prompt) };
    return { prompt, seconds: (performance.now() - snapshot.began) / 1000, progress: snapshot.progress };
  }
}
