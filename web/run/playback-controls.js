/** Play, pause, step, scrub, speed and skip. */

import { h, set, write } from "../lib/dom.js";
import { stopwatch } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { bindKeys } from "../lib/keyboard.js";
import { drawSpeed, drawToggle } from "../lib/player-controls.js";

const SPEEDS = [0.5, 1, 2, 4, 8];

/** @param {Playback} playback */
export function drawPlaybackControls(playback) {
  const { timeline } = playback;
  const toggle = drawToggle(() => playback.toggle());
  const scrubber = h("input", { type: "range", min: 0, step: "any", "aria-label": "Position in the run" });
  scrubber.oninput = () => playback.seek(scrubber.valueAsNumber, false);
  const time = h("span", "time muted tabular");
  /** @param {"previous" | "next" | "end"} name @param {string} label @param {string} key @param {() => void} onclick */
  const control = (name, label, key, onclick) =>
    h("button", { class: `to-${name}`, "aria-label": label, title: `${label} (${key})`, onclick }, icon(name));
  const back = control("previous", "Previous event", "←", () => playback.step(-1));
  const forward = control("next", "Next event", "→", () => playback.step(1));
  const skip = control("end", "Skip to the end", "End", () => playback.skipToEnd());

  playback.watch(() => {
    toggle.show(playback.over ? "replay" : playback.playing ? "pause" : "play");
    const position = `${stopwatch(playback.cursor / 1000)} / ${stopwatch(timeline.duration / 1000)}`;
    set(scrubber, { max: Math.ceil(timeline.duration), "aria-valuetext": position });
    scrubber.valueAsNumber = playback.cursor;
    scrubber.style.setProperty("--played", `${(100 * playback.cursor) / timeline.duration}%`);
    write(time, position);
  });
  const group = { class: "playback-controls flex-row", role: "group", "aria-label": "Playback" };
  return h("div", group, toggle.element, back, forward, scrubber, time, drawSpeed(playback, SPEEDS), skip);
}

/** @param {Playback} playback */
export function bindPlaybackKeys(playback) {
  bindKeys({
    " ": () => playback.toggle(),
    ArrowRight: () => playback.step(1),
    ArrowLeft: () => playback.step(-1),
    Home: () => playback.seek(0, false),
    End: () => playback.skipToEnd(),
  });
}
