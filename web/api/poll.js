/** Keeps a screen up to date by asking again and again. */

import { UNANSWERED } from "../lib/format.js";
import { visitSignal } from "../lib/lifecycle.js";
import { ApiError } from "./client.js";
import { connection, reportTrouble } from "./connection.js";

/** A hidden tab still asks, since asking is what tells a public service that a run is being watched. */
const WHILE_HIDDEN = 10_000;
const RETRY = 2000;

/** Ends early when the tab comes into view, or the service comes back. @param {number} milliseconds */
export function pause(milliseconds) {
  const waiting = new AbortController();
  return new Promise((wake) => {
    setTimeout(wake, document.hidden ? Math.max(milliseconds, WHILE_HIDDEN) : milliseconds);
    document.addEventListener("visibilitychange", wake, waiting);
    connection.addEventListener("back", wake, waiting);
  }).finally(() => waiting.abort());
}

/** Whether asking again may help. @param {unknown} error @returns {error is Error} */
export const mayPass = (error) =>
  error instanceof ApiError
    ? error.status === 429 || error.status >= 500
    : error instanceof Error && error.message === UNANSWERED;

/**
 * Calls `look` after each pause, until it gives something or the screen is left. A failure that may pass is shown by
 * the connection's status, and any other is thrown.
 * @template T
 * @param {() => Promise<T | false | null | void>} look
 * @param {number | (() => number)} every milliseconds
 * @returns {Promise<T | undefined>} nothing, if the screen was left
 */
export async function poll(look, every) {
  const visit = visitSignal();
  let troubled = false;
  for (;;) {
    await pause(typeof every === "number" ? every : every());
    if (visit.aborted) return undefined;
    try {
      const found = await look();
      if (troubled) reportTrouble("");
      troubled = false;
      if (found) return found;
    } catch (error) {
      if (!mayPass(error)) throw error;
      troubled ||= error instanceof ApiError;
      if (error instanceof ApiError) reportTrouble(error.message);
    }
  }
}

/**
 * Makes a request that is safe to repeat, and again after each failure that may pass.
 * @template T
 * @param {() => Promise<T>} ask
 * @param {() => boolean} [wanted] whether the answer is still of use. If it is not, the first failure is thrown.
 * @returns {Promise<T>}
 */
export async function retried(ask, wanted = () => true) {
  try {
    return await ask();
  } catch (error) {
    if (!mayPass(error)) throw error;
    const found = await poll(async () => (wanted() ? [await ask()] : []), RETRY);
    if (found?.length) return found[0];
    throw error;
  }
}
