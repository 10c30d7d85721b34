/** Play, step, scrub and speed, for the searches' clock. */

import { drawSpeed, drawToggle, obey } from "../deck.js";
import { h, write } from "../dom.js";
import { icon } from "../marks.js";
import { figure } from "../words.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

/** @param {import("./clock.js").Clock} clock */
export function drawControls(clock) {
  /** @param {string} label @param {Child} face @param {() => number} step */
  const jump = (label, face, step) =>
    h("button", { "aria-label": label, title: label, onclick: () => clock.seek(step()) }, face);
  const toggle = drawToggle(() => clock.toggle());
  const scrubber = h("input", { type: "range", min: 0, max: clock.last, "aria-label": "Step" });
  scrubber.oninput = () => clock.seek(scrubber.valueAsNumber);
  const place = h("span", "place");
  clock.watch(() => {
    toggle.show(clock.playing ? "pause" : clock.step === clock.last ? "replay" : "play");
    scrubber.valueAsNumber = clock.step;
    write(place, `Step ${figure(clock.step)} of ${figure(clock.last)}`);
  });
  return h(
    "div",
    { class: "search-controls panel", role: "group", "aria-label": "Playback" },
    toggle.element,
    jump("Step back", "−1", () => clock.step - 1),
    jump("Step forward", "+1", () => clock.step + 1),
    jump("Skip to the end", icon("end"), () => clock.last),
    scrubber,
    place,
    drawSpeed(clock, SPEEDS),
  );
}

/**
 * Space and the arrow keys. A presenter's remote sends the page keys.
 * @param {import("./clock.js").Clock} clock
 * @param {KeyboardEvent} event
 * @param {boolean} presenting
 */
export function steer(clock, event, presenting) {
  const [on, back] = [1, -1].map((by) => () => clock.seek(clock.step + by));
  obey(event, {
    " ": () => clock.toggle(),
    ArrowRight: on,
    ArrowLeft: back,
    PageDown: presenting && on,
    PageUp: presenting && back,
  });
}
