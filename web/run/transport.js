/** Play, pause, scrub, speed and skip. */

import { fill, h, onChange, set, write } from "../dom.js";
import { icon } from "../marks.js";

const SPEEDS = [0.5, 1, 2, 4, 8];

/** @param {number} time */
const clock = (time) => `${Math.floor(time / 60_000)}:${String(Math.floor(time / 1000) % 60).padStart(2, "0")}`;

/** @param {import("./playback.js").Playback} playback */
export function drawTransport(playback) {
  const { timeline } = playback;
  const toggle = h("button", { class: "primary", onclick: () => playback.toggle() });
  const scrubber = h("input", { type: "range", min: 0, step: "any", "aria-label": "Position in the run" });
  scrubber.oninput = () => playback.seek(scrubber.valueAsNumber, false);
  const options = SPEEDS.map((value) => h("option", { value, selected: value === 1 }, `${value}×`));
  const speed = h("select", { "aria-label": "Speed" }, ...options);
  speed.onchange = () => {
    playback.speed = Number(speed.value);
  };
  const time = h("span", "time");
  const skip = h(
    "button",
    { "aria-label": "Skip to the end", title: "Skip to the end", onclick: () => playback.skipToEnd() },
    icon("end"),
  );

  const showToggle = onChange((/** @type {"play" | "pause" | "replay"} */ action) => {
    const label = { play: "Play", pause: "Pause", replay: "Watch again" }[action];
    fill(set(toggle, { "aria-label": label, title: `${label} (space). The arrow keys step.` }), icon(action));
  });
  playback.watch(() => {
    showToggle(playback.over ? "replay" : playback.playing ? "pause" : "play");
    const position = `${clock(playback.cursor)} / ${clock(timeline.duration)}`;
    set(scrubber, { max: Math.ceil(timeline.duration), "aria-valuetext": position });
    scrubber.valueAsNumber = playback.cursor;
    scrubber.style.setProperty("--played", `${(100 * playback.cursor) / timeline.duration}%`);
    write(time, position);
  });
  return h("div", { class: "transport", role: "group", "aria-label": "Playback" }, toggle, scrubber, time, speed, skip);
}

/**
 * Space and the arrow keys, wherever the focused control has no use for them.
 * @param {import("./playback.js").Playback} playback
 * @param {KeyboardEvent} event
 */
export function steer(playback, event) {
  const target = /** @type {Element} */ (event.target);
  if (event.altKey || event.ctrlKey || event.metaKey || target.closest("select, .table, input:not([type=range])"))
    return;
  if (event.key === "ArrowRight") playback.step(1);
  else if (event.key === "ArrowLeft") playback.step(-1);
  else if (event.key === " " && !target.closest("button, summary")) playback.toggle();
  else return;
  event.preventDefault();
}
