/** What the page asks about races. */

import { request } from "./client.js";
import { credentialFields } from "./credentials.js";
import { storeTicket } from "./owner-tokens.js";

/**
 * An entrant's key and address come from one account, and the key has a header of its own.
 * @param {{level: string, observation: Observation}} board
 * @param {Entrant[]} entrants
 * @returns {Promise<string>} the race's id
 */
export async function startRace({ level, observation }, entrants) {
  const headers = new Headers({ "Content-Type": "application/json" });
  const setups = entrants.map(({ setup, account }, index) => {
    if (account?.key) headers.set(`X-Provider-Key-${index + 1}`, account.key);
    return { ...setup, observation, ...credentialFields(account) };
  });
  const race = await request("/races", { method: "POST", headers, body: JSON.stringify({ level, entrants: setups }) });
  for (const ticket of race.entrants) storeTicket(ticket);
  return race.id;
}

/** Entrant by entrant. @param {string} id @returns {Promise<RaceItem[]>} */
export const getRaceJournal = (id, after = "") => request(`/races/${id}/journal?after=${after}`);
