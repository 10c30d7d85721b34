/** Animates a board towards a game's latest frame: forwards after a move, backwards after an undo. */

import { rendererOf } from "../boards/board.js";
import { prefersReducedMotion } from "../lib/dom.js";

/** The longest wait for a board to arrive. A tab that is hidden meanwhile draws no more frames. */
const MAX_WAIT = 1500;

/** @param {Drawing} drawing @param {Frame[]} initial */
export function animateBoard(drawing, initial) {
  const { playPace } = rendererOf(initial[0].scene);
  let frames = [...initial];
  let [at, goal, moving] = [frames.length - 1, frames.length - 1, false];
  /** @type {number | undefined} */
  let then;
  let arrived = () => {};
  const show = () => drawing.show({ frames, index: Math.ceil(at), progress: at % 1 || 1 });
  /** @param {number} now */
  const tick = (now) => {
    const gap = Math.abs(goal - at);
    // A board that is further behind goes faster.
    const stride = ((now - (then ?? now - 16)) / playPace) * Math.max(1, gap);
    at = stride >= gap ? goal : at + Math.sign(goal - at) * stride;
    moving = at !== goal;
    then = moving ? now : undefined;
    show();
    if (moving) requestAnimationFrame(tick);
    else arrived();
  };
  show();

  /** @param {Frame[]} target @param {boolean} atOnce */
  const follow = (target, atOnce) => {
    goal = target.length - 1;
    const divergesAt = target.findIndex((frame, i) => frame !== frames[i]);
    if (divergesAt >= 0) {
      at = Math.min(at, divergesAt - 1);
      // A trail caches what it has drawn, so it must see the board go back before it goes another way.
      show();
      frames = [...target];
    }
    if (atOnce || document.hidden || prefersReducedMotion()) {
      at = goal;
      show();
    } else if (!moving) {
      moving = true;
      requestAnimationFrame(tick);
    }
  };
  /** Settles once the board shows the latest frame. */
  const settled = async () => {
    if (at === goal) return;
    await new Promise((resolve) => {
      arrived = () => resolve(undefined);
      setTimeout(resolve, MAX_WAIT);
    });
    at = goal;
    show();
  };
  return { follow, settled };
}
