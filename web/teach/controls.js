/** Play, step, scrub and speed, for the searches' clock. */

import { h, write } from "../lib/dom.js";
import { formatNumber } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { bindKeys } from "../lib/keyboard.js";
import { drawSpeed, drawToggle } from "../lib/player-controls.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

/** @param {import("./clock.js").Clock} clock */
export function drawControls(clock) {
  /** @param {string} label @param {string} key @param {Child} face @param {() => number} step */
  const jump = (label, key, face, step) =>
    h("button", { "aria-label": label, title: `${label} (${key})`, onclick: () => clock.seek(step()) }, face);
  const toggle = drawToggle(() => clock.toggle());
  const scrubber = h("input", { type: "range", min: 0, max: clock.last, "aria-label": "Step" });
  scrubber.oninput = () => clock.seek(scrubber.valueAsNumber);
  const place = h("span", "place tabular");
  clock.watch(() => {
    toggle.show(clock.playing ? "pause" : clock.step === clock.last ? "replay" : "play");
    scrubber.valueAsNumber = clock.step;
    write(place, `Step ${formatNumber(clock.step)} of ${formatNumber(clock.last)}`);
  });
  return h(
    "div",
    { class: "search-controls flex-row panel", role: "group", "aria-label": "Playback" },
    toggle.element,
    jump("Step back", "←", "−1", () => clock.step - 1),
    jump("Step forward", "→", "+1", () => clock.step + 1),
    jump("Skip to the end", "End", icon("end"), () => clock.last),
    scrubber,
    place,
    drawSpeed(clock, SPEEDS),
  );
}

/** A clicker sends the page keys, and B or a full stop. @param {import("./clock.js").Clock} clock @param {AbortSignal} signal */
export function bindClockKeys(clock, signal) {
  const [on, back] = [1, -1].map((by) => () => clock.seek(clock.step + by));
  const [Home, End] = [0, clock.last].map((step) => () => clock.seek(step));
  const toggle = () => clock.toggle();
  const clicker = { PageDown: on, PageUp: back, b: toggle, ".": toggle };
  bindKeys({ " ": toggle, ArrowRight: on, ArrowLeft: back, Home, End, ...clicker }, signal);
}
