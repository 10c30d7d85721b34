/** Requests about levels. */

import { request } from "./client.js";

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

/** It may search for several seconds. @param {string} level @param {Metric} metric @returns {Promise<Par>} */
export const getPar = (level, metric) => request(`/par?${new URLSearchParams({ level, metric })}`);
