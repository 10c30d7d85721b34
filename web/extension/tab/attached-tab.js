/** The attached tab. The arcade can ask it only to look or to act, and this decides what is allowed. */

import { TabDebugger } from "./debugger.js";
import { guardDialogs } from "./dialogs.js";
import { Documents } from "./documents.js";
import { guardLinks } from "./links.js";
import { NavigationGuard } from "./navigation.js";
import { NewTabGuard } from "./new-tabs.js";
import { Origins } from "./origins.js";
import { NOT_READABLE, propose } from "./proposals.js";
import { Remarks } from "./remarks.js";
import { base64Of, blankCanvas, capture, closeUp, jpegOf, scaleFor, viewport } from "./screenshot.js";
import { listTools, TOOL_LIMITS } from "./webmcp.js";

/** A page can be replaced in the middle of anything. This many are followed in a row. */
const MAX_DOCUMENTS = 4;
const CHANGED = "The page or the target changed while the action waited, so it was not done.";

export class AttachedTab {
  #chosen;
  #display;
  #tab;
  #documents;
  #origins;
  #navigation;
  #newTabs;
  #remarks = new Remarks();
  #renewLinkGuard = () => {};
  /** The latest value of each secret field, in any document so far. They never leave the browser. @type {Map<number, string>} */
  #secrets = new Map();
  /** Those of the latest look, to which the agent's coordinates and references refer. */
  #options = { scale: 1, masks: true, firstRef: 1 };

  /** @param {TabInfo} chosen @param {string} arcade its address @param {import("../run.js").RunDisplay} display */
  constructor(chosen, arcade, display) {
    this.#chosen = chosen;
    this.#display = display;
    this.#tab = new TabDebugger(chosen.id);
    this.detached = this.#tab.detached;
    this.#documents = new Documents(this.#tab);
    this.#newTabs = new NewTabGuard(this.#tab, this.#remarks);
    this.#origins = new Origins(arcade, (question) => display.ask(question, this.detached), display.onOrigins);
    this.#navigation = new NavigationGuard(this.#tab, this.#origins, this.#remarks);
  }

