/** Works out what an action would do on the tab as it stands, without doing it. */

import { viewport } from "./screenshot.js";
import { callTool, listTools, TOOL_LIMITS } from "./webmcp.js";

export const NOT_READABLE = "The tab shows an error, or a page that is not allowed. Nothing is read or done there.";
/** How much of the agent's own text is repeated to it. */
const MAX_NAMED = 200;

/**
 * @typedef {object} Proposal
 * @property {string} request as the person is asked
 * @property {string} [detail]
 * @property {string} [row] the text of the row or card that holds the target
 * @property {string} narration
 * @property {[number, number][]} path
 * @property {string} [destination] an address that must be allowed first
 * @property {unknown} [conditions] what else must be the same after the person's approval as before it
 * @property {() => Promise<unknown>} perform
 */
/**
 * @typedef {object} TabParts
 * @property {import("./debugger.js").TabDebugger} tab
 * @property {import("./documents.js").TabDocument} page
 * @property {import("./origins.js").Origins} origins
 * @property {import("./remarks.js").Remarks} remarks
 */
/** @typedef {(action: PageAction, parts: TabParts) => Promise<Proposal | {refusal: string}>} Proposer */

/** @type {Proposer} */
export async function propose(action, parts) {
  if (action.kind === "go") return proposeGo(action, parts);
  if (action.kind === "back") return proposeBack(action, parts);
  if (!parts.origins.allows(parts.page.address)) return { refusal: NOT_READABLE };
  return (action.kind === "call" ? proposeCall : proposeInput)(action, parts);
}

/** @type {Proposer} */
async function proposeGo({ text = "" }, { tab, page, origins, remarks }) {
  const url = URL.parse(text, origins.allows(page.address) ? page.address : origins.allowed[0])?.href ?? "";
  if (origins.problem(url)) return { refusal: origins.problem(url) };
  return {
    request: "Go to this address.",
    detail: url,
    narration: `Went to ${JSON.stringify(text.slice(0, MAX_NAMED))}.`,
    path: [],
    destination: url,
    async perform() {
      const { errorText } = await tab.send("Page.navigate", { url });
      if (errorText && errorText !== "net::ERR_ABORTED") remarks.add(`The page did not load: ${errorText}.`);
    },
  };
}

/** @type {Proposer} */
async function proposeBack(_, { tab, origins }) {
  const { currentIndex, entries } = await tab.send("Page.getNavigationHistory");
  const last = entries[currentIndex - 1];
  if (!last || origins.problem(last.url)) return { refusal: "There is no page to go back to." };
  return {
    request: "Go back to this address.",
    detail: last.url,
    narration: "Went back.",
    path: [],
    destination: last.url,
    perform: () => tab.send("Page.navigateToHistoryEntry", { entryId: last.id }),
  };
}

/** @type {Proposer} */
async function proposeCall({ text: name = "", input = {} }, { page, remarks }) {
  const tool = (await page.run(listTools, TOOL_LIMITS)).find((one) => one.name === name);
  if (!tool) return { refusal: `The page has no tool named ${JSON.stringify(name.slice(0, MAX_NAMED))}.` };
  return {
    request: `Call the page's tool "${name}".`,
    detail: `${JSON.stringify(input, null, 2)}\n\nThe page describes it as ${JSON.stringify(tool.description)}`,
    narration: `Called the page's tool "${name}".`,
    path: [],
    async perform() {
      const { text, quote } = await page.run(callTool, name, input, TOOL_LIMITS.seconds);
      remarks.add(text, quote);
    },
  };
}

/** @type {Proposer} */
async function proposeInput(action, { tab, page }) {
  const plan = await page.run((one) => arcadePage.plan(one), action);
  if ("refusal" in plan) return plan;
  const { steps, ...words } = plan;
  // The request has only the start of a long text.
  const given = action.kind === "type" ? [action.text ?? ""] : (action.options ?? []);
  const subject = action.kind === "scroll" ? undefined : await page.run((path) => arcadePage.subject(path), plan.path);
  return {
    ...words,
    row: subject?.row,
    detail: given.every((text) => plan.request.includes(`"${text}"`)) ? "" : given.join("\n"),
    conditions: [subject?.identity, action.targets.some((target) => "x" in target) && (await page.run(viewport))],
    async perform() {
      for (const step of steps) {
        if ("method" in step) await tab.send(step.method, step.params);
        else await page.run(({ call, argument }) => /** @type {any} */ (arcadePage)[call](argument), step);
      }
    },
  };
}
