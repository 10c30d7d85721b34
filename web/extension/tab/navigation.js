/** Stops the tab's request for a page of another origin before it leaves, and any answer that would be a download. */

const DISPLAYED =
  /^(text\/(html|plain|xml|css|javascript)|application\/(xhtml\+xml|xml|json)|image\/(png|jpeg|gif|webp|svg\+xml))\b/i;
export const DOWNLOAD_BLOCKED = "A download was blocked.";

/** @param {number} status @param {{name: string, value: string}[]} headers */
function isDownload(status, headers) {
  const header = (/** @type {string} */ wanted) => headers.find(({ name }) => name.toLowerCase() === wanted)?.value;
  if (status >= 300 || status === 204) return false;
  return !/^(inline|$)/i.test(header("content-disposition") ?? "") || !DISPLAYED.test(header("content-type") ?? "");
}

export class NavigationGuard {
  /** Set until the person has answered for a blocked request, and the answer is carried out. @type {Promise<void> | undefined} */
  pending;
  #tab;
  #origins;
  #remarks;

  /**
   * @param {import("./debugger.js").TabDebugger} tab @param {import("./origins.js").Origins} origins
   * @param {import("./remarks.js").Remarks} remarks
   */
  constructor(tab, origins, remarks) {
    this.#tab = tab;
    this.#origins = origins;
    this.#remarks = remarks;
  }

  /** @param {string} mainFrame */
  async start(mainFrame) {
    const tab = this.#tab;
    tab.on("Fetch.requestPaused", ({ requestId, frameId, request, responseStatusCode, responseHeaders }) => {
      const isDownloading = responseStatusCode && isDownload(responseStatusCode, responseHeaders ?? []);
      const isLeaving = frameId === mainFrame && !this.#origins.allows(request.url);
      if (!isDownloading && !isLeaving) return tab.post("Fetch.continueRequest", { requestId });
      // It fails at once, since Chrome would send a request that was still held when the debugger detached.
      tab.post("Fetch.failRequest", { requestId, errorReason: "Aborted" });
      if (isDownloading) return this.#remarks.add(DOWNLOAD_BLOCKED);
      this.pending ??= this.#offer(request)
        .catch(() => {})
        .finally(() => {
          this.pending = undefined;
        });
    });
    const patterns = ["Request", "Response"].map((requestStage) => ({ resourceType: "Document", requestStage }));
    await Promise.all([
      tab.send("Fetch.enable", { patterns }),
      // A page that was prerendered, or that a service worker supplies, would arrive with no request to stop.
      tab.send("Page.setPrerenderingAllowed", { isAllowed: false }),
      tab.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      tab.send("Network.setBypassServiceWorker", { bypass: true }),
    ]);
  }

  /** @param {{url: string, urlFragment?: string, method: string}} request */
  async #offer({ url, urlFragment = "", method }) {
    const [refusal, { origin }] = [await this.#origins.request(url), new URL(url)];
    if (refusal) this.#remarks.add(`The tab was kept from going to another site. ${refusal}`, origin);
    else if (method === "GET") await this.#tab.send("Page.navigate", { url: url + urlFragment });
    else this.#remarks.add("A form for another site was not sent. That site is now allowed: send it again.", origin);
  }
}
