/** Cancels the links that make no request for a page: downloads, and addresses that open other programs. */

import { WORLD } from "./documents.js";
import { DOWNLOAD_BLOCKED } from "./navigation.js";

/** A listener cannot be taken back once the debugger has detached, so it lapses unless it is renewed. */
const [RENEWAL_MS, LAPSE_MS] = [1_000, 3_000];

/** Runs in the page. @param {number} lapseMs */
function cancelLinks(lapseMs) {
  const world = /** @type {any} */ (globalThis);
  world.arcadeRenewed = Date.now();
  world.navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    const usual = window === top ? /^https?:/ : /^(https?|about|blob|data):/;
    const isDownload = event.downloadRequest !== null;
    if (Date.now() - world.arcadeRenewed > lapseMs || (!isDownload && usual.test(event.destination.url))) return;
    event.preventDefault();
    world.arcadeCancelled(isDownload ? "download" : "address");
  });
}

/**
 * @param {import("./debugger.js").TabDebugger} tab @param {import("./documents.js").Documents} documents
 * @param {import("./report.js").Report} report
 * @returns {Promise<() => void>} renews it at once, as an action must: a hidden panel's timers run late
 */
export async function guardLinks(tab, documents, report) {
  tab.on("Runtime.bindingCalled", ({ payload }) =>
    report.add(payload === "download" ? DOWNLOAD_BLOCKED : "A link that is not to a web page was blocked."),
  );
  await tab.send("Runtime.addBinding", { name: "arcadeCancelled", executionContextName: WORLD });
  await documents.install(`(${cancelLinks})(${LAPSE_MS})`);
  const renew = () => {
    if (tab.detached.aborted) clearInterval(timer);
    for (const uniqueContextId of documents.contexts.values())
      tab.post("Runtime.evaluate", { uniqueContextId, expression: "globalThis.arcadeRenewed = Date.now()" });
  };
  const timer = setInterval(renew, RENEWAL_MS);
  return renew;
}
