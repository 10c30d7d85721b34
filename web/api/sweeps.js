/** What the page asks about sweeps. */

import { startOnce } from "../lib/actions.js";
import { request, sendJson } from "./client.js";
import { accountId, fullAddress, keyHeaders } from "./credentials.js";
import { asOwner, storeTicket } from "./owner-tokens.js";

/**
 * The built-in suite, so that results pool with the command's, in the two modes that need no sandbox.
 * @param {Status} status @returns {SuiteDraft}
 */
export const quickSuite = ({ quick_suite }) => ({ ...quick_suite, modes: ["solo", "explorers"] });

/** Alone, since an explorer could try an answer on its own copy's checker. @param {Status} status @returns {SuiteDraft} */
export const webSuite = ({ web_suite }) => ({ ...web_suite, modes: ["solo"] });

/**
 * As the service numbers keys: each lead and then its explorers' model, unless that agent has a number at that address.
 * @param {SweepAgent[]} entrants
 */
function playersOf(entrants) {
  const all = entrants.flatMap(({ agent, account, explorer_agent, explorerAccount }) => [
    { agent, account },
    ...(explorerAccount ? [{ agent: explorer_agent ?? agent, account: explorerAccount }] : []),
  ]);
  return [...new Map(all.map((one) => [`${one.agent} ${one.account && accountId(one.account)}`, one])).values()];
}

/** @param {SweepAgent[]} entrants */
const workspacesOf = (entrants) =>
  Object.fromEntries(
    playersOf(entrants).flatMap(({ agent, account }) => (account?.workspaceId ? [[agent, account.workspaceId]] : [])),
  );

/** What a variant leaves out it would take from its model's table, which is another entrant's. @param {SweepAgent} entrant */
function variantOf({ account, explorerAccount, free, ...setup }) {
  const options = Object.entries(setup).map(([name, value]) => [name, value ?? (name === "prompts" ? {} : null)]);
  return {
    ...Object.fromEntries(options),
    base_url: account?.baseUrl || null,
    explorer_base_url: explorerAccount && fullAddress(explorerAccount),
  };
}

/** An agent's key and address come from one account. @param {SuiteDraft} suite @param {SweepAgent[]} entrants */
function bodyOf(suite, entrants) {
  const [plain, named] = [entrants.filter(({ name }) => !name), entrants.filter(({ name }) => name)];
  const models = plain.flatMap(({ agent, effort, temperature, top_p, price, account }) =>
    account ? [[agent, { effort, temperature, top_p, price, base_url: account.baseUrl || undefined }]] : [],
  );
  const agents = plain.map(({ agent }) => agent);
  return { ...suite, agents, models: Object.fromEntries(models), variants: named.map(variantOf) };
}

/** @param {SuiteDraft} suite @param {SweepAgent[]} entrants @returns {Promise<Forecast>} */
export const forecastSweep = (suite, entrants) => sendJson("/sweeps/forecast", bodyOf(suite, entrants));

/** @param {string} id @returns {Promise<SweepSummary>} */
export const stopSweep = (id) => request(`/sweeps/${id}/stop`, { method: "POST", headers: asOwner(id) });

/** @param {string} id @returns {Promise<SweepSummary>} */
export const abandonFailed = (id) => request(`/sweeps/${id}/abandon-failed`, { method: "POST", headers: asOwner(id) });

/** @param {string} id @param {SweepAgent[]} entrants @param {number} [max_cost] */
export const resumeSweep = (id, entrants, max_cost) =>
  sendJson(
    `/sweeps/${id}/resume`,
    { max_cost, workspace_ids: workspacesOf(entrants) },
    { ...asOwner(id), ...keyHeaders(playersOf(entrants)) },
  );

/** Starts a sweep and goes to it. @param {SuiteDraft} suite @param {SweepAgent[]} entrants */
export function launchSweep(suite, entrants) {
  const body = { ...bodyOf(suite, entrants), workspace_ids: workspacesOf(entrants) };
  const agentsFirst = entrants.toSorted((a, b) => Number(!!a.name) - Number(!!b.name));
  const headers = keyHeaders(playersOf(agentsFirst));
  return startOnce(async () => `/sweeps/${storeTicket(await sendJson("/sweeps", body, headers))}`);
}
