/** Play, step, scrub and speed, for the searches' clock. */

import { fill, h, onChange, set, write } from "../dom.js";
import { icon } from "../marks.js";
import { figure } from "../words.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const ACTIONS = { play: "Play", pause: "Pause", replay: "Watch again" };

/** @param {import("./clock.js").Clock} clock */
export function drawControls(clock) {
  /** @param {string} label @param {Child} face @param {() => number} step */
  const jump = (label, face, step) =>
    h("button", { "aria-label": label, title: label, onclick: () => clock.seek(step()) }, face);
  const toggle = h("button", { class: "primary", onclick: () => clock.toggle() });
  const scrubber = h("input", { type: "range", min: 0, max: clock.last, "aria-label": "Step" });
  scrubber.oninput = () => clock.seek(scrubber.valueAsNumber);
  const options = SPEEDS.map((value) => h("option", { value, selected: value === clock.speed }, `${value}×`));
  const speed = h("select", { "aria-label": "Speed" }, ...options);
  speed.onchange = () => {
    clock.speed = Number(speed.value);
  };
  const place = h("span", "place");
  const showToggle = onChange((/** @type {keyof typeof ACTIONS} */ action) => {
    const label = ACTIONS[action];
    fill(set(toggle, { "aria-label": label, title: `${label} (space). The arrow keys step.` }), icon(action));
  });
  clock.watch(() => {
    showToggle(clock.playing ? "pause" : clock.step === clock.last ? "replay" : "play");
    scrubber.valueAsNumber = clock.step;
    write(place, `Step ${figure(clock.step)} of ${figure(clock.last)}`);
  });
  return h(
    "div",
    { class: "search-controls panel", role: "group", "aria-label": "Playback" },
    toggle,
    jump("Step back", "−1", () => clock.step - 1),
    jump("Step forward", "+1", () => clock.step + 1),
    jump("Skip to the end", icon("end"), () => clock.last),
    scrubber,
    place,
    speed,
  );
}

/**
 * Space and the arrow keys, wherever the focused control has no use for them. A presenter's remote sends the page keys.
 * @param {import("./clock.js").Clock} clock
 * @param {KeyboardEvent} event
 * @param {boolean} presenting
 */
export function steer(clock, event, presenting) {
  const target = /** @type {Element} */ (event.target);
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (target.closest("select, .table, input:is([type=text], [type=range])") && event.key !== " ") return;
  if (event.key === "ArrowRight" || (presenting && event.key === "PageDown")) clock.seek(clock.step + 1);
  else if (event.key === "ArrowLeft" || (presenting && event.key === "PageUp")) clock.seek(clock.step - 1);
  else if (event.key === " " && !target.closest("button, select, summary, input:not([type=range])")) clock.toggle();
  else return;
  event.preventDefault();
}
