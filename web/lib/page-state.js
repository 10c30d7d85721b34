/** Screen state that is in neither the URL nor the service. It is stored for as long as the tab lasts. */

import { screenSignal } from "./lifecycle.js";

/** @param {string} name */
const item = (name) => `arcade.state.${name}.${location.pathname}${location.search}`;

/** What was last saved under this name, at this address. @param {string} name */
export const savedState = (name) => JSON.parse(sessionStorage.getItem(item(name)) ?? "null") ?? undefined;

/** @param {string} name @param {unknown} state */
export const saveState = (name, state) => sessionStorage.setItem(item(name), JSON.stringify(state));

/** Saves whenever the page is hidden or left. @param {string} name @param {() => unknown} state */
export function persistState(name, state, signal = screenSignal()) {
  const save = () => saveState(name, state());
  addEventListener("pagehide", save, { signal });
  document.addEventListener("visibilitychange", save, { signal });
}

const LAST_ADDRESS = "arcade.last-address";

export const recordAddressOnLeaving = () =>
  addEventListener("pagehide", () => sessionStorage.setItem(LAST_ADDRESS, location.href));

/** Whether the page was opened by a reload or the back button, and not by a link. */
export function isReturnVisit() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // A reload from the browser's error page, as after a restart of the service, counts as a new navigation.
  return navigation?.type !== "navigate" || sessionStorage.getItem(LAST_ADDRESS) === location.href;
}
