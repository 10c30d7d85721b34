/** Whose a key is, and whether it works. */

import { ApiError, getCatalog } from "../api/client.js";
import { PROVIDERS } from "../lib/format.js";

/**
 * The longer prefixes come first. Many services hand out keys that start with a bare `sk-`, so that one is not `sure`.
 * @type {{prefix: string, provider: Provider, baseUrl: string, sure: boolean}[]}
 */
const PREFIXES = [
  { prefix: "sk-ant-", provider: "anthropic", baseUrl: "", sure: true },
  { prefix: "sk-or-", provider: "compatible", baseUrl: "https://openrouter.ai/api/v1", sure: true },
  { prefix: "sk-proj-", provider: "openai", baseUrl: "", sure: true },
  { prefix: "sk-svcacct-", provider: "openai", baseUrl: "", sure: true },
  { prefix: "sk-", provider: "openai", baseUrl: "", sure: false },
];

/** @param {string} key */
export const guessProvider = (key) => PREFIXES.find(({ prefix }) => key.startsWith(prefix));

/** Where an account's key goes. @param {{provider: Provider, baseUrl: string}} account */
export const accountName = ({ provider, baseUrl }) =>
  baseUrl ? `${PROVIDERS[provider]} at ${new URL(baseUrl).host}` : PROVIDERS[provider];

/** Sends the key to its provider, for the list of models. @param {Credentials} access @returns {Promise<Account>} */
export async function checkKey({ provider, baseUrl, key, workspaceId }) {
  if (/[^!-~]/.test(key)) throw new Error("That key has a space or an unusual character in it. Copy it again.");
  const access = { provider, baseUrl, key, workspaceId };
  return { ...access, catalog: await getCatalog(access) };
}

/** @param {unknown} error */
export const needsWorkspace = (error) => error instanceof ApiError && error.fault === "needs_workspace";
