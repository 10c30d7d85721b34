/** The button that stops a run or a race, and then shows how it ended. */

import { h, write } from "../lib/dom.js";
import { showError } from "../lib/errors.js";
import { icon } from "../lib/icons.js";

/**
 * @param {Playback} playback
 * @param {string} label
 * @param {(() => Promise<unknown>) | undefined} stop for the owner
 * @param {HTMLElement} problem says why it failed
 */
export function drawStop(playback, label, stop, problem) {
  const { timeline } = playback;
  const element = h("button", "danger", icon("stop"), label);
  let stopping = false;
  element.onclick = async () => {
    stopping = true;
    write(problem, "");
    playback.requestRender();
    await stop?.().catch((error) => {
      stopping = false;
      showError(problem, error);
      playback.requestRender();
    });
  };
  playback.watch(() => {
    if (stopping && timeline.finish) {
      stopping = false;
      playback.skipToEnd();
    }
    element.disabled = !stop || stopping || !!timeline.finish;
    const notOwner = stop ? "" : "Only the browser that started it can stop it.";
    element.title = timeline.finish ? "It has already ended." : notOwner;
  });
  return { element, stopping: () => stopping };
}
