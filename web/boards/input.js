/** Directions from keys and gestures, and the handler that steers the piece `player`. */

/** @type {Record<string, string>} */
export const DIRECTIONS = { u: "up", l: "left", r: "right", d: "down" };
/** @type {Record<string, string>} */
export const WASD = { w: "u", a: "l", s: "d", d: "r" };

/** @param {Record<string, string>} steps by key @param {(step: string) => unknown} go */
export const stepKeys = (steps, go) =>
  Object.fromEntries(Object.entries(steps).map(([key, step]) => [key, () => go(step)]));

/** The step that goes most nearly this way. @param {number} down @param {number} across */
export function toward(down, across) {
  if (Math.abs(across) >= Math.abs(down)) return across < 0 ? "l" : "r";
  return down < 0 ? "u" : "d";
}

/** @param {Point} point @returns {Cell} */
export const cellAt = ([x, y]) => [Math.floor(y / 100), Math.floor(x / 100)];

/** It walks only in straight lines: finding the way is the person's job. @param {InputContext} context @returns {InputHandler} */
export function walkInput({ scene, play }) {
  /** Where a swipe last made a step. @type {Point | undefined} */
  let mark;
  return {
    hints: [
      ["← ↑ ↓ →", "Walk. So do W, A, S and D."],
      ["Swipe", "Walk, for as long as you drag."],
      ["Tap", "Walk straight to a square in your row or column."],
    ],
    panel: (pad) => pad(),
    step: (step) => void play([step]),
    keys: stepKeys(WASD, (step) => play([step])),
    press() {
      mark = undefined;
    },
    drag({ from, to, slack }) {
      const [x, y] = mark ?? from;
      const [down, across] = [to[1] - y, to[0] - x];
      // The first step comes early. The next are a square apart, so that a flick is one step.
      if (Math.hypot(down, across) < (mark ? Math.max(100, slack * 1.5) : slack * 0.6)) return;
      mark = to;
      play([toward(down, across)]);
    },
    lift({ from }) {
      if (mark) return;
      const [[row, col], player] = [cellAt(from), /** @type {GridScene} */ (scene()).pieces.player];
      const [down, across] = [row - player[0], col - player[1]];
      const steps = down && across ? 1 : Math.abs(down + across);
      if (steps) play(Array(steps).fill(toward(down, across)));
    },
  };
}
