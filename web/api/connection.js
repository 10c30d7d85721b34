/** The connection toast of every screen. Each request reports its failure here, and the toast clears itself. */

import { h, write } from "../lib/dom.js";
import { clearOutageMessages, UnreachableError } from "../lib/errors.js";
import { onUnmount } from "../lib/lifecycle.js";

const LOST = "Connection lost. Reconnecting; all that was saved is safe.";
const POLLING = "This network blocks live streams, so the page checks for events every second.";
/** Milliseconds: the time to read a notice, and the first and longest waits between tries. */
const [NOTICE_MS, FIRST_RETRY, LAST_RETRY] = [5000, 500, 3000];

const toast = h("p", { class: "toast connection", role: "status" });
/** The current messages, the most serious first. */
const reports = { lost: "", error: "", notice: "" };
/** Sends `back` when the service answers again. Its `detail` says whether a check saw it down meanwhile. */
export const connection = new EventTarget();

/** @param {keyof typeof reports} kind @param {string} text */
function report(kind, text) {
  reports[kind] = text;
  write(toast, Object.values(reports).find(Boolean) ?? "");
}

/** A live region is announced only if it was there before its text. */
export const showConnection = () => document.body.append(toast);

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** For a request that got no answer. The service is checked until it gives one. @returns {never} */
export function throwUnreachable() {
  if (!reports.lost) reconnect();
  throw new UnreachableError();
}

async function reconnect() {
  report("lost", LOST);
  let tries = 0;
  do await sleep(Math.min(FIRST_RETRY * 2 ** tries++, LAST_RETRY));
  while (!(await fetch("/healthz", { cache: "no-store" }).catch(() => undefined))?.ok);
  report("lost", "");
  clearOutageMessages();
  connection.dispatchEvent(new CustomEvent("back", { detail: tries > 1 }));
}

/** For a part of the page that did not load. Only after an outage, or a file that always fails would reload it for ever. */
export const reloadAfterOutage = () =>
  connection.addEventListener("back", (event) => /** @type {CustomEvent} */ (event).detail && location.reload());

/** For code that did not load, since a browser never tries a failed import again. @returns {never} */
export function throwAndReloadAfterOutage() {
  reloadAfterOutage();
  throwUnreachable();
}

/** Shows an error of the service, such as a limit or a full disk, for as long as it stops a screen from updating. @param {string} text */
export function reportServerError(text) {
  if (text && !reports.error) onUnmount(() => report("error", ""));
  report("error", text && `${text} This page keeps trying.`);
}

/** Polling works and may last a whole run, so it is said once. */
export function reportPolling() {
  report("notice", POLLING);
  setTimeout(() => report("notice", ""), NOTICE_MS);
}
