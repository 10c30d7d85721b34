/** What a run's playback and the searches' clock have in common: a play button, a speed, and a claim on some keys. */

import { fill, h, onChange, set } from "./dom.js";
import { icon } from "./marks.js";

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

/**
 * Does what a key stands for, unless the focused control has a use for that key.
 * @param {KeyboardEvent} event
 * @param {Record<string, (() => void) | false>} acts by key
 */
export function obey(event, acts) {
  const act = acts[event.key];
  const users =
    event.key === " " ? "button, summary, input:not([type=range])" : "input:not([type=range], [type=checkbox])";
  const taken = /** @type {Element} */ (event.target).closest(`dialog, select, textarea, .table, ${users}`);
  if (!act || taken || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act();
}
