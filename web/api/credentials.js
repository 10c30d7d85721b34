/** Provider keys, which last as long as the tab, and the requests that carry one. */

import { CONFIG, providerNamed } from "../lib/config.js";
import { splitAgent } from "../lib/format.js";
import { sendJson } from "./client.js";

const ACCOUNTS = "arcade.accounts";

/** The newest comes first. @returns {Account[]} */
export const accounts = () => JSON.parse(sessionStorage.getItem(ACCOUNTS) ?? "[]");

/** The tab holds one account for each provider and address. @param {Pick<Credentials, "provider" | "baseUrl">} account */
export const accountId = ({ provider, baseUrl }) => `${provider} ${addressOf(provider, baseUrl)}`;

/** @param {string} id */
export const accountById = (id) => accounts().find((account) => accountId(account) === id);

/** @param {Account} account */
const others = (account) => accounts().filter((other) => accountId(other) !== accountId(account));

/** @param {Account} account */
export function storeAccount(account) {
  sessionStorage.setItem(ACCOUNTS, JSON.stringify([account, ...others(account)]));
}

/** @param {Account} account */
export function forgetAccount(account) {
  sessionStorage.setItem(ACCOUNTS, JSON.stringify(others(account)));
}

/** A base URL as the service records it, without the paths that people paste along. @param {Provider} provider @param {string | null} baseUrl */
function addressOf(provider, baseUrl) {
  const spec = providerNamed(provider);
  const url = baseUrl || spec?.address || "";
  const whole = (URL.canParse(url) ? new URL(url).href : url).replace(/\/+$/, "");
  const suffix = spec?.endpoint_suffixes.find((one) => whole.endsWith(one));
  const address = suffix ? whole.slice(0, -suffix.length) : whole;
  return CONFIG.providers.find((one) => one.address === `${address}/v1`)?.address ?? address;
}

/** @param {Provider} provider @param {string | null} one @param {string | null} other */
export const isSameAddress = (provider, one, other) => addressOf(provider, one) === addressOf(provider, other);

/** Whether it is the provider's own. @param {Provider} provider @param {string | null} baseUrl */
export const isOwnAddress = (provider, baseUrl) => isSameAddress(provider, baseUrl, null);

/** The id that the account for a run's model has, or would have. @param {ModelAddress} model */
export const modelAccountId = ({ agent, base_url }) =>
  accountId({ provider: splitAgent(agent).provider, baseUrl: base_url ?? "" });

/**
 * The account that was entered for a run's provider and address. The run may be anyone's, so its address is only
 * compared: a request carries the account's own.
 * @param {ModelAddress} model
 */
export const accountFor = (model) => accountById(modelAccountId(model));

/** Always spelled out, since a model with no address may be given another model's. @param {Credentials} account */
export const fullAddress = ({ provider, baseUrl }) => baseUrl || providerNamed(provider)?.address;

/** @typedef {{account?: Credentials, explorerAccount?: Credentials}} RoleCredentials */

/** The fields that go with each role's key. @param {RoleCredentials} roles */
export const credentialFields = ({ account, explorerAccount }) => ({
  base_url: account?.baseUrl || undefined,
  workspace_id: account?.workspaceId || undefined,
  explorer_base_url: explorerAccount && fullAddress(explorerAccount),
  explorer_workspace_id: explorerAccount?.workspaceId || undefined,
});

/** @param {RoleCredentials} roles @returns {Record<string, string>} */
const headersOf = ({ account, explorerAccount }, suffix = "") => ({
  ...(account?.key && { [`X-Provider-Key${suffix}`]: account.key }),
  ...(explorerAccount?.key && { [`X-Explorer-Key${suffix}`]: explorerAccount.key }),
});

/**
 * Takes a role's key and address from one account, so that no key goes to another's address.
 * @param {string} path @param {object} body @param {RoleCredentials} [roles]
 */
export const post = (path, body, roles = {}) =>
  sendJson(path, { ...body, ...credentialFields(roles) }, headersOf(roles));

/** For a race or a sweep, whose keys are numbered from 1. @param {RoleCredentials[]} entrants */
export const keyHeaders = (entrants) =>
  Object.assign({}, ...entrants.map((roles, index) => headersOf(roles, `-${index + 1}`)));
