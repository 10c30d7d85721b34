/** Provider keys, which last as long as the tab, and the requests that carry one. */

import { CONFIG, providerNamed } from "../lib/config.js";
import { splitAgent } from "../lib/format.js";
import { sendJson } from "./client.js";

const ACCOUNTS = "arcade.accounts";

/** The newest comes first. @returns {Account[]} */
export const accounts = () => JSON.parse(sessionStorage.getItem(ACCOUNTS) ?? "[]");

/** @param {Provider} provider */
const others = (provider) => accounts().filter((account) => account.provider !== provider);

/** @param {Account} account */
export function storeAccount(account) {
  sessionStorage.setItem(ACCOUNTS, JSON.stringify([account, ...others(account.provider)]));
}

/** @param {Provider} provider */
export function forgetAccount(provider) {
  sessionStorage.setItem(ACCOUNTS, JSON.stringify(others(provider)));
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

/**
 * The account that was entered for a run's provider and address. The run may be anyone's, so its address is only
 * compared: a request carries the account's own.
 * @param {{agent: string, base_url: string | null}} run
 */
export const accountFor = ({ agent, base_url }) =>
  accounts().find(
    ({ provider, baseUrl }) => splitAgent(agent).provider === provider && isSameAddress(provider, baseUrl, base_url),
  );

/** The fields that go with a key, wherever it is used. @param {Credentials} [access] */
export const credentialFields = (access) => ({
  base_url: access?.baseUrl || undefined,
  workspace_id: access?.workspaceId || undefined,
});

/** Takes the key and the address from one account, so that no key goes to another's address. @param {string} path @param {object} body @param {Credentials} [account] */
export const post = (path, body, account) =>
  sendJson(path, { ...body, ...credentialFields(account) }, account?.key ? { "X-Provider-Key": account.key } : {});

/** For a race or a sweep, whose keys are numbered from 1. @param {{account?: Credentials}[]} entrants */
export const keyHeaders = (entrants) =>
  Object.fromEntries(
    entrants.flatMap(({ account }, index) => (account?.key ? [[`X-Provider-Key-${index + 1}`, account.key]] : [])),
  );
