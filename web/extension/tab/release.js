/** Undoes all that attaching to a tab did, whether or not the panel lives to do it. */

/** The tab's id is also that of its rule against new tabs. @param {number} tabId */
export const release = (tabId) =>
  Promise.allSettled([
    chrome.debugger.detach({ tabId }),
    chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [tabId] }),
  ]);

/** Has the service worker release the tab if the panel closes first. @param {number} tabId @param {AbortSignal} detached */
export function releaseOnClose(tabId, detached) {
  /** @type {ChromePort} */
  let port;
  const connect = () => {
    port = chrome.runtime.connect({ name: String(tabId) });
    // Chrome stops an idle worker, which closes the port. Connecting again wakes it.
    port.onDisconnect.addListener(() => detached.aborted || connect());
  };
  connect();
  detached.addEventListener("abort", () => port.disconnect());
  addEventListener("pagehide", () => release(tabId), { signal: detached });
}
