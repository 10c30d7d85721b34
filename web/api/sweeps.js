/** What the page asks about sweeps. */

import { startOnce } from "../lib/actions.js";
import { own, request } from "./client.js";
import { asOwner } from "./owner.js";

/** The built-in suite of this name, so that results pool with the command's, in the two modes that need no sandbox. */
export const QUICK = {
  name: "quick",
  version: 2,
  levels: [
    "sokoban/easy@1..2",
    "sokoban/medium@1",
    "maze/9x9@1..2",
    "maze/21x21@1",
    "klotski/easy@1..3",
    "jigsaw/2x2@1..2",
    "jigsaw/3x3@1",
    "escape/the-spare-key",
  ],
  modes: /** @type {Mode[]} */ (["solo", "explorers"]),
};

/** @param {SweepAgent[]} players */
const keysOf = (players) =>
  Object.fromEntries(
    players.flatMap(({ account }, index) => (account?.key ? [[`X-Provider-Key-${index + 1}`, account.key]] : [])),
  );

/** @param {SweepAgent[]} players */
const workspacesOf = (players) =>
  Object.fromEntries(
    players.flatMap(({ agent, account }) => (account?.workspaceId ? [[agent, account.workspaceId]] : [])),
  );

/** An agent's key and address come from one account. @param {SuiteDraft} suite @param {SweepAgent[]} players */
function bodyOf(suite, players) {
  const models = players.flatMap(({ agent, effort, price, account }) =>
    account ? [[agent, { effort, price, base_url: account.baseUrl || undefined }]] : [],
  );
  return { ...suite, agents: players.map(({ agent }) => agent), models: Object.fromEntries(models) };
}

/** @param {SuiteDraft} suite @param {SweepAgent[]} players @returns {Promise<string>} the sweep's id */
const startSweep = (suite, players) =>
  request("/sweeps", {
    method: "POST",
    headers: { "Content-Type": "application/json", ...keysOf(players) },
    body: JSON.stringify({ ...bodyOf(suite, players), workspace_ids: workspacesOf(players) }),
  }).then(own);

/** @param {SuiteDraft} suite @param {SweepAgent[]} players @returns {Promise<Forecast>} */
export const forecastSweep = (suite, players) =>
  request("/sweeps/forecast", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(bodyOf(suite, players)),
  });

/** @param {string} id @returns {Promise<SweepSummary>} */
export const stopSweep = (id) => request(`/sweeps/${id}/stop`, { method: "POST", headers: asOwner(id) });

/** @param {string} id @param {SweepAgent[]} players @param {number} [max_cost] */
export const resumeSweep = (id, players, max_cost) =>
  request(`/sweeps/${id}/resume`, {
    method: "POST",
    headers: { ...asOwner(id), ...keysOf(players) },
    body: JSON.stringify({ max_cost, workspace_ids: workspacesOf(players) }),
  });

/** Starts a sweep and goes to it. @param {SuiteDraft} suite @param {SweepAgent[]} players */
export const launch = (suite, players) => startOnce(async () => `/sweeps/${await startSweep(suite, players)}`);
