/** Runs the page script in the tab's documents, in a world that their own scripts cannot reach. */

const WORLD = "agent-arcade";
const [LOAD_MS, REQUESTS_MS, POLL_MS] = [10_000, 3_000, 25];

/** @param {string} name */
const pageFile = (name) => fetch(new URL(`../page/${name}`, import.meta.url));

async function pageScript() {
  /** @type {string[]} */
  const names = await (await pageFile("scripts.json")).json();
  const sources = await Promise.all(names.map(async (name) => (await pageFile(name)).text()));
  return `if (window === top) (() => {\n${sources.join("\n")}\n})();`;
}

/** @param {() => boolean} isDone @param {number} limitMs */
async function until(isDone, limitMs) {
  const deadline = performance.now() + limitMs;
  while (!isDone() && performance.now() < deadline) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}

/** One document. A call fails once the tab has left it, so nothing meant for it can reach the next. */
export class TabDocument {
  address = "";
  #tab;

  /** @param {import("./debugger.js").TabDebugger} tab @param {string} id of its context, unique in the browser */
  constructor(tab, id) {
    this.#tab = tab;
    this.id = id;
  }

  /**
   * @template {unknown[]} A @template R
   * @param {(...values: A) => R} work is sent as text, so it can use only its arguments and the page's globals
   * @param {A} values @returns {Promise<Awaited<R>>}
   */
  async run(work, ...values) {
    const { result, exceptionDetails } = await this.#tab.send("Runtime.callFunctionOn", {
      uniqueContextId: this.id,
      functionDeclaration: String(work),
      arguments: values.map((value) => ({ value })),
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }
}

export class Documents {
  mainFrame = "";
  /** The unique id of this world in each frame, by its number. @type {Map<number, string>} */
  contexts = new Map();
  #tab;
  #isLoading = false;
  /** The page's own requests for data, since the latest action began. @type {Set<string>} */
  requests = new Set();

  /** @param {import("./debugger.js").TabDebugger} tab */
  constructor(tab) {
    this.#tab = tab;
  }

  async start() {
    const tab = this.#tab;
    tab.on("Runtime.executionContextCreated", ({ context }) => {
      if (context.name === WORLD) this.contexts.set(context.id, context.uniqueId);
    });
    tab.on("Runtime.executionContextDestroyed", ({ executionContextId: id, executionContextUniqueId: unique }) => {
      if (this.contexts.get(id) === unique) this.contexts.delete(id);
    });
    tab.on("Runtime.executionContextsCleared", () => this.contexts.clear());
    for (const event of ["Page.frameStartedLoading", "Page.frameStoppedLoading"]) {
      tab.on(event, ({ frameId }) => {
        if (frameId === this.mainFrame) this.#isLoading = event === "Page.frameStartedLoading";
      });
    }
    tab.on("Network.requestWillBeSent", ({ type, requestId }) => {
      if (type === "Fetch" || type === "XHR") this.requests.add(requestId);
    });
    for (const event of ["Network.loadingFinished", "Network.loadingFailed"])
      tab.on(event, ({ requestId }) => this.requests.delete(requestId));
    await Promise.all([tab.send("Page.enable"), tab.send("Runtime.enable")]);
    this.mainFrame = (await tab.send("Page.getFrameTree")).frameTree.frame.id;
    await this.install(await pageScript());
  }

  /** In every frame, now and after each navigation. @param {string} source */
  install(source) {
    return this.#tab.send("Page.addScriptToEvaluateOnNewDocument", { source, worldName: WORLD, runImmediately: true });
  }

  /**
   * Gives this world a global function that takes JSON.
   * @param {string} name @param {(message: any) => void} listener
   */
  bind(name, listener) {
    this.#tab.on("Runtime.bindingCalled", (call) => {
      if (call.name === name) listener(JSON.parse(call.payload));
    });
    return this.#tab.send("Runtime.addBinding", { name, executionContextName: WORLD });
  }

  async current() {
    const world = await this.#tab.send("Page.createIsolatedWorld", { frameId: this.mainFrame, worldName: WORLD });
    const found = new TabDocument(this.#tab, this.contexts.get(world.executionContextId) ?? "gone");
    found.address = await found.run(() => location.href);
    return found;
  }

  /** Waits, within limits, for a page or its data to arrive. Says whether any was on its way, and still is. */
  async loaded() {
    const wasBusy = this.#isLoading || this.requests.size > 0;
    await until(() => !this.#isLoading, LOAD_MS);
    await until(() => !this.requests.size, REQUESTS_MS);
    const isLate = this.#isLoading || this.requests.size > 0;
    this.#isLoading = false; // What never ends is waited for once.
    this.requests.clear();
    return { wasBusy, isLate };
  }
}
