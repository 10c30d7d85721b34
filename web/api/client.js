/** The requests that several screens make. */

import { throwUnreachable } from "./connection.js";
import { ownerToken, storeOwnerToken } from "./credentials.js";

/** The service's refusal. Its `fault` names what went wrong at a provider. */
export class ApiError extends Error {
  /** @param {number} status @param {{detail?: string, fault?: string, fields?: {message: string}[]} | null} body */
  constructor(status, body) {
    super(
      body?.fields?.map(({ message }) => message).join(" ") ??
        body?.detail ??
        `The arcade answered with status ${status}.`,
    );
    this.status = status;
    this.fault = body?.fault;
  }
}

/** Milliseconds by which the service's clock is ahead of this browser's. */
let clockSkew = 0;
/** A `Date` header has whole seconds and is a little old, so a smaller difference means nothing. */
const MIN_SKEW = 5000;

/** The seconds since an event, by the clock that stamped it. @param {{at: string}} event */
export const secondsSince = ({ at }) => Math.max(0, Date.now() + clockSkew - Date.parse(at)) / 1000;

/** @param {string} address @param {RequestInit} [options] @returns {Promise<any>} */
export async function fetchJson(address, options) {
  const response = await fetch(address, options).catch(throwUnreachable);
  const ahead = Date.parse(response.headers.get("Date") ?? "") - Date.now();
  clockSkew = Math.abs(ahead) > MIN_SKEW ? ahead : 0;
  const text = await response.text().catch(throwUnreachable);
  const body = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  // A proxy answers in words of its own for a service that is down.
  if (response.status > 501 && !body?.detail) throwUnreachable();
  if (!response.ok) throw new ApiError(response.status, body);
  return body;
}

/** The keys of the requests that have not succeeded. If only the answer was lost, the service has taken them. @type {Map<string, string>} */
const pendingKeys = new Map();

/** A POST that is sent again after it got no answer starts no second thing. @param {string} path @param {RequestInit} [options] */
export async function request(path, options) {
  if (options?.method !== "POST" || typeof options.body !== "string") return fetchJson(`/api${path}`, options);
  const fingerprint = path + options.body;
  const key = pendingKeys.get(fingerprint) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  pendingKeys.set(fingerprint, key);
  const headers = new Headers(options.headers);
  headers.set("Idempotency-Key", key);
  const answer = await fetchJson(`/api${path}`, { ...options, headers });
  pendingKeys.delete(fingerprint);
  return answer;
}

/** The fields that go with a key, wherever it is used. @param {Credentials} [access] */
export const credentialFields = (access) => ({
  base_url: access?.baseUrl || undefined,
  workspace_id: access?.workspaceId || undefined,
});

/**
 * The key and the address come from one account, so they cannot part.
 * @param {string} path
 * @param {object} body
 * @param {Credentials} [account]
 */
export function post(path, body, account) {
  return request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(account?.key && { "X-Provider-Key": account.key }) },
    body: JSON.stringify({ ...body, ...credentialFields(account) }),
  });
}

/** @returns {Promise<ServiceStatus>} */
export const getStatus = () => request("/status");

/** @returns {Promise<Level[]>} */
export const getLevels = () => request("/levels");

/** @type {Map<string, Preview>} */
const previews = new Map();

/** @param {string} level @returns {Promise<Preview>} */
export async function getPreview(level) {
  const preview = previews.get(level) ?? (await request(`/preview?${new URLSearchParams({ level })}`));
  previews.set(level, preview);
  return preview;
}

/** It may search for several seconds. @param {string} level @param {Metric} metric @returns {Promise<ParAnswer>} */
export const getPar = (level, metric) => request(`/par?${new URLSearchParams({ level, metric })}`);

/**
 * This is also the check of a key.
 * @param {Credentials} account
 * @returns {Promise<Catalog>}
 */
export const getCatalog = (account) => post("/models", { provider: account.provider }, account);

/** @param {number} limit @param {string} [before] @returns {Promise<RunSummary[]>} */
export const getRuns = (limit, before) => request(`/runs?limit=${limit}${before ? `&before=${before}` : ""}`);

/** @param {string} id @returns {Promise<RunSummary>} */
export const getRun = (id) => request(`/runs/${id}`);

/** The events past `after`, at once. @param {string} id @returns {Promise<RunEvent[]>} */
export const getJournal = (id, after = 0) => request(`/runs/${id}/journal?after=${after}`);

/** @param {{id: string, owner_token: string | null}} ticket @returns {string} the id */
export function storeTicket({ id, owner_token }) {
  if (owner_token) storeOwnerToken(id, owner_token);
  return id;
}

/** @param {RunRequest} run @param {Account} [account] */
export const startRun = (run, account) => post("/runs", run, account).then(storeTicket);

/** @param {string} id @param {ForkRequest} fork @param {Account} [account] */
export const forkRun = (id, fork, account) => post(`/runs/${id}/fork`, fork, account).then(storeTicket);

/** It may search for several seconds. @param {string} id @returns {Promise<Review>} */
export const getReview = (id) => request(`/runs/${id}/review`);

/** @param {Partial<Place>} place */
export const placeQuery = (place) =>
  new URLSearchParams(Object.entries(place).map(([name, value]) => [name, `${value}`]));

/** It may search for a second or two. @param {string} id @param {Partial<Place>} place @returns {Promise<Solvability>} */
export const getSolvability = (id, place) => request(`/runs/${id}/outlook?${placeQuery(place)}`);

/** Whether a run that has ended has published its seed, which it may share. @param {string} id @param {number} last its last seq */
export const isForkable = async (id, last) => (await getJournal(id, last - 1)).some(publishesSeed);

/** @param {RunEvent} event */
export const publishesSeed = (event) => event.type === "run_finished" && event.secret_seed != null;

/** @param {File} file */
export const importRun = (file) =>
  request("/runs/import", { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: file }).then(
    (run) => ({ id: storeTicket(run), renamed: !!run.renamed_from }),
  );

/** @param {string} id @returns {Promise<unknown>} */
export const stopRun = (id) =>
  request(`/runs/${id}/stop`, { method: "POST", headers: { Authorization: `Bearer ${ownerToken(id)}` } });

/** @param {string} id @returns {PictureUrl} */
export const picturesOf = (id) => (hash) => `/api/runs/${id}/pictures/${encodeURIComponent(hash)}`;

/** @param {string} id @param {"jsonl" | "atif" | "html"} format */
export const exportUrl = (id, format = "jsonl") => `/api/runs/${id}/export?format=${format}`;