  async attach() {
    const [tab, documents] = [this.#tab, this.#documents];
    await tab.attach();
    this.#origins.add(this.#chosen.url);
    await guardDialogs(tab, this.#display.ask, this.#remarks);
    await documents.bind("arcadeSecret", ({ field, value }) => this.#secrets.set(field, value));
    await documents.start();
    await this.#navigation.start(documents.mainFrame);
    this.#renewLinkGuard = await guardLinks(tab, documents, this.#remarks);
    // The page keeps drawing, and keeps its focus, while the person is in the panel or another tab.
    await tab.send("Emulation.setFocusEmulationEnabled", { enabled: true });
    if (!(await this.#readable())) throw new Error("The tab has left that page, or shows an error. Try again.");
  }

  /** @param {TabEnding} ending */
  detach(ending) {
    this.#tab.detach(ending);
  }

  /** @returns {Promise<TabLook>} */
  async look() {
    for (let attempt = 1; attempt <= MAX_DOCUMENTS; attempt++) {
      await this.#navigation.pending;
      try {
        const page = await this.#documents.current();
        if (!(await this.#origins.request(page.address))) return await this.#read(page);
        return await this.#withheld(`${NOT_READABLE} Use back or go.`);
      } catch {
        await this.#settle();
      }
    }
    return this.#withheld("The page could not be read. It may still be changing.");
  }

  /**
   * @param {PageAction} action @param {(narration: string) => Promise<unknown>} announce is called before anything is done
   * @returns {Promise<TabAnswer>}
   */
  async act(action, announce) {
    await this.#navigation.pending;
    this.#origins.blocked.clear();
    this.#documents.requests.clear();
    const done = action.kind === "wait" ? await wait(action) : await this.#perform(action, announce);
    if (typeof done === "string") return { refusal: done };
    await this.#settle();
    const { narration, path } = done;
    return { acted: { narration, path, remarks: await this.#remarks.take(await this.#readable()) } };
  }

  /** @param {PageAction} action @param {(narration: string) => Promise<unknown>} announce */
  async #perform(action, announce) {
    const approved = await this.#approved(action).catch(() => CHANGED);
    this.detached.throwIfAborted();
    if (typeof approved === "string") return approved;
    await announce(approved.narration);
    this.#renewLinkGuard();
    return this.#newTabs.during(this.#origins.allowed, async () => {
      // Nothing that takes time may come between this check and the input.
      const again = await this.#propose(action).catch(() => undefined);
      if (!again || "refusal" in again || again.identity !== approved.identity) return CHANGED;
      this.#documents.requests.clear();
      await again.perform().catch(() => this.#remarks.add("The page changed before the action was complete."));
      return again;
    });
  }

  /** Its proposal, or why it is refused. @param {PageAction} action */
  async #approved(action) {
    const first = await this.#propose(action);
    if ("refusal" in first) return first.refusal;
    const { request: text, detail, row, path, destination, page } = first;
    if (this.#display.asksFirst()) {
      const shot = path.length ? await capture(this.#tab, page, this.#options.scale) : undefined;
      const picture = shot?.isSteady ? await closeUp(shot.pen, path) : undefined;
      if (!(await this.#display.ask({ kind: "action", text, detail, row, picture }, this.detached))) {
        if (path.length) await page.run(() => arcadePage.undoScrolling()).catch(() => {});
        return `The person refused this action: ${text}`;
      }
    }
    return (destination && (await this.#origins.request(destination))) || first;
  }

  /** @param {PageAction} action */
  async #propose(action) {
    const page = await this.#documents.current();
    if (this.#origins.allows(page.address)) await this.#configure(page);
    const proposal = await propose(action, { tab: this.#tab, page, origins: this.#origins, remarks: this.#remarks });
    if ("refusal" in proposal) return proposal;
    const identity = JSON.stringify([page.id, page.address, proposal.request, proposal.detail, proposal.conditions]);
    return { ...proposal, page, identity };
  }

  /** @param {import("./documents.js").TabDocument} page on an allowed origin */
  async #configure(page) {
    const options = { ...this.#options, secrets: [...this.#secrets.values()] };
    await page.run((given) => arcadePage.configure(given), options);
    return page;
  }

  /** @param {import("./documents.js").TabDocument} page @returns {Promise<TabLook>} */
  async #read(page) {
    const options = this.#options;
    options.scale = scaleFor(await page.run(viewport));
    await this.#configure(page);
    const { reading, pen, isSteady } = await capture(this.#tab, page, options.scale);
    options.firstRef = Math.max(options.firstRef, reading.nextRef);
    if (!isSteady) this.#remarks.add("The screenshot is blank, because the page was moving and could not be masked.");
    const [tools, screenshot] = [await page.run(listTools, TOOL_LIMITS), await base64Of(await jpegOf(pen))];
    return { reading, tools, screenshot, remarks: await this.#remarks.take(page) };
  }

  /** @param {string} why @returns {Promise<TabLook>} */
  async #withheld(why) {
    this.detached.throwIfAborted();
    this.#remarks.add(why);
    const screenshot = await base64Of(await jpegOf(blankCanvas()));
    return { reading: null, tools: [], screenshot, remarks: await this.#remarks.take(undefined) };
  }

  /** The current document, if it is on an allowed origin. */
  async #readable() {
    const page = await this.#documents.current().catch(() => undefined);
    this.detached.throwIfAborted();
    return page && this.#origins.allows(page.address) ? this.#configure(page).catch(() => undefined) : undefined;
  }

  async #settle() {
    for (let round = 0, isBusy = true; isBusy && round < MAX_DOCUMENTS; round++) {
      await (await this.#readable())?.run(() => arcadePage.settle()).catch(() => {});
      const { wasBusy, isLate } = await this.#documents.loaded();
      if (isLate) this.#remarks.add("The page is still loading something, so it may yet change.");
      const { pending } = this.#navigation;
      await pending;
      isBusy = wasBusy || !!pending;
    }
  }
}

/** @param {PageAction} action */
async function wait({ seconds = 1 }) {
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  return { narration: `Waited ${seconds} s.`, path: [] };
}
