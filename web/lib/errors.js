/** How failures are worded and shown. */

import { fill } from "./dom.js";

/** A request got no answer from the service. */
export class UnreachableError extends Error {
  message = "The arcade is not answering. Check that it is running, then try again.";
}

/** @returns {never} */
export function failUnreachable() {
  throw new UnreachableError();
}

/** @param {unknown} error */
export const errorMessage = (error) => (error instanceof Error ? error.message : String(error));

/** @type {ChildNode[]} */
const outageMessages = [];

/** @param {Element} alert @param {unknown} error @param {Child[]} content in place of the error's own message */
export function showError(alert, error, ...content) {
  fill(alert, ...(content.length ? content : [errorMessage(error)]));
  if (error instanceof UnreachableError) outageMessages.push(...alert.childNodes);
}

/** For when the service is back. An alert that has since shown something else is left alone. */
export function clearOutageMessages() {
  for (const node of outageMessages.splice(0)) node.remove();
}
