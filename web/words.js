/** How the page words numbers, names and outcomes. */

export const LEAD = "lead";

/** @type {Record<Outcome, string>} */
export const OUTCOMES = {
  solved: "Solved",
  gave_up: "Gave up",
  out_of_budget: "Out of budget",
  stopped: "Stopped",
  failed: "Failed",
  interrupted: "Interrupted",
};

/** @type {Record<Mode, {title: string, detail: string}>} */
export const MODES = {
  team: { title: "Team", detail: "Explorers and code" },
  explorers: { title: "Explorers", detail: "No code" },
  helpers: { title: "Helpers", detail: "Code, no explorers" },
  solo: { title: "Solo", detail: "No help at all" },
};

/** @type {Record<Provider, string>} */
export const PROVIDERS = { anthropic: "Anthropic", openai: "OpenAI", compatible: "Compatible" };

/** @param {string} agent */
export const isModel = (agent) => agent.includes(":");

/** @param {string} agent */
export function agentName(agent) {
  if (agent === "planner") return "Planner · no model";
  const colon = agent.indexOf(":");
  const provider = PROVIDERS[/** @type {Provider} */ (agent.slice(0, colon))];
  return provider ? `${agent.slice(colon + 1)} · ${provider}` : agent;
}

/** An explorer's number; the lead's is 0. @param {string} branch */
export const branchNumber = (branch) => Number(/\d+$/.exec(branch)?.[0] ?? 0);

/** @param {string} branch */
export const branchName = (branch) => (branch === LEAD ? "Lead" : `Explorer ${branchNumber(branch)}`);

const NUMBER = new Intl.NumberFormat("en-US");

/** @param {number} value */
export const figure = (value) => NUMBER.format(value);

/** @param {number} amount @param {string} noun */
export const count = (amount, noun) => `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** Neither an unknown cost nor a tiny one may read as free. @param {number | null} amount */
export function dollars(amount) {
  if (amount === null) return "unknown";
  if (amount > 0 && amount < 0.0001) return "<$0.0001";
  return `$${amount.toFixed(amount < 1 ? 4 : 2).replace(/(\.\d\d)00$/, "$1")}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

/** @param {unknown} error */
export const sentence = (error) => (error instanceof Error ? error.message : String(error));
