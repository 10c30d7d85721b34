/** Keyboard, mouse and touch on any board, turned into move strings. The service decides whether a move is legal. */

import { DIRECTIONS, stepKeys, walkInput } from "../boards/input.js";
import { drawKeyHelp, h, set, svg, write } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { bindKeys } from "../lib/keyboard.js";
import { onUnmount } from "../lib/lifecycle.js";

/** @type {Record<string, string>} */
const ARROWS = { ArrowLeft: "l", ArrowUp: "u", ArrowRight: "r", ArrowDown: "d" };
/** In pixels. A press that travels less than a third of it is a tap. */
const FINGERTIP = 30;

/** @param {(step: string) => void} go @param {Child} [centre] */
function drawPad(go, centre) {
  const buttons = Object.entries(DIRECTIONS).map(([step, name]) =>
    h("button", { type: "button", class: name, "aria-label": `Move ${name}`, onclick: () => go(step) }, icon("up")),
  );
  return h("div", { class: "pad", role: "group", "aria-label": "Direction pad" }, ...buttons, centre);
}

/** @param {SVGSVGElement} board @param {InputHandler} handler @param {AbortSignal} signal */
function watchPointer(board, handler, signal) {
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
    handler.press?.(gesture);
  });
  on("pointermove", (to) => {
    if (!gesture) return;
    gesture.to = to;
    gesture.dragged ||= Math.hypot(to[0] - gesture.from[0], to[1] - gesture.from[1]) > gesture.slack / 3;
    if (gesture.dragged) handler.drag(gesture);
  });
  on("pointerup", () => {
    if (gesture) handler.lift(gesture);
    gesture = undefined;
  });
  on("pointercancel", () => {
    gesture = undefined;
    handler.drop?.();
  });
}

/** @param {Drawing} drawing @param {Player} player @returns {Controls} */
export function attachControls({ element: board, input }, player) {
  if (input.kind === "custom") return input.attach(player);
  const layer = svg("g", { class: "input-layer" });
  const announcement = h("p", { class: "visually-hidden", role: "status" });
  const scene = () => /** @type {PieceScene} */ (player.scene());
  const context = { ...player, scene, layer, say: (/** @type {string} */ text) => write(announcement, text) };
  const handler = input.kind === "walk" ? walkInput(context) : input.createHandler(context);
  const attached = new AbortController();
  onUnmount(() => attached.abort());
  board.append(layer);
  board.classList.add("playable");
  // The role makes a screen reader pass the arrow keys on.
  set(board, { role: "application", tabindex: 0 });
  watchPointer(board, handler, attached.signal);

  // A key that plays takes the focus to the board, so that Enter is then the board's too.
  const focus = () => board.focus({ preventScroll: true });
  for (const keys of [stepKeys(ARROWS, handler.step), handler.keys]) bindKeys(keys, attached.signal, focus);

  const panel = handler.panel((centre) => drawPad(handler.step, centre));
  const element = h("div", "controls stack", panel, drawKeyHelp("hints muted", handler.hints), announcement);
  return {
    element,
    refresh: () => handler.refresh?.(),
    finish: () => handler.finish?.(),
    release() {
      attached.abort();
      layer.remove();
      element.remove();
      board.classList.remove("playable");
      set(board, { role: "img", tabindex: null });
    },
  };
}
