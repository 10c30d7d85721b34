/** This browser's memories. On a private service they are the operator's, so the command has the same ones. */

import { getStatus, request, sendJson } from "./client.js";
import { holdsKey } from "./key-check.js";
import { ownerToken } from "./owner-tokens.js";

const TOKEN = "arcade.memory-token";
/** @type {Status | undefined} */
let status;

async function isPublic() {
  status ??= await getStatus();
  return status.public;
}

export async function memoryToken() {
  if (!(await isPublic())) return undefined;
  const token = localStorage.getItem(TOKEN) ?? crypto.getRandomValues(new Uint32Array(16)).join("").slice(0, 100);
  localStorage.setItem(TOKEN, token);
  return token;
}

/** @param {string} path @param {string} [method] @param {string} [text] */
async function ask(path, method = "GET", text = undefined) {
  if (text && holdsKey(text))
    throw new Error("That holds your key, and what is recalled is public. Nothing was saved.");
  const token = await memoryToken();
  /** @type {Record<string, string>} */
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  return text === undefined
    ? request(`/memories${path}`, { method, headers })
    : sendJson(`/memories${path}`, { text }, headers, method);
}

/** @param {RunSummary} run */
export const ownsMemoryOf = async ({ id }) => !!ownerToken(id) || !(await isPublic());

/** @returns {Promise<MemorySummary[]>} */
export const listMemories = () => ask("");

/** @param {string} name @returns {Promise<Memory>} */
export const getMemory = (name) => ask(`/${name}`);

/** @param {string} name */
export const clearMemory = (name) => ask(`/${name}`, "DELETE");

/** @param {string} name @param {string} text @returns {Promise<Memory>} */
export const addLesson = (name, text) => ask(`/${name}/entries`, "POST", text);

/** @param {string} name @param {string} id @param {string} text @returns {Promise<Memory>} */
export const changeEntry = (name, id, text) => ask(`/${name}/entries/${id}`, "PUT", text);

/** @param {string} name @param {string} id @returns {Promise<Memory>} */
export const deleteEntry = (name, id) => ask(`/${name}/entries/${id}`, "DELETE");
