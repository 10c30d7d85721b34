/** Polling and retries. */

import { UnreachableError } from "../lib/errors.js";
import { screenSignal } from "../lib/lifecycle.js";
import { ApiError } from "./client.js";
import { connection, reportServerError } from "./connection.js";

/** A hidden tab still polls, since polling is what tells a public service that a run is being watched. */
const WHILE_HIDDEN = 10_000;
const RETRY = 2000;

/** Ends early when the tab comes into view, or the service comes back. @param {number} milliseconds */
export function pause(milliseconds) {
  const waiting = new AbortController();
  return new Promise((resolve) => {
    setTimeout(resolve, document.hidden ? Math.max(milliseconds, WHILE_HIDDEN) : milliseconds);
    document.addEventListener("visibilitychange", resolve, waiting);
    connection.addEventListener("back", resolve, waiting);
  }).finally(() => waiting.abort());
}

/** Whether a retry may succeed. @param {unknown} error @returns {error is Error} */
const isTransient = (error) =>
  error instanceof ApiError ? error.status === 429 || error.status >= 500 : error instanceof UnreachableError;

/**
 * Calls `check` after each pause, until it gives something or the screen is left. A transient failure is shown in
 * the connection toast, and any other is thrown.
 * @template T
 * @param {() => Promise<T | false | null | void>} check
 * @param {number | (() => number)} every milliseconds
 * @returns {Promise<T | undefined>} nothing, if the screen was left
 */
export async function poll(check, every) {
  const screen = screenSignal();
  let failing = false;
  for (;;) {
    await pause(typeof every === "number" ? every : every());
    if (screen.aborted) return undefined;
    try {
      const found = await check();
      if (failing) reportServerError("");
      failing = false;
      if (found) return found;
    } catch (error) {
      if (!isTransient(error)) throw error;
      failing ||= error instanceof ApiError;
      if (error instanceof ApiError) reportServerError(error.message);
    }
  }
}

/**
 * Makes a request that is safe to repeat, and again after each transient failure.
 * @template T
 * @param {() => Promise<T>} ask
 * @param {() => boolean} [wanted] whether the answer is still of use. If it is not, the first failure is thrown.
 * @returns {Promise<T>}
 */
export async function withRetry(ask, wanted = () => true) {
  try {
    return await ask();
  } catch (error) {
    if (!isTransient(error)) throw error;
    const found = await poll(async () => (wanted() ? [await ask()] : []), RETRY);
    if (found?.length) return found[0];
    throw error;
  }
}
