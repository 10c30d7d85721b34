// A clock that moves only when it is told to. It replaces the page's timers, frames and dates.

function installClock() {
  /** The tasks were written in 2017, and some choose dates around the present. */
  const EPOCH = Date.UTC(2017, 0, 2, 12);
  /** Nobody sees the frames within an action, so they are few. */
  const FRAME_MS = 50;
  const RealDate = Date;
  /** @type {Map<number, { due: number, every?: number, run: () => void }>} */
  const timers = new Map();
  let [now, lastId] = [0, 0];

  /** @param {number} due @param {() => void} run @param {number} [every] */
  const add = (due, run, every) => {
    timers.set(++lastId, { due, run, every });
    return lastId;
  };
  /** @param {boolean} repeats @returns {(run: Function, delay?: number, ...rest: unknown[]) => number} */
  const scheduler =
    (repeats) =>
    (run, delay, ...rest) => {
      // At least 1, so that a timer that sets itself again cannot stop time.
      const wait = Math.max(1, Math.floor(Number(delay) || 0));
      return add(now + wait, () => run(...rest), repeats ? wait : undefined);
    };
  const clear = (/** @type {number} */ id) => void timers.delete(id);
  /** @param {FrameRequestCallback} run */
  const onFrame = (run) => add(now + FRAME_MS - (now % FRAME_MS), () => run(now));

  RealDate.now = () => EPOCH + now;
  performance.now = () => now;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
  Object.assign(window, {
    setTimeout: scheduler(false),
    setInterval: scheduler(true),
    requestAnimationFrame: onFrame,
    webkitRequestAnimationFrame: onFrame,
    clearTimeout: clear,
    clearInterval: clear,
    cancelAnimationFrame: clear,
    Date: new Proxy(RealDate, {
      construct: (target, values, kind) => Reflect.construct(target, values.length ? values : [EPOCH + now], kind),
      apply: () => String(new RealDate(EPOCH + now)),
    }),
  });

  /** Runs the next timer if it is due by `limit`, and says whether it was. @param {number} limit */
  function runNext(limit) {
    const [next] = [...timers].filter(([, timer]) => timer.due <= limit).sort((a, b) => a[1].due - b[1].due);
    if (!next) return false;
    const [id, timer] = next;
    now = timer.due;
    if (timer.every) timer.due += timer.every;
    else timers.delete(id);
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
    return true;
  }

  /** CSS animations run in real time, so those that end are ended, and the rest are held at this clock's time. */
  function placeAnimations() {
    for (const animation of document.getAnimations()) {
      if (Number(animation.effect?.getComputedTiming().endTime) < Infinity) animation.finish();
      else {
        animation.pause();
        animation.currentTime = now;
      }
    }
  }

  return {
    now: () => now,
    placeAnimations,
    /**
     * Runs timers until `end`, or until none is due for `gap`. Returns whether any ran.
     * @param {number} end @param {number} gap
     */
    async run(end, gap) {
      let ran = false;
      // Each pause lets the promises and observers of one timer run before the next.
      while (runNext(Math.min(end, now + gap))) ran = await Promise.resolve(true);
      if (gap === Infinity) now = end;
      return ran;
    },
  };
}
