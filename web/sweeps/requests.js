/** What the page asks about sweeps. */

import { accessFields, own, request } from "../api.js";
import { asOwner } from "../owning/api.js";

/** The levels of the built-in suite of this name, so that the page's results pool with the command's. */
export const QUICK = {
  name: "quick",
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
  modes: /** @type {Mode[]} */ (["solo", "team"]),
};

/** @param {(Account | undefined)[]} accounts agent by agent */
const keysOf = (accounts) =>
  Object.fromEntries(accounts.flatMap((one, index) => (one?.key ? [[`X-Provider-Key-${index + 1}`, one.key]] : [])));

/**
 * An agent's key and address come from one account.
 * @param {SuiteDraft} suite @param {SweepAgent[]} players
 * @returns {Promise<string>} the sweep's id
 */
function startSweep(suite, players) {
  const models = players.flatMap(({ agent, effort, price, account }) =>
    account ? [[agent, { effort, price, ...accessFields(account) }]] : [],
  );
  return request("/sweeps", {
    method: "POST",
    headers: { "Content-Type": "application/json", ...keysOf(players.map(({ account }) => account)) },
    body: JSON.stringify({ ...suite, agents: players.map(({ agent }) => agent), models: Object.fromEntries(models) }),
  }).then(own);
}

/** @param {string} id @returns {Promise<SweepSummary>} */
export const stopSweep = (id) => request(`/sweeps/${id}/stop`, { method: "POST", headers: asOwner(id) });

/** @param {string} id @param {(Account | undefined)[]} accounts agent by agent @param {number} [max_cost] */
export const resumeSweep = (id, accounts, max_cost) =>
  request(`/sweeps/${id}/resume`, {
    method: "POST",
    headers: { ...asOwner(id), ...keysOf(accounts) },
    body: JSON.stringify({ max_cost }),
  });

/**
 * Starts a sweep and goes to it. The button stays off while the page leaves, so that a second click starts no second.
 * @param {HTMLElement} button @param {SuiteDraft} suite @param {SweepAgent[]} players
 */
export async function launch(button, suite, players) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    location.assign(`/sweeps/${await startSweep(suite, players)}`);
    await new Promise((back) => addEventListener("pageshow", back, { once: true }));
  } finally {
    button.ariaBusy = null;
  }
}
