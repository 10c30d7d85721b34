/** The one clock of all four searches. It counts visits. */

/** At 1×, the longest search takes about this long, unless that would be slower than the slowest rate. */
const SECONDS = 25;
const SLOWEST_RATE = 3;

/**
 * Calls `advance` on each frame with the milliseconds since the last, until it is stopped.
 * @param {(elapsed: number) => void} advance
 * @returns {() => void} stops it
 */
export function everyFrame(advance) {
  let running = true;
  /** @param {number} [last] */
  const next = (last) =>
    requestAnimationFrame((now) => {
      if (!running) return;
      // A hidden tab gets no frames, and should not leap ahead on its return.
      advance(Math.min(now - (last ?? now), 250));
      next(now);
    });
  next();
  return () => {
    running = false;
  };
}

export class Clock {
  speed = 1;
  #time = 0;
  /** @type {(() => void) | null} */
  #stop = null;
  /** @type {(() => void)[]} */
  #watchers = [];

  /** @param {number} last */
  constructor(last) {
    this.last = last;
  }

  get step() {
    return Math.floor(this.#time);
  }

  get playing() {
    return this.#stop !== null;
  }

  /** @param {() => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  /** Pauses there. @param {number} step */
  seek(step) {
    this.halt();
    this.#time = Math.max(0, Math.min(step, this.last));
    this.#notify();
  }

  toggle() {
    if (this.playing) {
      this.seek(this.step);
      return;
    }
    if (this.step === this.last) this.#time = 0;
    this.#stop = everyFrame((elapsed) => {
      const before = this.step;
      this.#time += (Math.max(SLOWEST_RATE, this.last / SECONDS) * this.speed * elapsed) / 1000;
      if (this.#time >= this.last) this.seek(this.last);
      else if (this.step !== before) this.#notify();
    });
    this.#notify();
  }

  /** Stops without notifying the watchers. */
  halt() {
    this.#stop?.();
    this.#stop = null;
  }

  #notify() {
    for (const watcher of this.#watchers) watcher();
  }
}
