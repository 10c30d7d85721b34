/** Sends requests to the service, and turns its failures into errors. */

import { throwUnreachable } from "./connection.js";

/** An error response. Its `fault` is a code for a cause that the page can act on. */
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
  // A 502 or later with no `detail` comes from a proxy whose service is down.
  if (response.status > 501 && !body?.detail) throwUnreachable();
  if (!response.ok) throw new ApiError(response.status, body);
  return body;
}

/** The idempotency keys of requests that have not succeeded, by path and body. @type {Map<string, string>} */
const pendingKeys = new Map();

/** A JSON POST carries an idempotency key, so that resending it starts nothing twice. @param {string} path @param {RequestInit} [options] */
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

/** @param {string} path @param {object} body @param {Record<string, string>} [headers] */
export const sendJson = (path, body, headers, method = "POST") =>
  request(path, { method, headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) });

/** @param {string} path @param {File} file */
export const sendFileBody = (path, file) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: file });

/** @returns {Promise<Status>} */
export const getStatus = () => request("/status");
