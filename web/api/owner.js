/** What an owner can ask of their runs, uploads and sweeps. */

import { request, sendJson } from "./client.js";
import { asOwner, forgetOwnerToken, ownedIds } from "./owner-tokens.js";

const IDS_AT_A_TIME = 100;

/** @param {Owned} kind @param {string} id @param {{published?: boolean, unattended?: boolean} | Cut} changes */
export const updateOwned = (kind, id, changes) => sendJson(`/${kind}/${id}`, changes, asOwner(id), "PATCH");

/** @param {Owned} kind @param {string} id */
export async function deleteOwned(kind, id) {
  await request(`/${kind}/${id}`, { method: "DELETE", headers: asOwner(id) });
  forgetOwnerToken(id);
}

/**
 * Those that this browser owns and the service still has, newest first. A public service lists them for nobody else.
 * @param {Owned} kind @param {Record<string, string>} [filter] @returns {Promise<any[]>}
 */
export async function listOwn(kind, filter = {}, ids = ownedIds()) {
  const found = [];
  for (let start = 0; start < ids.length; start += IDS_AT_A_TIME) {
    const query = new URLSearchParams({ ...filter, limit: String(IDS_AT_A_TIME) });
    for (const id of ids.slice(start, start + IDS_AT_A_TIME)) query.append("id", id);
    found.push(...(await request(`/${kind}?${query}`)));
  }
  const createdAt = (/** @type {any} */ one) => Date.parse(one.started_at ?? one.added_at);
  return found.sort((a, b) => createdAt(b) - createdAt(a));
}

/** One's own, and then what is listed. @param {Owned} kind @param {Record<string, string>} filter */
export async function listVisible(kind, filter) {
  const lists = await Promise.all([listOwn(kind, filter), request(`/${kind}?${new URLSearchParams(filter)}`)]);
  return [...new Map(lists.flat().map((one) => [one.id, one])).values()];
}
