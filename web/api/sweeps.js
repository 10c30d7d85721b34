/** What the page asks about sweeps. */

import { startOnce } from "../lib/actions.js";
import { request } from "./client.js";
import { asOwner, storeTicket } from "./owner-tokens.js";

/**
 * The built-in suite, so that results pool with the command's, in the two modes that need no sandbox.
 * @param {ServiceStatus} status @returns {SuiteDraft}
 */
export const quickSuite = ({ quick_suite }) => ({ ...quick_suite, modes: ["solo", "explorers"] });

/** @param {SweepAgent[]} entrants */
const keysOf = (entrants) =>
  Object.fromEntries(
    entrants.flatMap(({ account }, index) => (account?.key ? [[`X-Provider-Key-${index + 1}`, account.key]] : [])),
  );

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

/** @param {SuiteDraft} suite @param {SweepAgent[]} entrants @returns {Promise<string>} the sweep's id */
const startSweep = (suite, entrants) =>
  request("/sweeps", {
    method: "POST",
    headers: { "Content-Type": "application/json", ...keysOf(entrants) },
    body: JSON.stringify({ ...bodyOf(suite, entrants), workspace_ids: workspacesOf(entrants) }),
  }).then(storeTicket);

/** @param {SuiteDraft} suite @param {SweepAgent[]} entrants @returns {Promise<Forecast>} */
export const forecastSweep = (suite, entrants) =>
  request("/sweeps/forecast", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(bodyOf(suite, entrants)),
  });

/** @param {string} id @returns {Promise<SweepSummary>} */
export const stopSweep = (id) => request(`/sweeps/${id}/stop`, { method: "POST", headers: asOwner(id) });

/** @param {string} id @param {SweepAgent[]} entrants @param {number} [max_cost] */
export const resumeSweep = (id, entrants, max_cost) =>
  request(`/sweeps/${id}/resume`, {
    method: "POST",
    headers: { ...asOwner(id), ...keysOf(entrants) },
    body: JSON.stringify({ max_cost, workspace_ids: workspacesOf(entrants) }),
  });

/** Starts a sweep and goes to it. @param {SuiteDraft} suite @param {SweepAgent[]} entrants */
export const launchSweep = (suite, entrants) => startOnce(async () => `/sweeps/${await startSweep(suite, entrants)}`);
