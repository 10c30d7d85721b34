/** Undoes all that attaching to a tab did, whether or not the panel lives to do it. */

/** The tab's id is also that of its rule against new tabs. @param {number} tabId */
export const release = (tabId) =>
  Promise.allSettled([
    chrome.debugger.detach({ tabId }),
    chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [tabId] }),
  ]);

/**
 * Resolves once the service worker will release the tab if the panel closes.
 * @param {number} tabId @param {AbortSignal} detached
 */
export function releaseOnClose(tabId, detached) {
  addEventListener("pagehide", () => release(tabId), { signal: detached });
  return new Promise((resolve) => {
    const connect = () => {
      const port = chrome.runtime.connect({ name: String(tabId) });
      port.onMessage.addListener(resolve);
      // Chrome stops an idle worker, which closes the port. Connecting again wakes it.
      port.onDisconnect.addListener(() => detached.aborted || connect());
      detached.addEventListener("abort", () => resolve(port.disconnect()));
    };
    connect();
  });
}
