/** What is known of the model calls in flight. None of it is in the journal, so none of it is replayed. */

import { secondsSince } from "../api/client.js";

/** The events that begin or end a call. */
const BOUNDS = ["prompted", "replied", "notice", "branch_reported"];

/** @typedef {{prompt: Prompted, seconds: number, progress?: Progress}} CallInFlight */

export class ProgressStore {
  /** The newest snapshot of each branch, and when its call began by `performance.now()`. @type {Map<string, {progress: Progress, began: number}>} */
  #snapshots = new Map();

  /** A snapshot can come just before or after the events of its call. @param {Progress} progress */
  take(progress) {
    const last = this.#snapshots.get(progress.branch);
    if (last && last.progress.call > progress.call) return;
    const began = performance.now() - 1000 * progress.seconds;
    // One that was slow on its way must not turn the clock back.
    this.#snapshots.set(progress.branch, {
      progress,
      began: last?.progress.call === progress.call ? Math.min(began, last.began) : began,
    });
  }

  clear() {
    this.#snapshots.clear();
  }

  /**
   * The branch's unanswered call, once the cursor has reached it.
   * @param {Branch} branch @param {number} cursor @returns {CallInFlight | undefined}
   */
  callOf({ id, timedEvents }, cursor) {
    const timed = timedEvents.findLast(({ event }) => BOUNDS.includes(event.type));
    if (timed?.event.type !== "prompted" || timed.time > cursor) return undefined;
    const [prompt, snapshot] = [timed.event, this.#snapshots.get(id)];
    if (snapshot?.progress.call !== prompt.call) return { prompt, seconds: secondsSince(prompt) };
    return { prompt, seconds: (performance.now() - snapshot.began) / 1000, progress: snapshot.progress };
  }
}
