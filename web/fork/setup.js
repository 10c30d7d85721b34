/** The setup that a fork inherits from its parent: model, effort, price and caps. */

import { listOwn } from "../api/owner.js";
import { ownerToken } from "../api/owner-tokens.js";
import { getJournal, getRun } from "../api/runs.js";
import { callsModel, isExternal } from "../lib/format.js";

/** Whoever imports a file owns the run, but chose nothing in it. @param {RunSummary} run */
export const isMine = ({ id, imported }) => !!ownerToken(id) && !imported;

/** The price that a user gave for a run, as a request takes it. @param {RunStarted} start */
export function ownPrice({ price }) {
  if (price?.source !== "user") return undefined;
  const { source: _, ...rates } = price;
  return rates;
}

/** @param {RunStarted} start @returns {AgentSetup} */
export const plannerSetup = ({ mode }) => ({ agent: "planner", mode });

/** @param {RunStarted} start @returns {AgentSetup} */
export function sameSetup(start) {
  const { agent, effort, mode, lessons, limits } = start;
  if (!callsModel(start)) return { agent: "planner", mode, lessons };
  return { agent, effort: effort ?? undefined, mode, lessons, limits, price: ownPrice(start) };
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
