/** Controls that a run's playback and the searches' clock share: play, speed and full screen. */

import { fill, h, onChange, set } from "./dom.js";
import { icon } from "./icons.js";

const ACTIONS = { play: "Play", pause: "Pause", replay: "Watch again" };

/** @param {() => void} onclick */
export function drawToggle(onclick) {
  const element = h("button", { class: "primary", onclick });
  const show = onChange((/** @type {keyof typeof ACTIONS} */ action) => {
    fill(set(element, { "aria-label": ACTIONS[action], title: `${ACTIONS[action]} (space)` }), icon(action));
  });
  return { element, show };
}

/** @param {{speed: number}} player @param {number[]} speeds */
export function drawSpeed(player, speeds) {
  const options = speeds.map((value) => h("option", { value, selected: value === player.speed }, `${value}×`));
  const select = h("select", { "aria-label": "Speed" }, ...options);
  select.onchange = () => {
    player.speed = Number(select.value);
  };
  return select;
}

/** A browser may refuse. */
export const enterFullScreen = () => document.documentElement.requestFullscreen?.().catch(() => {});

export const toggleFullScreen = () => (document.fullscreenElement ? document.exitFullscreen() : enterFullScreen());
