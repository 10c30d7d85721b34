/** Keyboard, mouse and touch on any board, turned into move strings. Whether a move holds is for the service to say. */

import { DIRECTIONS, stepKeys, walking } from "../boards/input.js";
import { placing } from "../boards/jigsaw/input.js";
import { sliding } from "../boards/klotski/input.js";
import { h, set, svg, write } from "../lib/dom.js";
import { bindKeys } from "../lib/keyboard.js";
import { onLeaving } from "../lib/lifecycle.js";

/** @type {Record<string, string>} */
const ARROWS = { ArrowLeft: "l", ArrowUp: "u", ArrowRight: "r", ArrowDown: "d" };
/** In pixels. A press that travels less than a third of it is a tap. */
const FINGERTIP = 30;

/** @param {(step: string) => void} go @param {Child} [centre] */
function drawPad(go, centre) {
  const buttons = Object.entries(DIRECTIONS).map(([step, name]) =>
    h(
      "button",
      { type: "button", class: name, "aria-label": `Move ${name}`, onclick: () => go(step) },
      svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: "M5 15l7-7 7 7" })),
    ),
  );
  return h("div", { class: "pad", role: "group", "aria-label": "Direction pad" }, ...buttons, centre);
}

/** @param {SVGSVGElement} board @param {Hand} hand @param {AbortSignal} signal */
function watchPointer(board, hand, signal) {
  /** @type {Gesture | undefined} */
  let gesture;
  /** @param {string} type @param {(point: Point, slack: number, event: PointerEvent) => void} act */
  const on = (type, act) => {
    const listener = (/** @type {any} */ event) => {
      const matrix = board.getScreenCTM()?.inverse();
      if (!matrix || !event.isPrimary) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix);
      act([x, y], FINGERTIP * matrix.a, event);
    };
    board.addEventListener(type, listener, { signal });
  };
  on("pointerdown", (from, slack, { button, pointerId }) => {
    if (button) return;
    board.setPointerCapture(pointerId);
    gesture = { from, to: from, slack, dragged: false };
    hand.press?.(gesture);
  });
  on("pointermove", (to) => {
    if (!gesture) return;
    gesture.to = to;
    gesture.dragged ||= Math.hypot(to[0] - gesture.from[0], to[1] - gesture.from[1]) > gesture.slack / 3;
    if (gesture.dragged) hand.drag(gesture);
  });
  on("pointerup", () => {
    if (gesture) hand.lift(gesture);
    gesture = undefined;
  });
  on("pointercancel", () => {
    gesture = undefined;
    hand.drop?.();
  });
}

/** @param {Drawing} drawing @param {Player} player @returns {Controls} */
export function takeControls({ element: board, grip }, player) {
  if (grip.kind === "own") return grip.take(player);
  const [layer, voice] = [svg("g", { class: "hand" }), h("p", { class: "unseen", role: "status" })];
  const scene = () => /** @type {PieceScene} */ (player.scene());
  const bench = { ...player, scene, layer, say: (/** @type {string} */ text) => write(voice, text) };
  const hand =
    grip.kind === "walk" ? walking(bench) : grip.kind === "slide" ? sliding(bench, grip) : placing(bench, grip);
  const held = new AbortController();
  onLeaving(() => held.abort());
  board.append(layer);
  board.classList.add("playable");
  // The role makes a screen reader pass the arrow keys on.
  set(board, { role: "application", tabindex: 0 });
  watchPointer(board, hand, held.signal);

  // A key that plays takes the focus to the board, so that Enter is then the board's too.
  const focus = () => board.focus({ preventScroll: true });
  for (const keys of [stepKeys(ARROWS, hand.step), hand.keys]) bindKeys(keys, held.signal, focus);

  const hints = hand.hints.flatMap(([keys, does]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, does)]);
  const panel = hand.panel((centre) => drawPad(hand.step, centre));
  const element = h("div", "controls", panel, h("dl", "hints", ...hints), voice);
  return {
    element,
    refresh: () => hand.refresh?.(),
    finish: () => hand.finish?.(),
    release() {
      held.abort();
      layer.remove();
      element.remove();
      board.classList.remove("playable");
      set(board, { role: "img", tabindex: null });
    },
  };
}
