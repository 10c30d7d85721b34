/** A person's mouse and keys on a screenshot, and a box for any action. Each becomes a move in the notation of actions. */

import { clamp } from "../boards/geometry.js";
import { drawKeyHelp, h, set, svg, write } from "../lib/dom.js";
import { errorMessage } from "../lib/errors.js";
import { field } from "../lib/form.js";
import { onUnmount } from "../lib/lifecycle.js";

/** In pixels of the window: a press that travels less is a click, and a drag's points are at least this far apart. */
const [CLICK_SLACK, DRAG_STEP] = [6, 14];
const MAX_DRAG_POINTS = 20;
/** Milliseconds of rest after which what was typed or scrolled goes as one move. */
const [TYPING_PAUSE, WHEEL_PAUSE] = [600, 150];
/** Pixels, by a wheel event's `deltaMode`. */
const WHEEL_UNITS = [1, 40, 400];
/** Keys that go to the screen when nothing is waiting to be typed. */
const PRESSED_KEYS = /^(Backspace|Delete|Home|End|Arrow.+)$/;
const WAIT = "wait 0.2";
/** Pixels of the screenshot that an arrow key moves the aim, and with Shift. */
const [AIM_STEP, FINE_AIM_STEP] = [40, 8];
/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1] };
const HINTS = [
  ["Click", "Click there. Keys then go to the screen, and Esc gives Tab back."],
  ["Drag", "Drag along the same path."],
  ["Wheel", "Scroll what is under the pointer."],
  ["← ↑ ↓ →", "After Tab to the screenshot, aim. Shift slows it, and Enter clicks."],
];

/** @param {SVGSVGElement} board @param {MouseEvent} event @returns {string} as `x,y`, in pixels of the screenshot */
function pointAt(board, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM()?.inverse());
  const { width, height } = board.viewBox.baseVal;
  return `${clamp(Math.round(x), 0, width - 1)},${clamp(Math.round(y), 0, height - 1)}`;
}

/** With the first and the last. @param {string[]} points */
const thinned = (points) =>
  points.length <= MAX_DRAG_POINTS
    ? points
    : Array.from(
        { length: MAX_DRAG_POINTS },
        (_, i) => points[Math.round((i * (points.length - 1)) / (MAX_DRAG_POINTS - 1))],
      );

/**
 * @param {SVGSVGElement} board @param {(move: string) => void} play
 * @param {(point: string, isMouse: boolean) => void} onClick @param {AbortSignal} signal
 */
function watchMouse(board, play, onClick, signal) {
  /** @type {PointerEvent[]} */
  let passed = [];
  /** @param {PointerEvent} from @param {PointerEvent} to */
  const distance = (from, to) => Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY);
  /** @param {string} type @param {(event: any) => void} listener */
  const on = (type, listener) => board.addEventListener(type, listener, { signal, passive: false });
  on("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    board.setPointerCapture(event.pointerId);
    passed = [event];
  });
  on("pointermove", (event) => {
    if (passed.length && event.isPrimary && distance(passed[passed.length - 1], event) >= DRAG_STEP) passed.push(event);
  });
  on("pointercancel", () => passed.splice(0));
  on("pointerup", (event) => {
    if (!passed.length || !event.isPrimary) return;
    const dragged = passed.length > 1 || distance(passed[0], event) >= CLICK_SLACK;
    const points = [...passed.splice(0), event].map((one) => pointAt(board, one));
    if (dragged) play(`drag ${thinned(points.filter((one, i) => i < 2 || one !== points[i - 1])).join(" ")}`);
    else onClick(points[0], event.pointerType === "mouse");
  });

  let [across, down, timer] = [0, 0, 0];
  on("wheel", (event) => {
    if (event.ctrlKey) return; // A pinch, which zooms this page.
    event.preventDefault();
    const [unit, point] = [WHEEL_UNITS[event.deltaMode], pointAt(board, event)];
    [across, down] = [across + event.deltaX * unit, down + event.deltaY * unit];
    clearTimeout(timer);
    timer = setTimeout(() => {
      const [far, ways] = Math.abs(across) > Math.abs(down) ? [across, ["left", "right"]] : [down, ["up", "down"]];
      if (Math.abs(far) >= 1) play(`scroll ${point} ${ways[Number(far > 0)]} ${Math.round(Math.abs(far))}`);
      [across, down] = [0, 0];
    }, WHEEL_PAUSE);
  });
}

