/** What a press starts: once however often it is pressed, and with its failure shown beside it. */

import { h, write } from "./dom.js";
import { sentence } from "./words.js";

/** Milliseconds after which a page that is still here was kept from leaving. */
const LEAVING = 15_000;
let starting = false;

/** The line in which a failure is shown. It takes no room while it is empty. */
export const drawProblem = () => h("p", { class: "alert bad", role: "alert" });

/**
 * Does a control's work, unless it is at it already. The control keeps the focus meanwhile, as a disabled one would not.
 * @param {HTMLElement} control @param {HTMLElement} problem @param {() => Promise<unknown>} work
 */
export async function attempt(control, problem, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  write(problem, "");
  await work().catch((error) => write(problem, sentence(error)));
  control.ariaBusy = null;
}

/** @param {string} name the class @param {HTMLElement} problem @param {() => Promise<unknown>} work @param {Child[]} label */
export function taskButton(name, problem, work, ...label) {
  const button = h("button", { type: "button", class: name }, ...label);
  button.onclick = () => attempt(button, problem, work);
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
      setTimeout(back, LEAVING);
    });
  } finally {
    starting = false;
  }
}

/**
 * The first half of a double press may open a dialog or a page, or close one. The second half was not meant for
 * what is then under the pointer, such as a button that spends money. Nor was the repeat of a held Enter.
 */
export function ignoreSecondPresses() {
  /** The dialog of the latest first press, or null for the page. @type {Element | null | undefined} */
  let layer;
  /** @param {Event} event @param {boolean} repeated */
  const check = (event, repeated) => {
    const now = /** @type {Element} */ (event.target).closest("dialog");
    if (!repeated) layer = now;
    if (now === layer) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", (event) => event.detail && check(event, event.detail > 1), true);
  addEventListener("keydown", (event) => event.key === "Enter" && check(event, event.repeat), true);
}
