/** The cursor, the branch that it is on, and the clock that moves it. */

import { prefersReducedMotion } from "../lib/dom.js";
import { LEAD } from "../lib/format.js";
import { screenSignal } from "../lib/lifecycle.js";
import { countStarted, latest } from "./timeline.js";

/** Milliseconds behind a live model at which playback speeds up. */
const MAX_LAG = 3000;
/** A seek across more events than this is a jump. Jumps within `SCRUB_PAUSE` milliseconds of each other are scrubbing. */
const JUMP_EVENTS = 40;
const SCRUB_PAUSE = 150;

export class Playback {
  cursor = 0;
  speed = 1;
  playing = true;
  /** The branch on the big board. */
  focus = LEAD;
  /** Whether the scrubber is being swept too fast for anyone to read. Heavy panels may wait until it is not. */
  scrubbing = false;
  /** Brings the board into view when the viewer has gone to an event. */
  onGoTo = () => {};
  #jumped = false;
  #pauseTimer = 0;
  /** How many events there were when the viewer last kept up with the run. */
  #seen;
  /** Whether the viewer keeps up with the run. Going back in time ends it, and reaching the end resumes it. */
  #following = true;
  #live;
  #frame = 0;
  #screen = screenSignal();
  /** @type {number | undefined} */
  #lastTick;
  /** @type {(() => void)[]} */
  #views = [];

  /** @param {Timeline} timeline @param {boolean} live whether someone is playing live */
  constructor(timeline, live) {
    this.timeline = timeline;
    this.#live = live;
    this.#seen = timeline.timedEvents.length;
  }

  /** Whether the cursor is at the newest event, or on its way there without having been moved back. */
  get keepingUp() {
    return this.atEnd || (this.#following && this.playing);
  }

  get #away() {
    return this.#live && !this.keepingUp;
  }

  /** The events that have come since the viewer left a live run's present. Undefined for a viewer who has not. */
  get missedEvents() {
    const { timedEvents, finish } = this.timeline;
    const missedEvents = timedEvents.length - this.#seen;
    return this.#away && (missedEvents || !finish) ? missedEvents : undefined;
  }

  /** The event that the cursor is on: of several at one time, that of the branch in focus. */
  get timed() {
    const any = latest(this.timeline.playedEvents, this.cursor) ?? this.timeline.timedEvents[0];
    const own = latest(this.timeline.branch(this.focus).timedEvents, this.cursor);
    return own?.time === any.time ? own : any;
  }

  /** Whether pieces are drawn on their way between cells. */
  get animating() {
    return this.playing && !prefersReducedMotion();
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
    this.requestRender();
  }

  /** Asks for a frame. Call it when the timeline has grown. */
  requestRender() {
    this.#frame ||= requestAnimationFrame((now) => this.#tick(now));
  }

  /** @param {number} time */
  seek(time, playing = this.playing) {
    const { playedEvents, duration } = this.timeline;
    const jump = Math.abs(countStarted(playedEvents, time) - countStarted(playedEvents, this.cursor)) > JUMP_EVENTS;
    [this.scrubbing, this.#jumped] = [jump && this.#jumped, jump];
    clearTimeout(this.#pauseTimer);
    this.#pauseTimer = 0;
    this.cursor = Math.max(0, Math.min(time, duration));
    this.playing = playing;
    this.#following = this.atEnd;
    this.requestRender();
  }

  #endScrub() {
    if (this.scrubbing) this.requestRender();
    [this.scrubbing, this.#jumped] = [false, false];
  }

  /** Pauses on an event, with its branch's board unless another is named. @param {TimedEvent} timed */
  goTo({ event, time }, branch = event.branch, reveal = true) {
    this.focus = this.timeline.branch(branch).id;
    this.seek(time, false);
    if (reveal) this.onGoTo();
  }

  /** Puts a branch on the big board, or the lead if that branch is there already. @param {string} branch */
  toggleFocus(branch) {
    this.focus = branch === this.focus ? LEAD : branch;
    this.requestRender();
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
    const among = (/** @type {TimedEvent[]} */ timedEvents) => {
      const passed = countStarted(timedEvents, this.cursor);
      return direction > 0
        ? timedEvents[passed]
        : timedEvents.findLast(({ time }) => time < timedEvents[passed - 1]?.time);
    };
    const own = this.focus === LEAD ? undefined : among(this.timeline.branch(this.focus).timedEvents);
    this.seek((own ?? among(this.timeline.playedEvents))?.time ?? this.cursor, false);
  }

  /** @param {number} now */
  #tick(now) {
    if (this.#screen.aborted) return;
    this.#frame = 0;
    if (this.playing) {
      const { duration } = this.timeline;
      const catchUp = this.#live && this.#following ? Math.max(1, (duration - this.cursor) / MAX_LAG) : 1;
      this.cursor = Math.min(duration, this.cursor + (now - (this.#lastTick ?? now)) * this.speed * catchUp);
      if (this.atEnd) this.#following = true;
    }
    if (!this.#away) this.#seen = this.timeline.timedEvents.length;
    if (this.timeline.branch(this.focus).frames[0].time > this.cursor) this.focus = LEAD;
    const moving = this.playing && !this.atEnd;
    this.#lastTick = moving ? now : undefined;
    if (moving) this.requestRender();
    for (const view of this.#views) view();
    // Counted from here, so that a slow frame does not pass for a pause.
    if (this.#jumped) this.#pauseTimer ||= setTimeout(() => this.#endScrub(), SCRUB_PAUSE);
  }
}
