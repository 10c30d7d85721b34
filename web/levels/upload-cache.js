/** Sends a file to the service, once however often it is given. */

import { sendFileBody } from "../api/client.js";
import { ownerToken, storeTicket } from "../api/owner-tokens.js";
import { megabytes } from "../lib/format.js";
import { findUpload, getUpload } from "./stored-uploads.js";

/** By the file's fingerprint. @type {Map<string, Promise<StoredUpload>>} */
const sending = new Map();

/** The browser's own digests are missing over plain HTTP. @param {Uint8Array} bytes */
function checksum(bytes) {
  let [low, high] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    low = (Math.imul(low, 16_777_619) + bytes[at]) | 0;
    high = Math.imul(high ^ (high >>> 15) ^ bytes[at], 2_654_435_761);
  }
  return `${bytes.length}.${low}.${high}`;
}

/** @param {string} fingerprint @param {File} file @param {string} family */
async function sendUnlessStored(fingerprint, file, family) {
  const item = `arcade.uploads.file.${fingerprint}`;
  const earlier = localStorage.getItem(item);
  const stored = earlier && ownerToken(earlier) && (await findUpload(earlier));
  if (stored) return stored;
  const query = new URLSearchParams({ name: file.name, ...(family && { family }) });

  const id = storeTicket(await sendFileBody(`/levels?${query}`, file));
  localStorage.setItem(item, id);
  return getUpload(id);
}

/** @param {Status} status @param {File} file @param {string} family empty for the one that the file shows */
export async function sendFile({ max_file_bytes: limit, version }, file, family) {
  if (file.size > limit) throw new Error(`It is ${megabytes(file.size)}, and the limit is ${megabytes(limit)}.`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("The browser could not read it. If it is a folder, choose one file in it.");
  });
  // Another version of the arcade may read the same file better.
  const fingerprint = [version, family, checksum(new Uint8Array(bytes)), file.name].join(" ");
  const upload =
    sending.get(fingerprint) ?? sendUnlessStored(fingerprint, file, family).finally(() => sending.delete(fingerprint));
  sending.set(fingerprint, upload);
  return upload;
}
