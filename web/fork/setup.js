/** The setup that a fork inherits from its parent: each role's model, options and price, the prompts and the caps. */

import { accountFor } from "../api/credentials.js";
import { listOwn } from "../api/owner.js";
import { ownerToken } from "../api/owner-tokens.js";
import { getJournal, getRun } from "../api/runs.js";
import { callsModel, isExternal, playerName } from "../lib/format.js";
import { ownExplorer } from "../run/roles.js";
import { asExplorerOptions } from "../setup/explorer-setup.js";

/** Whoever imports a file owns the run, but chose nothing in it. @param {RunSummary} run */
export const isMine = ({ id, imported }) => !!ownerToken(id) && !imported;

/** The price that a user gave for a model, as a request takes it. @param {{price: Price | null}} role */
export function ownPrice({ price }) {
  if (price?.source !== "user") return undefined;
  const { source: _, ...rates } = price;
  return rates;
}

/** @param {RunStarted} start @returns {AgentSetup} */
export const plannerSetup = ({ mode }) => ({ agent: "planner", mode });

/** @param {string} agent @param {Pick<Role, "effort" | "price" | "sampling">} role @returns {ModelSetup} */
const sameModel = (agent, role) => ({
  agent,
  effort: role.effort ?? undefined,
  temperature: role.sampling?.temperature ?? undefined,
  top_p: role.sampling?.top_p ?? undefined,
  price: ownPrice(role),
});

/** @param {RunStarted} start @returns {AgentSetup} */
export function sameSetup(start) {
  const { agent, mode, lessons, limits, roles, prompts, memory } = start;
  if (!callsModel(start)) return { agent: "planner", mode, lessons };
  const explorer = ownExplorer(start);
  return {
    ...sameModel(agent, { ...start, sampling: roles.lead?.sampling }),
    ...(explorer && asExplorerOptions(sameModel(explorer.agent, explorer))),
    mode,
    lessons,
    remember: memory && !memory.inherited ? memory.name : undefined,
    limits,
    prompts: prompts ?? undefined,
  };
}

/** The lead's, and then the explorers' if they have their own. @param {RunStarted} start @returns {ModelAddress[]} */
export const modelsOf = (start) => (callsModel(start) ? [start, ...[ownExplorer(start) ?? []].flat()] : []);

/** Those of a run's models for which this tab holds no key. @param {RunStarted} start */
export const keylessModels = (start) => modelsOf(start).filter((model) => !accountFor(model));

/** @param {RunStarted} start @returns {RoleAccounts} */
export function accountsFor(start) {
  const [account, explorerAccount] = modelsOf(start).map(accountFor);
  return { account, explorerAccount };
}

/** Empty if it has them all. @param {RunStarted} start */
export function keylessText(start) {
  const names = keylessModels(start).map((model) => `${model === start ? "" : "the explorers’ "}${playerName(model)}`);
  return names.length ? `This tab holds no key for ${names.join(", or for ")}.` : "";
}

/** For a sentence about who continues: " Its explorers …". @param {RunStarted} start */
export function keptText(start) {
  const explorer = ownExplorer(start);
  const explorers = explorer ? ` Its explorers play on ${playerName(explorer)}.` : "";
  const memory = start.memory ? " It recalls the run’s memory." : "";
  return explorers + memory + (start.prompts ? " It keeps the run’s own prompts." : "");
}

/**
 * A person's game has no agent, so its terms are those of the run that they took over, if there is one.
 * @param {RunStarted} start
 * @returns {Promise<{start: RunStarted, mine: boolean} | undefined>}
 */
export async function lastAgent(start) {
  // A parent may have been deleted, and an imported file may name any.
  for (let run = await getRun(start.run).catch(() => null); run; ) {
    if (!isExternal(run)) {
      const first = run.id === start.run ? start : (await getJournal(run.id))[0];
      return { start: /** @type {RunStarted} */ (first), mine: isMine(run) };
    }
    run = run.parent && !run.imported ? await getRun(run.parent).catch(() => null) : null;
  }
  return undefined;
}

/** This browser's forks of a run, newest first. @param {string} parent @returns {Promise<RunSummary[]>} */
export const ownForks = (parent) => listOwn("runs", { parent });

/** @param {RunSummary} run */
export const isSpending = (run) => callsModel(run) && !run.outcome;
