/**
 * Routes key presses. A field or a dialog gets every key, and a control reached with Tab gets those that operate it.
 * Every other key is the screen's, whatever the mouse or a finger pressed last.
 */

import { screenSignal } from "./lifecycle.js";

/**
 * By `event.key`, with `Control+` for Ctrl or Cmd. A letter matches in either case. A getter can leave a key to others.
 * @typedef {Record<string, (() => unknown) | false | undefined>} Keys
 */

const FIELD = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=file])";
/** What a presenter's clicker sends. No control needs these, and they type nothing. */
const CLICKER = /^(Page(Up|Down)|F5|Escape)$/;
/** No slider is here, since a screen's own keys move its scrubber. @type {[string, RegExp][]} */
const CONTROLS = [
  ["button, summary, input:not([type=range])", /^( |Enter)$/],
  ["a", /^Enter$/],
  ["select", /./],
  [".table, [type=radio]", /^Arrow/],
];
/** Keys that go on acting while they are held. The others act once. */
const REPEATING = /^(Arrow.+|Backspace|Control\+z|[wasdnp])$/i;

/** The latest first. @type {{keys: Keys, before?: () => void}[]} */
let bound = [];
/** Whether the pointer has been used since Tab was. */
let pointing = false;
/** Whether keys have been bound or released since the last fresh press, which may still be held. */
let rebound = false;

/**
 * Gives keys to a screen or a part of one, ahead of those bound before.
 * @param {Keys} keys @param {AbortSignal} [signal] releases them @param {() => void} [before] called before each acts
 */
export function bindKeys(keys, signal = screenSignal(), before = undefined) {
  [bound, rebound] = [[{ keys, before }, ...bound], true];
  signal.addEventListener("abort", () => {
    [bound, rebound] = [bound.filter((other) => other.keys !== keys), true];
  });
}

/** @param {KeyboardEvent} event */
function nameOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  // In an alphabet without Latin letters, a key goes by its place on the keyboard.
  const name = /^[^ -~]$/.test(key) && code.startsWith("Key") ? code.slice(3).toLowerCase() : key;
  return ctrlKey || metaKey ? `Control+${shiftKey ? "Shift+" : ""}${name.toLowerCase()}` : name;
}

/** @param {Element} focused @param {string} key */
function consumes(focused, key) {
  if (document.querySelector("dialog:modal")) return true;
  if (CLICKER.test(key)) return false;
  if (focused.matches(FIELD)) return true;
  return !pointing && CONTROLS.some(([control, keys]) => focused.matches(control) && keys.test(key));
}

/** @param {KeyboardEvent} event */
function dispatch(event) {
  if (!bound.length || event.defaultPrevented || event.altKey || event.isComposing || !event.key) return;
  const [key, focused] = [nameOf(event), document.activeElement ?? document.body];
  if (!event.repeat) rebound = false;
  if (consumes(focused, key)) return;
  const names = key.length === 1 ? [key, key.toLowerCase(), key.toUpperCase()] : [key];
  const owner = bound.find(({ keys }) => names.some((name) => keys[name]));
  const act = names.map((name) => owner?.keys[name]).find(Boolean);
  // Where Space means nothing, it still must not repeat the last click.
  const pressed = pointing && focused.matches("button, summary, input, select, a, [role=button]");
  if (!act && !(pressed && key === " ")) return;
  event.preventDefault();
  event.stopPropagation();
  // It would otherwise show a focus ring, as if the keys were its own. Tab goes on from it all the same.
  if (pressed && !focused.matches(FIELD)) /** @type {HTMLElement} */ (focused).blur();
  if (!act || (event.repeat && (rebound || !REPEATING.test(key)))) return;
  owner?.before?.();
  act();
}

addEventListener("pointerdown", () => (pointing = true), true);
// After a click the screen gets a key before any control does. After Tab it gets only what the control leaves.
addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Tab") pointing = false;
    if (pointing) dispatch(event);
  },
  true,
);
addEventListener("keydown", (event) => pointing || dispatch(event));
