/** What the page asks about races. */

import { request, sendJson } from "./client.js";
import { credentialFields, keyHeaders } from "./credentials.js";
import { storeTicket } from "./owner-tokens.js";

/**
 * An entrant's key and address come from one account, and the key has a header of its own.
 * @param {{level: string, observation: Observation}} board
 * @param {Entrant[]} entrants
 * @returns {Promise<string>} the race's id
 */
export async function startRace({ level, observation }, entrants) {
  const setups = entrants.map((one) => ({ ...one.setup, observation, ...credentialFields(one) }));
  const race = await sendJson("/races", { level, entrants: setups }, keyHeaders(entrants));
  for (const ticket of race.entrants) storeTicket(ticket);
  return race.id;
}

/** Entrant by entrant. @param {string} id @returns {Promise<RaceItem[]>} */
export const getRaceJournal = (id, after = "") => request(`/races/${id}/journal?after=${after}`);
