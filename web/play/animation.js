/** Keeps a board moving towards the end of a line of play: forwards after a move, backwards after an undo. */

import { prefersStillness } from "../lib/dom.js";

/** Milliseconds for one move. A board that is further behind goes faster. */
const PACE = { walk: 90, slide: 200, place: 220, own: 650 };
/** The longest wait for a board to arrive. A tab that is hidden meanwhile draws no more frames. */
const PATIENCE = 1500;

/** @param {Drawing} drawing @param {Frame[]} opening */
export function glide(drawing, opening) {
  let frames = [...opening];
  let [at, goal, moving] = [frames.length - 1, frames.length - 1, false];
  /** @type {number | undefined} */
  let then;
  let arrived = () => {};
  const show = () => drawing.show({ frames, index: Math.ceil(at), progress: at % 1 || 1 });
  /** @param {number} now */
  const tick = (now) => {
    const gap = Math.abs(goal - at);
    const stride = ((now - (then ?? now - 16)) / PACE[drawing.grip.kind]) * Math.max(1, gap);
    at = stride >= gap ? goal : at + Math.sign(goal - at) * stride;
    moving = at !== goal;
    then = moving ? now : undefined;
    show();
    if (moving) requestAnimationFrame(tick);
    else arrived();
  };
  show();

  /** @param {Frame[]} line @param {boolean} atOnce */
  const follow = (line, atOnce) => {
    goal = line.length - 1;
    const parting = line.findIndex((frame, i) => frame !== frames[i]);
    if (parting >= 0) {
      at = Math.min(at, parting - 1);
      // A trail keeps what it has drawn, so it must see the board go back before it goes another way.
      show();
      frames = [...line];
    }
    if (atOnce || document.hidden || prefersStillness()) {
      at = goal;
      show();
    } else if (!moving) {
      moving = true;
      requestAnimationFrame(tick);
    }
  };
  /** Settles once the board shows the end of the line. */
  const rested = async () => {
    if (at === goal) return;
    await new Promise((wake) => {
      arrived = () => wake(undefined);
      setTimeout(wake, PATIENCE);
    });
    at = goal;
    show();
  };
  return { follow, rested };
}
