/**
 * A screen's lifetime. It usually ends with the page, but a browser agent's game replaces a screen with no
 * page load. So whatever a screen does outside `main` must end when it is unmounted.
 */

import { unloadSheets } from "./stylesheets.js";

let screen = new AbortController();

/** Aborted when the current screen is unmounted. */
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
