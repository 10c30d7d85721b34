/** Held keys, the touch stick and drags, turned into walking and turning. */

import { h, prefersReducedMotion, styled } from "../../lib/dom.js";
import { bindKeys } from "../../lib/keyboard.js";
import { clamp } from "../geometry.js";
import { CAMERA_ANGLE } from "./space.js";

/** @type {Record<string, Partial<Steering>>} */
const KEYS = {
  w: { ahead: 1 },
  s: { ahead: -1 },
  a: { right: -1 },
  d: { right: 1 },
  ArrowUp: { ahead: 1 },
  ArrowDown: { ahead: -1 },
  ArrowLeft: { turn: -1 },
  ArrowRight: { turn: 1 },
};
/** Metres and degrees in a second. */
const [SPEED, TURN_SPEED] = [2.6, 110];
/** For reduced motion, a person moves in jumps: of so many metres or degrees, so many milliseconds apart. */
const [JUMP, JUMP_TURN, JUMP_TIME] = [0.6, 30, 300];
/** The most milliseconds that one frame makes up for. */
const LONGEST_FRAME = 250;
/** A press that travels fewer pixels is a click. */
const SLACK = 6;

/** @typedef {ReturnType<typeof import("./walker.js").createWalker>["move"]} Move */

/**
 * Follows each press on an element, by its own pointer, so that one thumb can walk while the other looks.
 * @param {HTMLElement} element @param {AbortSignal} signal
 * @param {{move(event: PointerEvent, from: PointerEvent, last: PointerEvent): void, end(): void}} handler
 */
function watchDrags(element, signal, handler) {
  /** @type {{from: PointerEvent, last: PointerEvent} | undefined} */
  let drag;
  const end = (/** @type {PointerEvent} */ { pointerId }) => {
    if (pointerId !== drag?.from.pointerId) return;
    drag = undefined;
    handler.end();
  };
  const move = (/** @type {PointerEvent} */ event) => {
    if (event.pointerId !== drag?.from.pointerId) return;
    handler.move(event, drag.from, drag.last);
    drag.last = event;
  };
  const begin = (/** @type {PointerEvent} */ event) => {
    if (!event.button) drag = { from: event, last: event };
  };
  element.addEventListener("pointerdown", begin, { signal });
  // Or else a flick counts as a fling, and the browser takes the next tap for stopping it.
  element.addEventListener("touchmove", (event) => event.preventDefault(), { signal, passive: false });
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}

/** Dragging pulls the room along under the pointer. @param {HTMLElement} eyes @param {Move} move @param {AbortSignal} signal */
function attachLooking(eyes, move, signal) {
  let dragged = false;
  eyes.addEventListener("pointerdown", () => (dragged = false), { signal });
  watchDrags(eyes, signal, {
    move({ clientX, clientY }, from, last) {
      dragged ||= Math.hypot(clientX - from.clientX, clientY - from.clientY) > SLACK;
      const degrees = (1.3 * CAMERA_ANGLE) / eyes.clientWidth;
      if (dragged) move({ turn: (last.clientX - clientX) * degrees, tilt: (clientY - last.clientY) * degrees });
    },
    end() {},
  });
  eyes.addEventListener("click", (event) => dragged && event.stopImmediatePropagation(), { signal, capture: true });
}

/** @param {(steering: Partial<Steering> | undefined) => void} steer @param {AbortSignal} signal */
function drawStick(steer, signal) {
  const knob = h("i");
  const stick = h("div", { class: "touch-stick", "aria-hidden": "true" }, knob);
  watchDrags(stick, signal, {
    move({ clientX, clientY }) {
      const { x, y, width } = stick.getBoundingClientRect();
      const [across, down] = [clientX - x, clientY - y].map((pixels) => (pixels - width / 2) / (width / 3));
      const length = Math.max(1, Math.hypot(across, down));
      styled(knob, { translate: `${(70 * across) / length}% ${(70 * down) / length}%` });
      steer(Math.hypot(across, down) < 0.25 ? undefined : { ahead: -down / length, right: across / length });
    },
    end() {
      styled(knob, { translate: "" });
      steer(undefined);
    },
  });
  return stick;
}

/**
 * @param {import("./view.js").View} view
 * @param {Move} move
 * @param {AbortSignal} signal
 */
export function attachSteering({ eyes, surface }, move, signal) {
  /** By key, and the stick. @type {Map<string, Partial<Steering>>} */
  const held = new Map();
  let [then, ticking] = [0, false];

  /** Moves for the time that has passed. @param {boolean} [pressed] whether something has just been */
  const catchUp = (pressed) => {
    const [now, jumping] = [performance.now(), prefersReducedMotion()];
    if (jumping && !pressed && now - then < JUMP_TIME) return;
    const seconds = Math.min(now - then, LONGEST_FRAME) / 1000;
    then = now;
    const [ahead, right, turn] = /** @type {const} */ (["ahead", "right", "turn"]).map((way) =>
      clamp(
        [...held.values()].reduce((sum, one) => sum + (one[way] ?? 0), 0),
        -1,
        1,
      ),
    );
    const metres = (jumping ? JUMP : SPEED * seconds) / Math.max(1, Math.hypot(ahead, right));
    if (ahead || right || turn)
      move({ ahead: ahead * metres, right: right * metres, turn: turn * (jumping ? JUMP_TURN : TURN_SPEED * seconds) });
  };
  const tick = () => {
    if (signal.aborted || !surface.stage || document.querySelector("dialog:modal")) held.clear();
    ticking = held.size > 0;
    if (!ticking) return;
    catchUp();
    requestAnimationFrame(tick);
  };
  /** @param {string} name @param {Partial<Steering> | undefined} steering */
  const steer = (name, steering) => {
    const [pressed, jumping] = [!!steering && !held.has(name), prefersReducedMotion()];
    // The time up to a press or a release belongs to what was held before it, however short that was.
    if (!jumping && pressed === !!steering) catchUp();
    if (steering) held.set(name, steering);
    else held.delete(name);
    if (pressed && jumping) catchUp(true);
    if (!ticking && held.size) requestAnimationFrame(tick);
    ticking ||= held.size > 0;
  };

  const keys = Object.entries(KEYS).map(([key, steering]) => [
    key,
    () => surface.stage && steer(key.toLowerCase(), steering),
  ]);
  bindKeys(Object.fromEntries(keys), signal);
  /** @param {KeyboardEvent} event */
  const release = ({ key, code }) => {
    // macOS sends no release for a key that is let go while Cmd is down.
    const names = key === "Meta" ? [...held.keys()] : [key, code.replace("Key", "")];
    for (const name of names) if (held.has(name?.toLowerCase())) steer(name.toLowerCase(), undefined);
  };
  addEventListener("keyup", release, { signal, capture: true });
  addEventListener("blur", () => held.clear(), { signal });
  attachLooking(eyes, move, signal);
  return { stick: drawStick((steering) => steer("stick", steering), signal), stop: () => held.clear() };
}
