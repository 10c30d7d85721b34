/** What the browser remembers of the last setup: the mode, the caps, and a model for each provider and address. */

/**
 * `effort` is there once the user has picked one, and is empty for the provider's default. `price` is the user's own.
 * @typedef {{model?: string, typed?: boolean, effort?: string, price?: Partial<Usage>}} Choice
 */

const SETUP = "arcade.setup";

/** @param {string} name */
function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(name) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** @param {string} name @param {object} changes */
const keep = (name, changes) => localStorage.setItem(name, JSON.stringify({ ...recall(name), ...changes }));

/** @param {Account} account */
const nameOf = ({ provider, baseUrl }) => `arcade.model.${provider}.${baseUrl}`;

/** @param {Account} account @returns {Choice} */
export const recallChoice = (account) => recall(nameOf(account));

/** @param {Account} account @param {Choice} changes */
export const keepChoice = (account, changes) => keep(nameOf(account), changes);

/** @param {Limits} defaults @returns {{mode?: Mode, limits: Limits}} */
export function recallSetup(defaults) {
  const { mode, limits } = recall(SETUP);
  return { mode, limits: { ...defaults, ...limits } };
}

/** Only the caps that were changed are kept, so that the others follow the service's. @param {AgentSetup} setup @param {Limits} defaults */
export function keepSetup({ mode, limits }, defaults) {
  const changed = Object.entries(limits ?? {}).filter(
    ([name, cap]) => cap !== defaults[/** @type {keyof Caps} */ (name)],
  );
  keep(SETUP, { mode, ...(limits && { limits: Object.fromEntries(changed) }) });
}
