/** The cursor, and the clock that moves it. */

/** Milliseconds behind a live model at which playback starts to hurry. */
const SLACK = 3000;

export class Playback {
  cursor = 0;
  speed = 1;
  playing = true;
  /** Whether to keep up with a live model. Going back in time ends it, and reaching the end resumes it. */
  #following;
  #chases;
  #frame = 0;
  /** @type {number | undefined} */
  #then;
  /** @type {(() => void)[]} */
  #views = [];

  /** @param {import("./timeline.js").Timeline} timeline @param {boolean} chases whether the run is a live model's */
  constructor(timeline, chases) {
    this.timeline = timeline;
    this.#chases = chases;
    this.#following = chases;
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
    this.cursor = Math.max(0, Math.min(time, this.timeline.duration));
    this.playing = playing;
    this.#following = this.#chases && this.atEnd;
    this.wake();
  }

  toggle() {
    if (this.over) this.seek(0, true);
    else this.seek(this.cursor, !this.playing);
  }

  skipToEnd() {
    this.seek(this.timeline.duration, true);
  }

  /** Pauses on the next or the previous event. @param {1 | -1} direction */
  step(direction) {
    const times = this.timeline.beats.map((beat) => beat.time).sort((a, b) => a - b);
    const current = times.findLast((time) => time <= this.cursor) ?? 0;
    const next = direction > 0 ? times.find((time) => time > current) : times.findLast((time) => time < current);
    this.seek(next ?? this.cursor, false);
  }

  /** @param {number} now */
  #tick(now) {
    this.#frame = 0;
    if (this.playing) {
      const { duration } = this.timeline;
      const hurry = this.#following ? Math.max(1, (duration - this.cursor) / SLACK) : 1;
      this.cursor = Math.min(duration, this.cursor + (now - (this.#then ?? now)) * this.speed * hurry);
      if (this.atEnd) this.#following = this.#chases;
    }
    const moving = this.playing && !this.atEnd;
    this.#then = moving ? now : undefined;
    if (moving) this.wake();
    for (const view of this.#views) view();
  }
}
