/** The terms that a group's entries share, in words. */

import { count, dollars, formatNumber, hasHelpers, joinFacts, observationsOf, timeSpan } from "../lib/format.js";

const SANDBOXES = { docker: "Helpers run in Docker", wasm: "Helpers run in WebAssembly", none: "No sandbox" };

/** @type {Record<keyof RunLimits, string> & Record<string, string>} */
const OPTIONS = {
  max_cost: "dollar cap",
  max_tokens: "token cap",
  max_turns: "turn cap",
  max_seconds: "cap in seconds",
  max_moves: "move cap",
  max_explorers: "explorer cap",
  max_parallel: "explorers at once",
  max_explorer_turns: "explorer’s turn cap",
  max_reply_tokens: "lead’s reply limit",
  max_explorer_reply_tokens: "explorer’s reply limit",
  explorer_agent: "explorers’ model",
  explorer_endpoint: "explorers’ address",
};

/** The service calls an option by its key in a suite. @param {string} text */
export const withOptionNames = (text) =>
  text.replace(/\b(max|explorer)_[a-z_]+/g, (key) => OPTIONS[key] ?? key.replace(/^explorer_/, "explorers’ "));

/** As a run records it, where a provider's own address is null. @param {string | null} endpoint */
export const baseUrlOf = (endpoint) => (endpoint === "official" ? null : endpoint);

/** The four main caps, and any other that is not the default. @param {Group} group @param {RunLimits} defaults */
function capsOf({ limits, endpoint }, defaults) {
  const { max_cost, max_tokens, max_turns, max_seconds, ...rest } = limits;
  const spending = endpoint ? [dollars(max_cost), count(max_tokens, "token")] : [];
  const others = Object.entries(rest)
    .filter(([name, value]) => value !== defaults[/** @type {keyof RunLimits} */ (name)])
    .filter(([name]) => endpoint || !name.endsWith("reply_tokens"))
    .map(([name, value]) => `${withOptionNames(name)} ${formatNumber(value)}`);
  return [...spending, count(max_turns, "turn"), timeSpan(max_seconds), ...others];
}

/** @param {Group} group @param {RunLimits} defaults @param {string} family whose words to use */
export function termsOf(group, defaults, family = "") {
  const { observation, endpoint, explorer_endpoint, sandbox, arcade_version } = group;
  const terms = [
    group.remember && "In order, with memory",
    observation && observationsOf(family)[observation].fact,
    endpoint && (endpoint === "official" ? "At the providers’ own addresses" : `At ${endpoint}`),
    explorer_endpoint && `Explorers at ${baseUrlOf(explorer_endpoint) ?? "their provider’s own address"}`,
    `A run stops at ${capsOf(group, defaults).join(", ")}`,
    hasHelpers(group.mode) && (sandbox ? SANDBOXES[sandbox] : "Sandbox unknown"),
    `Arcade version ${arcade_version ?? "unknown"}`,
  ];
  return joinFacts(...terms);
}
