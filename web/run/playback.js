/** The cursor, the branch that it is on, and the clock that moves it. */

import { prefersStillness } from "../lib/dom.js";
import { LEAD } from "../lib/format.js";
import { visitSignal } from "../lib/lifecycle.js";
import { begun, latest } from "./timeline.js";

/** Milliseconds behind a live model at which playback starts to hurry. */
const SLACK = 3000;
/** A seek across more events than this is a leap. Leaps that come within `REST` milliseconds of each other are a rush. */
const LEAP = 40;
const REST = 150;

export class Playback {
  cursor = 0;
  speed = 1;
  playing = true;
  /** The branch on the big board. */
  focus = LEAD;
  /** Whether the scrubber is being swept too fast for anyone to read. Heavy panels may wait until it is not. */
  rushing = false;
  /** Brings the board into view when the viewer has gone to an event. */
  onVisit = () => {};
  #leapt = false;
  #resting = 0;
  /** How many events there were when the viewer last kept up with the run. */
  #seen;
  /** Whether the viewer keeps up with the run. Going back in time ends it, and reaching the end resumes it. */
  #following = true;
  #chases;
  #frame = 0;
  #visit = visitSignal();
  /** @type {number | undefined} */
  #then;
  /** @type {(() => void)[]} */
  #views = [];

  /** @param {import("./timeline.js").Timeline} timeline @param {boolean} chases whether someone is playing live */
  constructor(timeline, chases) {
    this.timeline = timeline;
    this.#chases = chases;
    this.#seen = timeline.beats.length;
  }

  /** Whether the cursor is at the newest event, or on its way there without having been moved back. */
  get keepingUp() {
    return this.atEnd || (this.#following && this.playing);
  }

  get #away() {
    return this.#chases && !this.keepingUp;
  }

  /** The events that have come since the viewer left a live run's present. Undefined for a viewer who has not. */
  get news() {
    const { beats, finish } = this.timeline;
    const news = beats.length - this.#seen;
    return this.#away && (news || !finish) ? news : undefined;
  }

  /** The event that the cursor is on: of several at one time, that of the branch in focus. */
  get beat() {
    const any = latest(this.timeline.moments, this.cursor) ?? this.timeline.beats[0];
    const own = latest(this.timeline.branch(this.focus).beats, this.cursor);
    return own?.time === any.time ? own : any;
  }

  /** Whether pieces are drawn on their way between cells. */
  get gliding() {
    return this.playing && !prefersStillness();
  }

  get atEnd() {
    return this.cursor >= this.timeline.duration;
  }

  get over() {
    return this.atEnd && this.timeline.finish !== undefined;
  }

  /** @param {() => void} view called in each frame in which anything may have changed */
  watch(view) {
    this.#views.push(view);
    this.wake();
  }

  /** Asks for a frame. Call it when the timeline has grown. */
  wake() {
    this.#frame ||= requestAnimationFrame((now) => this.#tick(now));
  }

  /** @param {number} time */
  seek(time, playing = this.playing) {
    const { moments, duration } = this.timeline;
    const leap = Math.abs(begun(moments, time) - begun(moments, this.cursor)) > LEAP;
    [this.rushing, this.#leapt] = [leap && this.#leapt, leap];
    clearTimeout(this.#resting);
    this.#resting = 0;
    this.cursor = Math.max(0, Math.min(time, duration));
    this.playing = playing;
    this.#following = this.atEnd;
    this.wake();
  }

  #rest() {
    if (this.rushing) this.wake();
    [this.rushing, this.#leapt] = [false, false];
  }

  /** Pauses on an event, with its branch's board unless another is named. @param {Beat} beat */
  visit({ event, time }, branch = event.branch, reveal = true) {
    this.focus = this.timeline.branch(branch).id;
    this.seek(time, false);
    if (reveal) this.onVisit();
  }

  toggle() {
    if (this.over) this.seek(0, true);
    else this.seek(this.cursor, !this.playing);
  }

  skipToEnd() {
    this.seek(this.timeline.duration, true);
  }

  /** Pauses on the next or the previous event: an explorer's own, while it is in focus. @param {1 | -1} direction */
  step(direction) {
    const among = (/** @type {Beat[]} */ beats) => {
      const passed = begun(beats, this.cursor);
      return direction > 0 ? beats[passed] : beats.findLast(({ time }) => time < beats[passed - 1]?.time);
    };
    const own = this.focus === LEAD ? undefined : among(this.timeline.branch(this.focus).beats);
    this.seek((own ?? among(this.timeline.moments))?.time ?? this.cursor, false);
  }

  /** @param {number} now */
  #tick(now) {
    if (this.#visit.aborted) return;
    this.#frame = 0;
    if (this.playing) {
      const { duration } = this.timeline;
      const hurry = this.#chases && this.#following ? Math.max(1, (duration - this.cursor) / SLACK) : 1;
      this.cursor = Math.min(duration, this.cursor + (now - (this.#then ?? now)) * this.speed * hurry);
      if (this.atEnd) this.#following = true;
    }
    if (!this.#away) this.#seen = this.timeline.beats.length;
    if (this.timeline.branch(this.focus).frames[0].time > this.cursor) this.focus = LEAD;
    const moving = this.playing && !this.atEnd;
    this.#then = moving ? now : undefined;
    if (moving) this.wake();
    for (const view of this.#views) view();
    // Counted from here, so that a slow frame does not pass for a rest.
    if (this.#leapt) this.#resting ||= setTimeout(() => this.#rest(), REST);
  }
}
