/** The warning for a board that cannot be solved, and the link for taking a board over. */

import { placeQuery } from "../api/runs.js";

/** Empty for a board that is not known to be lost. @param {Solvability} solvability */
export function lostText({ lost, cause, before }) {
  if (!lost) return "";
  const since = before ? "" : " It was lost before this run began.";
  return `This board cannot be solved${cause ? `: ${cause}` : ", as a search proves"}.${since}`;
}

/** @param {string} run @param {Partial<Place>} place */
export const takeOverUrl = (run, place) => `/play?from=${run}&${placeQuery(place)}`;
