/**
 * A screen's stay on the page. It usually ends with the page, but a browser agent's game takes a screen's place with no
 * page load. So whatever a screen does outside `main` must end with its visit.
 */

import { unloadSheets } from "./stylesheets.js";

let visit = new AbortController();

/** Aborted when the screen that is now shown makes way. */
export const visitSignal = () => visit.signal;

/**
 * @template {keyof WindowEventMap} T
 * @param {T} type @param {(event: WindowEventMap[T]) => unknown} listener @param {AddEventListenerOptions} [options]
 */
export const onWindow = (type, listener, options) =>
  addEventListener(type, listener, { ...options, signal: visit.signal });

/** @param {() => unknown} tidy */
export const onLeaving = (tidy) => visit.signal.addEventListener("abort", tidy);

export function leave() {
  visit.abort();
  unloadSheets();
  visit = new AbortController();
}
