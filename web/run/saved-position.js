/** Restores a viewer's position in a run or a race after a reload or the back button. */

import { isReturnVisit, persistState, savedState } from "../lib/page-state.js";

/**
 * @param {Playback} playback
 * @param {boolean} live
 * @returns {"restored" | "following" | undefined} `following` if the viewer was keeping up with a live run
 */
export function persistPosition(playback, live) {
  persistState("place", () => {
    const { cursor, playing, focus, speed } = playback;
    return { hash: location.hash, cursor, playing, focus, speed };
  });
  const left = isReturnVisit() && savedState("place");
  if (left) playback.speed = left.speed;
  if (!left || left.hash !== location.hash) return undefined;
  if (live && left.playing) return "following";
  playback.focus = left.focus;
  playback.seek(left.cursor, left.playing);
  return "restored";
}
