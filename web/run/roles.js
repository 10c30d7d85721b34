/** What a run gave its lead and its explorers: their models, sampling and prompts. */

import { count, hasExplorers, hasHelpers, playerName } from "../lib/format.js";

/** @type {Record<PromptName, string>} */
export const PROMPT_TITLES = {
  lead: "Lead’s instructions",
  explorer: "Explorer’s instructions",
  explorers: "When to send explorers",
  helpers: "How to use helpers",
};
export const PROMPT_NAMES = /** @type {PromptName[]} */ (Object.keys(PROMPT_TITLES));

/** @param {PromptName} name @param {Mode} mode */
export const isPromptUsed = (name, mode) =>
  name === "lead" || (name === "helpers" ? hasHelpers(mode) : hasExplorers(mode));

/** The explorers' role, unless they share all of the lead's. @param {RunStarted} start */
export function ownExplorer({ roles: { explorer } }) {
  return explorer?.agent ? { ...explorer, agent: explorer.agent, base_url: explorer.base_url ?? null } : undefined;
}

/** @param {Sampling | null | undefined} sampling */
export const samplingFacts = (sampling) =>
  Object.entries(sampling ?? {}).flatMap(([name, value]) => (value == null ? [] : `${name} ${value}`));

/** @param {Pick<Role, "effort" | "sampling">} role */
export const roleFacts = ({ effort, sampling }) => [
  ...(effort ? [`${effort} effort`] : []),
  ...samplingFacts(sampling),
];

/** Undefined unless they have a model of their own. @param {RunStarted} start */
export function explorersName(start, withOptions = true) {
  const role = ownExplorer(start);
  return role && [`Explorers on ${playerName(role)}`, ...(withOptions ? roleFacts(role) : [])].join(", ");
}

/** @param {Partial<ExplorerLimits>} limits */
export const explorerLimitFacts = ({ max_explorers, max_parallel, max_explorer_turns }) =>
  [
    max_explorers && `up to ${count(max_explorers, "explorer")}`,
    max_parallel && `${max_parallel} at once`,
    max_explorer_turns && `${count(max_explorer_turns, "turn")} each`,
  ].flatMap((fact) => fact || []);

/** Those that replace built-in ones. @param {{prompts?: Prompts | null}} run */
export const ownPrompts = ({ prompts }) =>
  PROMPT_NAMES.flatMap((name) => (prompts?.[name] ? { name, title: PROMPT_TITLES[name], text: prompts[name] } : []));
