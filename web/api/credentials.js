/** Provider keys last as long as the tab. Owner tokens outlast it, so that a reopened tab can stop its run. */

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

/** @type {Record<Provider, string>} */
const OWN_ADDRESSES = { anthropic: "https://api.anthropic.com", openai: "https://api.openai.com/v1", compatible: "" };
/** What people paste along with an address. The service drops it before it records one. */
const PASTED_SUFFIXES = { anthropic: /\/v1(\/messages)?$/, openai: /\/responses$/, compatible: /\/chat\/completions$/ };

/** @param {Provider} provider @param {string | null} baseUrl */
function addressOf(provider, baseUrl) {
  const url = baseUrl || OWN_ADDRESSES[provider];
  const address = (URL.canParse(url) ? new URL(url).href : url)
    .replace(/\/+$/, "")
    .replace(PASTED_SUFFIXES[provider], "");
  return `${address}/v1` === OWN_ADDRESSES.openai ? OWN_ADDRESSES.openai : address;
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
    ({ provider, baseUrl }) => agent.startsWith(`${provider}:`) && isSameAddress(provider, baseUrl, base_url),
  );

const OWNER = "arcade.owner.";

/** Of a run, an upload or a sweep. @param {string} id */
export const ownerToken = (id) => localStorage.getItem(OWNER + id);

/** @param {string} id @param {string} token */
export const storeOwnerToken = (id, token) => localStorage.setItem(OWNER + id, token);

/** @param {string} id */
export const forgetOwnerToken = (id) => localStorage.removeItem(OWNER + id);

export const ownedIds = () => Object.keys(localStorage).flatMap((name) => name.split(OWNER).slice(1));
