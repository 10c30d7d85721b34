/** Play it yourself: `/play?level=ID`, `/play/RUN`, or `/play?from=RUN&at=SEQ&branch=B` to take over. */

import { getStatus } from "../api.js";
import { fill } from "../dom.js";
import { isUpload } from "../levels/ids.js";
import { drawCabinet } from "../play/cabinet.js";
import { openFork, openLevel, openOwn } from "../play/openings.js";

/** @param {string | undefined} id @param {Promise<ServiceStatus>} status */
async function open(id, status) {
  if (id) return openOwn(id);
  const query = new URLSearchParams(location.search);
  const parent = query.get("from");
  if (parent) return openFork(parent, query.get("at"), query.get("branch"));
  return openLevel(query.get("level") ?? (await status).featured);
}

/** @param {HTMLElement} main @param {string | undefined} id */
export async function show(main, id) {
  const status = getStatus();
  const [opening, { families }] = await Promise.all([open(id, status), status]);
  if (!opening) location.replace(`/runs/${id}`);
  else if (opening instanceof HTMLElement) fill(main, opening);
  else {
    if (isUpload(opening.level.id)) {
      const { fullTitle, uploadOf } = await import("../levels/stored.js");
      opening.level = { ...opening.level, title: fullTitle(opening.level.title, await uploadOf(opening.level.id)) };
    }
    document.title = `Play ${opening.level.title} · Agent Arcade`;
    fill(main, drawCabinet(opening, families.find(({ name }) => name === opening.scene.family)?.tagline ?? ""));
  }
}
