/** Runs what a control starts: once however often it is pressed, with any failure shown beside it. */

import { h, write } from "./dom.js";
import { showError } from "./errors.js";

/** Milliseconds after which a navigation counts as cancelled. */
const NAVIGATION_TIMEOUT = 15_000;
const DOUBLE_PRESS = 400;
let starting = false;

/** The line in which a failure is shown. It takes no room while it is empty. */
export const drawProblem = () => h("p", { class: "alert bad", role: "alert" });

/**
 * Runs a control's work, unless it is already running. The control keeps the focus meanwhile, as a disabled one would not.
 * @param {HTMLElement} control @param {HTMLElement} problem @param {() => Promise<unknown>} work
 */
export async function runAction(control, problem, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  write(problem, "");
  await work().catch((error) => showError(problem, error));
  control.ariaBusy = null;
}

/** @param {string} name the class @param {HTMLElement} problem @param {() => Promise<unknown>} work @param {Child[]} label */
export function taskButton(name, problem, work, ...label) {
  const button = h("button", { type: "button", class: name }, ...label);
  button.onclick = () => runAction(button, problem, work);
  return button;
}

/**
 * Starts something and goes to its page. Until this page has left, nothing on it starts another.
 * @param {() => Promise<string | undefined>} start gives the address, or none to stay
 * @param {"assign" | "replace"} [how]
 */
export async function startOnce(start, how = "assign") {
  if (starting) return;
  starting = true;
  try {
    const address = await start();
    if (!address) return;
    location[how](address);
    await new Promise((back) => {
      addEventListener("pageshow", back, { once: true });
      setTimeout(back, NAVIGATION_TIMEOUT);
    });
  } finally {
    starting = false;
  }
}

/**
 * The first half of a double press may open a dialog or a page, or put another button in its place. The second half
 * was not meant for that, which may spend money. Nor was a quick second Enter, or the repeat of a held one.
 */
export function ignoreSecondPresses() {
  /** The target of the latest first press: its button or link, or else its dialog. @type {Element | null | undefined} */
  let first;
  let lastEnter = Number.NEGATIVE_INFINITY;
  /** @param {Event} event @param {boolean} repeated */
  const check = (event, repeated) => {
    const target = /** @type {Element} */ (event.target).closest("button, a, dialog");
    if (!repeated) first = target;
    if (target === first || (!target && first !== undefined && !first?.closest("dialog"))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  /** @param {KeyboardEvent} event */
  const checkKey = (event) => {
    const isEnter = event.key === "Enter";
    if (isEnter) check(event, event.repeat || event.timeStamp - lastEnter < DOUBLE_PRESS);
    lastEnter = isEnter ? event.timeStamp : Number.NEGATIVE_INFINITY;
  };
  addEventListener("click", (event) => event.detail && check(event, event.detail > 1), true);
  addEventListener("keydown", checkKey, true);
}

/**
 * Keeps a slow answer from replacing a later one. Call the result as each request starts: it gives a test of whether
 * that request is still the newest.
 */
export function trackNewest() {
  let started = 0;
  return () => {
    const mine = ++started;
    return () => mine === started;
  };
}
