/** Cancels the links and forms that would go past the tab: to another window, to a download or to another program. */

import { DOWNLOAD_BLOCKED } from "./navigation.js";
import { NEW_TAB_BLOCKED } from "./new-tabs.js";

/** A listener cannot be taken back once the debugger has detached, so it lapses unless it is renewed. */
const [RENEWAL_MS, LAPSE_MS] = [1_000, 3_000];
/** @type {Record<string, string>} */
const REMARKS = {
  download: DOWNLOAD_BLOCKED,
  program: "A link that is not to a web page was blocked.",
  window: NEW_TAB_BLOCKED,
};

/** Runs in the page. @param {number} lapseMs */
function cancelLinks(lapseMs) {
  const world = /** @type {any} */ (globalThis);
  world.arcadeRenewed = Date.now();
  /** @param {Event} event @param {string} kind */
  const cancel = (event, kind, address = "") => {
    if (Date.now() - world.arcadeRenewed > lapseMs || event.defaultPrevented) return;
    event.preventDefault();
    world.arcadeCancelled(JSON.stringify({ kind, address }));
  };
  world.navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    const usual = window === top ? /^https?:/ : /^(https?|about|blob|data):/;
    if (event.downloadRequest !== null) cancel(event, "download");
    else if (!usual.test(event.destination.url)) cancel(event, "program");
  });

  /** @param {Event} event @param {string | null} named its target @param {string} address */
  const keepInTab = (event, named, address) => {
    const target = named ?? document.querySelector("base[target]")?.getAttribute("target") ?? "";
    const frames = [document, frameElement?.ownerDocument].flatMap((one) => [
      ...(one?.querySelectorAll("iframe, frame") ?? []),
    ]);
    const near = [window.name, ...frames.map((frame) => frame.getAttribute("name"))];
    if (/^(|_self|_top|_parent)$/i.test(target) || near.includes(target)) return;
    // Nothing else would stop a request in a window that is open already.
    if (!/^_blank$/i.test(target)) return cancel(event, "window", address);
    // The page's own listeners may handle it. If they hide it from this one, the rule against new tabs blocks it.
    const listener = (/** @type {Event} */ seen) => seen === event && cancel(seen, "window", address);
    addEventListener(event.type, listener);
    setTimeout(() => removeEventListener(event.type, listener));
  };
  const onClick = (/** @type {MouseEvent} */ event) => {
    const link = /** @type {HTMLAnchorElement[]} */ (event.composedPath()).find((one) => one.matches?.(":any-link"));
    const hasModifier = event.ctrlKey || event.metaKey || event.shiftKey;
    if (link) keepInTab(event, hasModifier ? "_blank" : link.getAttribute("target"), String(link.href));
  };
  const onSubmit = (/** @type {SubmitEvent} */ event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    const target = event.submitter?.getAttribute("formtarget") ?? form.getAttribute("target");
    if (form.method !== "dialog") keepInTab(event, target, form.getAttribute("action") ?? "");
  };
  addEventListener("click", onClick, true);
  addEventListener("submit", onSubmit, true);
}

/**
 * @param {import("./debugger.js").TabDebugger} tab @param {import("./documents.js").Documents} documents
 * @param {import("./remarks.js").Remarks} remarks
 * @returns {Promise<() => void>} renews it at once, as an action must: a hidden panel's timers run late
 */
export async function guardLinks(tab, documents, remarks) {
  await documents.bind("arcadeCancelled", ({ kind, address }) => remarks.add(REMARKS[kind], address));
  await documents.install(`(${cancelLinks})(${LAPSE_MS})`);
  const renew = () => {
    if (tab.detached.aborted) clearInterval(timer);
    for (const uniqueContextId of documents.contexts.values())
      tab.post("Runtime.evaluate", { uniqueContextId, expression: "globalThis.arcadeRenewed = Date.now()" });
  };
  const timer = setInterval(renew, RENEWAL_MS);
  return renew;
}
