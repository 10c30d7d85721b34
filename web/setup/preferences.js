/** What the browser remembers of the last setup: the mode, the caps, and a model for each provider and address. */

import { callsModel } from "../lib/format.js";

/**
 * `effort` is there once the user has picked one, and is empty for the provider's default. `price` is the user's own.
 * @typedef {{model?: string, typed?: boolean, effort?: string, price?: PriceOverride}} Choice
 */

const SETUP = "arcade.setup";

/** @param {string} name */
function load(name) {
  try {
    return JSON.parse(localStorage.getItem(name) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** @param {string} name @param {object} changes */
const store = (name, changes) => localStorage.setItem(name, JSON.stringify({ ...load(name), ...changes }));

/** @param {Account} account */
const nameOf = ({ provider, baseUrl }) => `arcade.model.${provider}.${baseUrl}`;

/** @param {Account} account @returns {Choice} */
export const loadChoice = (account) => load(nameOf(account));

/** @param {Account} account @param {Choice} changes */
export const storeChoice = (account, changes) => store(nameOf(account), changes);

/** @param {RunLimits} defaults @returns {{mode?: Mode, limits: RunLimits}} */
export function loadSetup(defaults) {
  const { mode, limits } = load(SETUP);
  return { mode, limits: { ...defaults, ...limits } };
}

/**
 * Only a model's caps that were changed are stored, so that the others follow the service's. The explorers' limits
 * are for one run, as their model is.
 * @param {AgentSetup} setup @param {RunLimits} defaults
 */
export function storeSetup(setup, defaults) {
  const { max_explorers, max_parallel, max_explorer_turns, ...caps } = setup.limits ?? {};
  const changed = Object.entries(caps).filter(([name, cap]) => cap !== defaults[/** @type {keyof Caps} */ (name)]);
  store(SETUP, { mode: setup.mode, ...(callsModel(setup) && { limits: Object.fromEntries(changed) }) });
}
