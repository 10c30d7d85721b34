/** Requests about a run that exists. */

import { request } from "./client.js";
import { asOwner } from "./owner-tokens.js";

/** @param {number} limit @param {string} [before] @returns {Promise<RunSummary[]>} */
export const getRuns = (limit, before) => request(`/runs?limit=${limit}${before ? `&before=${before}` : ""}`);

/** @param {string} id @returns {Promise<RunSummary>} */
export const getRun = (id) => request(`/runs/${id}`);

/** The events past `after`, at once. @param {string} id @returns {Promise<RunEvent[]>} */
export const getJournal = (id, after = 0) => request(`/runs/${id}/journal?after=${after}`);

/** It may search for several seconds. @param {string} id @returns {Promise<Review>} */
export const getReview = (id) => request(`/runs/${id}/review`);

/** What verifying a finished run in a live world finds, and what it leaves open. @param {string} id */
export async function getVerificationText(id) {
  /** @type {VerificationResult} */
  const { valid, error, caveat } = await request(`/runs/${id}/verify`);
  return valid ? (caveat ?? "") : `This journal does not verify: ${error}`;
}

/** @param {Partial<Place>} place */
export const placeQuery = (place) =>
  new URLSearchParams(Object.entries(place).map(([name, value]) => [name, `${value}`]));

/** It may search for a second or two. @param {string} id @param {Partial<Place>} place @returns {Promise<Solvability>} */
export const getSolvability = (id, place) => request(`/runs/${id}/outlook?${placeQuery(place)}`);

/** Whether a run that has ended has published its seed, which it may share. @param {string} id @param {number} last its last seq */
export const isForkable = async (id, last) => (await getJournal(id, last - 1)).some(publishesSeed);

/** @param {RunEvent} event */
export const publishesSeed = (event) => event.type === "run_finished" && event.secret_seed != null;

/** @param {string} id @returns {Promise<unknown>} */
export const stopRun = (id) => request(`/runs/${id}/stop`, { method: "POST", headers: asOwner(id) });

/** @param {string} id @returns {PictureUrl} */
export const picturesOf = (id) => (hash) => `/api/runs/${id}/pictures/${encodeURIComponent(hash)}`;

/** @param {string} id @param {"jsonl" | "atif" | "html"} format */
export const exportUrl = (id, format = "jsonl") => `/api/runs/${id}/export?format=${format}`;
