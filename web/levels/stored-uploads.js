/** Finds the stored uploads that this visitor can see. */

import { request } from "../api/client.js";
import { listVisible } from "../api/owner.js";
import { baseId, isUpload } from "./ids.js";

const OPENED = "arcade.uploads.opened";
const MOST_OPENED = 30;

/** Those that were opened here, the latest first. A link may have led to one that is not listed. @returns {string[]} */
const openedIds = () => JSON.parse(localStorage.getItem(OPENED) ?? "[]");

/** @param {string} id */
export const noteOpened = (id) =>
  localStorage.setItem(OPENED, JSON.stringify([...new Set([id, ...openedIds()])].slice(0, MOST_OPENED)));

/** @param {string} id @returns {Promise<StoredUpload>} */
export const getUpload = (id) => request(`/uploads/${encodeURIComponent(id)}`);

/** Nothing, if it has been deleted. @param {string | null} id */
export async function findUpload(id) {
  return id && (await request(`/uploads?${new URLSearchParams({ id })}`)).length ? getUpload(id) : undefined;
}

/**
 * Those that were opened here, the latest first, and then the visitor's other ones and the listed ones.
 * @param {Record<string, string>} filter @returns {Promise<UploadSummary[]>}
 */
async function listUploads(filter) {
  const ids = openedIds();
  const query = new URLSearchParams([...Object.entries(filter), ...ids.map((id) => ["id", id])]);
  /** @type {[UploadSummary[], UploadSummary[]]} */
  const [opened, visible] = await Promise.all([
    ids.length ? request(`/uploads?${query}`) : [],
    listVisible("uploads", filter),
  ]);
  opened.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  return [...new Map([...opened, ...visible].map((one) => [one.id, one])).values()];
}

/** The upload that a level is played in. @param {string} id @returns {Promise<UploadSummary | undefined>} */
export const uploadOf = async (id) => (isUpload(id) ? (await listUploads({ level: baseId(id) }))[0] : undefined);

/** A level's title, with the name of its collection. @param {string} title @param {UploadSummary} [upload] */
export function fullTitle(title, upload) {
  const name = upload && upload.count > 1 && upload.name.replace(/\.\w{1,8}$/, "");
  if (!name || title.startsWith(name)) return title;
  const number = /^(?:level )?#?(\d+)$/i.exec(title)?.[1];
  return number ? `${name}, level ${number}` : `${name}: ${title}`;
}

/**
 * The levels to play through, in order: each board once, and none that is known to have no solution but the present one.
 * @param {StoredUpload} upload @param {string} [present]
 */
export const playOrder = ({ levels }, present) => [
  ...new Set(levels.filter(({ id, unsolvable }) => !unsolvable || id === present).map(({ id }) => id)),
];
