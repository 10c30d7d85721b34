/** Opens the fork dialog, which loads on demand. */

import { getStatus } from "../api/client.js";
import { boardNoun, branchName, formatNumber, LEAD } from "../lib/format.js";
import { withSheets } from "../lib/stylesheets.js";

/** @param {ForkOffer} offer */
export async function openForkDialog(offer) {
  // A browser never retries a failed import, so the service must have answered first.
  const status = await getStatus();
  await (await withSheets("fork/dialog.js", import("./dialog.js"))).openDialog(offer, status);
}

/** @param {RunStarted} start @param {Place} place @returns {ForkOffer} */
export function retryOffer(start, place) {
  const board = `${place.branch === LEAD ? "the real" : `${branchName(place.branch)}’s`} ${boardNoun(start.scene)}`;
  const intro = `A new run starts from ${board} after event ${formatNumber(place.at)}, with the public notes so far and no grades.`;
  return { title: "Retry from here", intro, start, place };
}
