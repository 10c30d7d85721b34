/** Play, pause, step, scrub, speed and skip. */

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
  /** @param {"previous" | "next" | "end"} name @param {string} label @param {string} key @param {() => void} onclick */
  const control = (name, label, key, onclick) =>
    h("button", { class: `to-${name}`, "aria-label": label, title: `${label} (${key})`, onclick }, icon(name));
  const back = control("previous", "Previous event", "←", () => playback.step(-1));
  const forward = control("next", "Next event", "→", () => playback.step(1));
  const skip = control("end", "Skip to the end", "End", () => playback.skipToEnd());

  const showToggle = onChange((/** @type {"play" | "pause" | "replay"} */ action) => {
    const label = { play: "Play", pause: "Pause", replay: "Watch again" }[action];
    fill(set(toggle, { "aria-label": label, title: `${label} (space)` }), icon(action));
  });
  playback.watch(() => {
    showToggle(playback.over ? "replay" : playback.playing ? "pause" : "play");
    const position = `${clock(playback.cursor)} / ${clock(timeline.duration)}`;
    set(scrubber, { max: Math.ceil(timeline.duration), "aria-valuetext": position });
    scrubber.valueAsNumber = playback.cursor;
    scrubber.style.setProperty("--played", `${(100 * playback.cursor) / timeline.duration}%`);
    write(time, position);
  });
  const group = { class: "transport", role: "group", "aria-label": "Playback" };
  return h("div", group, toggle, back, forward, scrubber, time, speed, skip);
}

/**
 * Space, the arrow keys, Home and End, wherever the focused control has no use for them.
 * @param {import("./playback.js").Playback} playback
 * @param {KeyboardEvent} event
 */
export function steer(playback, event) {
  const target = /** @type {Element} */ (event.target);
  const taken = event.defaultPrevented || target.closest("dialog, select, textarea, .table, input:not([type=range])");
  if (event.altKey || event.ctrlKey || event.metaKey || taken) return;
  if (event.key === "ArrowRight") playback.step(1);
  else if (event.key === "ArrowLeft") playback.step(-1);
  else if (event.key === "Home") playback.seek(0, false);
  else if (event.key === "End") playback.skipToEnd();
  else if (event.key === " " && !target.closest("button, summary")) playback.toggle();
  else return;
  event.preventDefault();
}
