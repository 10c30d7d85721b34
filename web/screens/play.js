/** Play it yourself: `/play?level=ID`, `/play/RUN`, or `/play?from=RUN&at=SEQ&branch=B` to take over. */

import { getStatus } from "../api/client.js";
import { familyOf, isUpload } from "../levels/ids.js";
import { fill } from "../lib/dom.js";
import { setTitle } from "../lib/header.js";
import { openFork, openLevel, openOwn } from "../play/entry-points.js";
import { drawGame } from "../play/view.js";

/** @param {string | undefined} id @param {Promise<Status>} status */
async function open(id, status) {
  if (id) return openOwn(id);
  const query = new URLSearchParams(location.search);
  const parent = query.get("from");
  if (parent) return openFork(parent, query.get("at"), query.get("branch"));
  return openLevel(query.get("level") ?? (await status).featured, status);
}

/** Names the level by its collection, and gives the links to the rest of that. @param {GameStart} start */
async function placeInUpload(start) {
  const [{ fullTitle, uploadOf }, { recordSolved }, { drawCollectionLinks }] = await Promise.all([
    import("../levels/stored-uploads.js"),
    import("../levels/progress.js"),
    import("../play/next-level.js"),
  ]);
  const { level, startsSolved = false } = start;
  const upload = await uploadOf(level.id);
  start.level = { ...level, title: fullTitle(level.title, upload) };
  if (startsSolved) recordSolved(level.id, 0);
  return upload && upload.count > 1 && drawCollectionLinks(level.id, upload.id, startsSolved);
}

/** @param {HTMLElement} main @param {string | undefined} id */
export async function show(main, id) {
  const status = getStatus();
  const [start, { families }] = await Promise.all([open(id, status), status]);
  if (!start) location.replace(`/runs/${id}`);
  else if (start instanceof HTMLElement) fill(main, start);
  else {
    const links = isUpload(start.level.id) && (await placeInUpload(start));
    setTitle(`Play ${start.level.title}`);
    fill(main, drawGame(start, families.find(({ name }) => name === familyOf(start.level.id))?.tagline ?? "", links));
  }
}
