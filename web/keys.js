/** Provider keys last as long as the tab. Owner tokens outlast it, so that a reopened tab can stop its run. */

const ACCOUNTS = "arcade.accounts";

/** The newest comes first. @returns {Account[]} */
export const accounts = () => JSON.parse(sessionStorage.getItem(ACCOUNTS) ?? "[]");

/** @param {Provider} provider */
const others = (provider) => accounts().filter((account) => account.provider !== provider);

/** @param {Account} account */
export function keepAccount(account) {
  sessionStorage.setItem(ACCOUNTS, JSON.stringify([account, ...others(account.provider)]));
}

/** @param {Provider} provider */
export function forgetAccount(provider) {
  sessionStorage.setItem(ACCOUNTS, JSON.stringify(others(provider)));
}

/** @param {string} run */
export const ownerToken = (run) => localStorage.getItem(`arcade.owner.${run}`);

/** @param {string} run @param {string} token */
export const keepOwnerToken = (run, token) => localStorage.setItem(`arcade.owner.${run}`, token);
