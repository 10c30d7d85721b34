/**
 * A screen's stay on the page. It usually ends with the page, but a browser agent's game takes a screen's place with no
 * page load. So whatever a screen does outside `main` must end with its visit.
 */

import { unloadSheets } from "./stylesheets.js";

let screen = new AbortController();

/** Aborted when the screen that is now shown makes way. */
export const screenSignal = () => screen.signal;

/**
 * @template {keyof WindowEventMap} T
 * @param {T} type @param {(event: WindowEventMap[T]) => unknown} listener @param {AddEventListenerOptions} [options]
 */
export const onWindow = (type, listener, options) =>
  addEventListener(type, listener, { ...options, signal: screen.signal });

/** @param {() => unknown} cleanUp */
export const onUnmount = (cleanUp) => screen.signal.addEventListener("abort", cleanUp);

export function unmount() {
  screen.abort();
  unloadSheets();
  screen = new AbortController();
}
