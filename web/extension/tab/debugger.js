/** The DevTools connection to one tab. Once it has detached, no command is sent and every one in flight rejects. */

import { release, releaseOnClose } from "./release.js";

/** A tab answers nothing while it waits for a server, so its loading is stopped before it is called hung. */
const [STOP_LOADING_SECONDS, HUNG_SECONDS] = [20, 30];

/** @type {Record<TabEnding, string>} */
const BEFORE_THE_RUN = {
  stopped: "Stopped before the run began.",
  tab_closed: "The tab was closed, or shows a page that Chrome lets no extension work on.",
  cancelled: "Chrome's debugging bar was cancelled.",
  crashed: "The tab has crashed. Reload it.",
  hung: "The tab does not answer. Close any dialog on it, or reload it.",
  broken: "The extension could not read this tab.",
};

export class TabDebugger {
  /** While a page's dialog waits for the person, a silent tab is not hung. */
  hasDialog = false;
  #controller = new AbortController();
  /** Its reason is an error with an `ending`. */
  detached = this.#controller.signal;
  #isAttached = false;

  /** @param {number} tabId */
  constructor(tabId) {
    this.tabId = tabId;
  }

  async attach() {
    const { tabId } = this;
    await chrome.debugger.attach({ tabId }, "1.3").catch((error) => {
      throw new Error(`Chrome will not attach to this tab. ${error.message}`);
    });
    if (this.detached.aborted) await release(tabId);
    this.detached.throwIfAborted();
    this.#isAttached = true;
    this.listen(chrome.debugger.onDetach, (source, reason) => {
      if (source.tabId === tabId) this.detach(reason === "canceled_by_user" ? "cancelled" : "tab_closed");
    });
    this.on("Inspector.targetCrashed", () => this.detach("crashed"));
    await Promise.all([releaseOnClose(tabId, this.detached), this.send("Inspector.enable")]);
  }

  /** @param {TabEnding} ending */
  detach(ending) {
    if (this.detached.aborted) return;
    // A tab that could not be attached may be another panel's.
    if (this.#isAttached) release(this.tabId);
    this.#controller.abort(Object.assign(new Error(BEFORE_THE_RUN[ending]), { ending }));
  }

  /** @param {string} method @param {object} [params] @returns {Promise<any>} */
  send(method, params) {
    const { tabId, detached } = this;
    return new Promise((resolve, reject) => {
      detached.throwIfAborted();
      let silence = 0;
      const watch = setInterval(() => {
        silence = this.hasDialog ? 0 : silence + 1;
        if (silence === STOP_LOADING_SECONDS) this.post("Page.stopLoading");
        if (silence === HUNG_SECONDS) this.detach("hung");
      }, 1000);
      const giveUp = () => {
        clearInterval(watch);
        reject(detached.reason);
      };
      detached.addEventListener("abort", giveUp);
      chrome.debugger
        .sendCommand({ tabId }, method, params)
        .then(resolve, reject)
        .finally(() => {
          clearInterval(watch);
          detached.removeEventListener("abort", giveUp);
        });
    });
  }

  /** A command that may come too late, for a request or document that is gone. @param {string} method @param {object} [params] */
  post(method, params) {
    if (!this.detached.aborted) chrome.debugger.sendCommand({ tabId: this.tabId }, method, params).catch(() => {});
  }

  /** @param {string} method of an event of the protocol @param {(params: any) => unknown} listener */
  on(method, listener) {
    this.listen(chrome.debugger.onEvent, (source, name, params) => {
      if (source.tabId === this.tabId && name === method) listener(params);
    });
  }

  /** Until it detaches. @template {unknown[]} A @param {ChromeEvent<A>} event @param {(...values: A) => unknown} listener */
  listen(event, listener) {
    if (this.detached.aborted) return;
    event.addListener(listener);
    this.detached.addEventListener("abort", () => event.removeListener(listener));
  }
}
