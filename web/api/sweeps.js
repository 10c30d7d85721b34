/** What the page asks about sweeps. */

import { startOnce } from "../lib/actions.js";
import { request, sendJson } from "./client.js";
import { keyHeaders } from "./credentials.js";
import { asOwner, storeTicket } from "./owner-tokens.js";

/**
 * The built-in suite, so that results pool with the command's, in the two modes that need no sandbox.
 * @param {Status} status @returns {SuiteDraft}
 */
export const quickSuite = ({ quick_suite }) => ({ ...quick_suite, modes: ["solo", "explorers"] });

/** @param {SweepAgent[]} entrants */
const workspacesOf = (entrants) =>
  Object.fromEntries(
    entrants.flatMap(({ agent, account }) => (account?.workspaceId ? [[agent, account.workspaceId]] : [])),
  );

/** An agent's key and address come from one account. @param {SuiteDraft} suite @param {SweepAgent[]} entrants */
function bodyOf(suite, entrants) {
  const models = entrants.flatMap(({ agent, effort, price, account }) =>
    account ? [[agent, { effort, price, base_url: account.baseUrl || undefined }]] : [],
  );
  return { ...suite, agents: entrants.map(({ agent }) => agent), models: Object.fromEntries(models) };
}

/** @param {SuiteDraft} suite @param {SweepAgent[]} entrants @returns {Promise<Forecast>} */
export const forecastSweep = (suite, entrants) => sendJson("/sweeps/forecast", bodyOf(suite, entrants));

/** @param {string} id @returns {Promise<SweepSummary>} */
export const stopSweep = (id) => request(`/sweeps/${id}/stop`, { method: "POST", headers: asOwner(id) });

/** @param {string} id @param {SweepAgent[]} entrants @param {number} [max_cost] */
export const resumeSweep = (id, entrants, max_cost) =>
  sendJson(
    `/sweeps/${id}/resume`,
    { max_cost, workspace_ids: workspacesOf(entrants) },
    { ...asOwner(id), ...keyHeaders(entrants) },
  );

/** Starts a sweep and goes to it. @param {SuiteDraft} suite @param {SweepAgent[]} entrants */
export function launchSweep(suite, entrants) {
  const body = { ...bodyOf(suite, entrants), workspace_ids: workspacesOf(entrants) };
  return startOnce(async () => `/sweeps/${storeTicket(await sendJson("/sweeps", body, keyHeaders(entrants)))}`);
}
