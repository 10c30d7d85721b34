/** The uploads that the service keeps, as this visitor knows them. */

import { request } from "../api.js";
import { listVisible } from "../owning/api.js";

/** @param {string} id @returns {Promise<Upload>} */
export const getUpload = (id) => request(`/uploads/${encodeURIComponent(id)}`);

/** The visitor's own uploads and the listed ones, each with its levels. @returns {Promise<Upload[]>} */
export async function allUploads() {
  const found = await Promise.allSettled((await listVisible("uploads", {})).map(({ id }) => getUpload(id)));
  return found.flatMap((one) => (one.status === "fulfilled" ? one.value : []));
}
