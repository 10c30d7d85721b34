/** Links to files. A browser does not say why a download was refused, so the page fetches each file itself. */

import { runAction } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { ApiError } from "./client.js";
import { throwUnreachable } from "./connection.js";

/** Milliseconds for the browser to begin saving. */
const SAVING = 60_000;

/** @param {string} url */
async function save(url) {
  const response = await fetch(url).catch(throwUnreachable);
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => null));
  const download = /filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? true;
  const href = URL.createObjectURL(await response.blob().catch(throwUnreachable));
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING);
}

/** With no `href`, it does nothing. @param {import("../lib/dom.js").Attributes} attributes @param {HTMLElement} problem @param {Child[]} label */
export function downloadLink(attributes, problem, ...label) {
  const link = h("a", { ...attributes, download: true }, ...label);
  link.onclick = (event) => {
    event.preventDefault();
    if (link.href) runAction(link, problem, () => save(link.href));
  };
  return link;
}
