/** The warning for a board that cannot be solved, and the link for taking a board over. */

import { getSolvability, placeQuery } from "../api/runs.js";

/** Undefined in a live world, where nothing can be searched. @param {RunStarted} start @param {Partial<Place>} place */
export const checkBoard = async ({ run, scene }, place) => (scene.live ? undefined : getSolvability(run, place));

/** Empty for a board that is not known to be lost. @param {Solvability | undefined} solvability */
export function lostText(solvability) {
  if (!solvability?.lost) return "";
  const { cause, before } = solvability;
  const since = before ? "" : " It was lost before this run began.";
  return `This board cannot be solved${cause ? `: ${cause}` : ", as a search proves"}.${since}`;
}

/** @param {string} run @param {Partial<Place>} place */
export const takeOverUrl = (run, place) => `/play?from=${run}&${placeQuery(place)}`;