/** A mark that the arrow keys move, for a click with no mouse. @param {SVGSVGElement} board @param {(point: string) => void} onClick @param {AbortSignal} signal */
function drawAim(board, onClick, signal) {
  const { width, height } = board.viewBox.baseVal;
  const mark = svg("circle", { class: "aim", r: 14 });
  let [x, y] = [Math.round(width / 2), Math.round(height / 2)];
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const [way, step] = [ARROWS[event.key], event.shiftKey ? FINE_AIM_STEP : AIM_STEP];
    if (way) [x, y] = [clamp(x + way[0] * step, 0, width - 1), clamp(y + way[1] * step, 0, height - 1)];
    else if (event.key === "Enter" && !event.repeat) onClick(`${x},${y}`);
    else return;
    event.preventDefault();
    set(mark, { cx: x, cy: y });
  };
  board.addEventListener("keydown", onKey, { signal });
  return set(mark, { cx: x, cy: y });
}

/** A field that passes its text and keys on. `send` does so at once, and `capture` makes Tab one of them. @param {(move: string) => void} play */
function drawTyping(play) {
  const element = h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  let [timer, takesTab, hasCopied] = [0, false, false];
  const send = () => {
    clearTimeout(timer);
    if (element.value) play(`type ${JSON.stringify(element.value)}`);
    element.value = "";
  };
  /** @param {InputEvent} event */
  const wait = ({ isComposing }) => {
    clearTimeout(timer);
    if (!isComposing) timer = setTimeout(send, TYPING_PAUSE);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const { key } = event;
    if (key === "Escape") takesTab = false;
    // Until something is copied on the screen, a paste is of the person's own clipboard.
    const isChord = (event.ctrlKey || event.metaKey) && (/^[acxz]$/.test(key) || (key === "v" && hasCopied));
    const isPressed = key === "Enter" || (key === "Tab" && takesTab) || (!element.value && PRESSED_KEYS.test(key));
    if (event.isComposing || event.altKey || !(isChord || isPressed)) return;
    event.preventDefault();
    send();
    hasCopied ||= isChord && /[cx]/.test(key);
    play(`press ${isChord || event.ctrlKey ? "Control+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`);
  };
  const capture = () => {
    element.focus({ preventScroll: true });
    takesTab = true;
  };
  const onblur = () => {
    takesTab = false;
  };
  return { element: set(element, { oninput: wait, oncompositionend: wait, onkeydown, onblur }), send, capture };
}

/** The screen as an agent reads it, with the references that an action can name. @param {Player} player */
function drawReading({ scene, read }) {
  const text = h("pre", { tabindex: 0, role: "group", "aria-label": "The screen as text" });
  const element = h("details", "fold", h("summary", {}, "Read the screen as text"), text);
  /** @type {Scene | undefined} */
  let readAt;
  const refresh = async () => {
    if (!element.open || readAt === scene()) return;
    readAt = scene();
    try {
      write(text, (await read?.()) ?? "");
    } catch (error) {
      readAt = undefined;
      write(text, errorMessage(error));
    }
  };
  element.ontoggle = refresh;
  return { element, refresh };
}

/** @param {SVGSVGElement} board @param {Player} player @returns {Controls} */
export function attachScreenControls(board, player) {
  const attached = new AbortController();
  onUnmount(() => attached.abort());
  // The person has seen their own pointer make the move, so it is not animated.
  const typing = drawTyping((move) => player.play([move], true));
  /** @param {string} move */
  const play = (move, carried = true) => {
    typing.send();
    player.play([move], carried);
  };
  const hovers = h("input", { type: "checkbox" });
  /** @param {string} point */
  const click = (point, isMouse = false) => {
    play(`${hovers.checked ? "hover" : "click"} ${point}`);
    // On a phone the focus would bring up a keyboard over the screenshot.
    if (isMouse) typing.capture();
  };
  const aim = board.appendChild(drawAim(board, click, attached.signal));
  // The role makes a screen reader pass the arrow keys on.
  set(board, { role: "application", tabindex: 0 }).classList.add("playable");
  watchMouse(board, play, click, attached.signal);

  const action = h("input", { required: true, placeholder: "click e3", autocomplete: "off", autocapitalize: "off" });
  const onsubmit = () => {
    play(action.value, false);
    action.value = "";
  };
  const reading = drawReading(player);
  const element = h(
    "div",
    "controls screen-controls stack",
    drawKeyHelp("hints muted", HINTS),
    h(
      "div",
      "wrap-row",
      h("label", "flex-row", hovers, "Hover, without clicking"),
      h("button", { onclick: () => play(WAIT, false) }, "Wait 0.2 s"),
    ),
    field("Type on the screen", typing.element),
    h("form", { class: "pair", onsubmit }, field("Or write an action", action), h("button", {}, "Do it")),
    h("p", "hint", 'As in click e3, type e4 "text", select e5 "An option", press Enter or drag 40,100 200,100.'),
    reading.element,
  );
  return {
    element,
    refresh: reading.refresh,
    finish: typing.send,
    release() {
      attached.abort();
      element.remove();
      aim.remove();
      set(board, { role: "img", tabindex: null }).classList.remove("playable");
    },
  };
}
