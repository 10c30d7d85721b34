/** Keeps the attached page from opening tabs or windows. The debugger cannot hold their first request, so a rule does. */

/** A tab that appears this close to the page's asking for one is the page's. */
const SAME_MOMENT_MS = 2_000;

export class NewTabGuard {
  #tab;
  #report;
  /** The person's tabs, which the rule leaves alone. @type {number[]} */
  #exempt = [];
  /** @type {string[]} */
  #hosts = [];

  /** @param {import("./debugger.js").TabDebugger} tab @param {import("./report.js").Report} report */
  constructor(tab, report) {
    this.#tab = tab;
    this.#report = report;
  }

  async start() {
    const tab = this.#tab;
    /** When the page asked for each tab that has yet to appear. @type {number[]} */
    let asked = [];
    /** @param {{url: string}} event */
    const onAsked = ({ url }) => {
      asked.push(performance.now());
      this.#report.add("A new tab was blocked. To open its address in this tab, use go.", url);
    };
    tab.on("Page.windowOpen", onAsked);
    tab.on("Page.frameRequestedNavigation", (event) => /^new/.test(event.disposition) && onAsked(event));
    tab.listen(chrome.tabs.onCreated, async ({ id }) => {
      // The page's events come before this command's answer.
      await tab.send("Page.getFrameTree").catch(() => {});
      asked = asked.filter((at) => performance.now() - at < SAME_MOMENT_MS);
      if (asked.shift()) return chrome.tabs.remove(id).catch(() => {});
      this.#exempt.push(id);
      return this.#updateRule();
    });
    this.#exempt.push(...(await chrome.tabs.query({})).map(({ id }) => id));
  }

  /** @param {string[]} origins those whose pages the agent can act on */
  cover(origins) {
    this.#hosts = origins.map((origin) => new URL(origin).hostname);
    return this.#updateRule();
  }

  async #updateRule() {
    const { tabId: id, detached } = this.#tab;
    if (detached.aborted || !this.#hosts.length) return;
    const condition = { resourceTypes: ["main_frame"], initiatorDomains: this.#hosts, excludedTabIds: this.#exempt };
    const addRules = [{ id, condition, action: { type: "block" } }];
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [id], addRules });
  }
}
