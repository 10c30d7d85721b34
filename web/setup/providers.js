/** Whose a key is, and whether it works. */

import { ApiError } from "../api/client.js";
import { post } from "../api/credentials.js";
import { CONFIG, providerTitle } from "../lib/config.js";

/** Longest first. One that is not `certain`, such as a bare `sk-`, starts other services' keys too. */
const PREFIXES = CONFIG.providers
  .flatMap(({ name, key_prefixes }) =>
    key_prefixes.map((one) => ({ ...one, provider: name, baseUrl: one.base_url ?? "" })),
  )
  .sort((a, b) => b.prefix.length - a.prefix.length);

/** @param {string} key */
export const guessProvider = (key) => PREFIXES.find(({ prefix }) => key.startsWith(prefix));

/** Where an account's key goes. @param {{provider: Provider, baseUrl: string}} account */
export const accountName = ({ provider, baseUrl }) =>
  baseUrl ? `${providerTitle(provider)} at ${new URL(baseUrl).host}` : providerTitle(provider);

/** Sends the key to its provider, for the list of models. @param {Credentials} access @returns {Promise<Account>} */
export async function checkKey({ provider, baseUrl, key, workspaceId }) {
  if (/[^!-~]/.test(key)) throw new Error("That key has a space or an unusual character in it. Copy it again.");
  const access = { provider, baseUrl, key, workspaceId };
  return { ...access, catalog: await post("/models", { provider }, { account: access }) };
}

/** @param {unknown} error */
export const needsWorkspace = (error) => error instanceof ApiError && error.fault === "needs_workspace";
