/**
 * Keeps the agent's actions from opening tabs or windows through the page's scripts. The debugger cannot hold their
 * first request, so a rule does. The rule would also block the person's new tabs, so it lasts no longer than it must.
 */

/** For this long after a press, Chrome lets a page open a window. */
const ACTIVATION_MS = 5_000;
/** A tab that appears this close to the page's asking for one is the page's. */
const SAME_MOMENT_MS = 2_000;
export const NEW_TAB_BLOCKED = "A new tab was blocked. To open its address in this tab, use go.";

export class NewTabGuard {
  #tab;
  /** Set while the rule holds. @type {ReturnType<typeof setTimeout> | undefined} */
  #lifting;

  /** @param {import("./debugger.js").TabDebugger} tab @param {import("./remarks.js").Remarks} remarks */
  constructor(tab, remarks) {
    this.#tab = tab;
    /** When the page asked for each address whose tab has yet to appear. @type {Map<string, number>} */
    const asked = new Map();
    /** Without a gesture, Chrome's popup blocker stops it and no tab appears. @param {{url: string, userGesture?: boolean}} event */
    const onAsked = ({ url, userGesture = true }) => {
      if (this.#lifting === undefined) return;
      if (userGesture) asked.set(url, performance.now());
      remarks.add(NEW_TAB_BLOCKED, url);
    };
    tab.on("Page.windowOpen", onAsked);
    tab.on("Page.frameRequestedNavigation", (event) => /^new/.test(event.disposition) && onAsked(event));
    tab.listen(chrome.tabs.onCreated, async ({ id }) => {
      // The page's events come before this command's answer.
      await tab.send("Page.getFrameTree").catch(() => {});
      const [url] = [...asked].find(([, at]) => performance.now() - at < SAME_MOMENT_MS) ?? [];
      if (url !== undefined && asked.delete(url)) chrome.tabs.remove(id).catch(() => {});
    });
  }

  /** @template T @param {string[]} origins those whose pages the agent can act on @param {() => Promise<T>} action */
  async during(origins, action) {
    const { tabId: id, detached } = this.#tab;
    const { updateSessionRules } = chrome.declarativeNetRequest;
    const lift = () => {
      this.#lifting = undefined;
      // After a detach, the rule may be that of the tab's next run.
      if (!detached.aborted) updateSessionRules({ removeRuleIds: [id] });
    };
    clearTimeout(this.#lifting);
    this.#lifting = 0;
    const condition = {
      resourceTypes: ["main_frame"],
      initiatorDomains: origins.map((origin) => new URL(origin).hostname),
      excludedTabIds: (await chrome.tabs.query({})).map((one) => one.id),
    };
    detached.throwIfAborted();
    await updateSessionRules({ removeRuleIds: [id], addRules: [{ id, condition, action: { type: "block" } }] });
    try {
      return await action();
    } finally {
      this.#lifting = setTimeout(lift, ACTIVATION_MS);
    }
  }
}
