/** Requests that make a run, which this browser then owns. */

import { sendFileBody } from "./client.js";
import { post } from "./credentials.js";
import { storeTicket } from "./owner-tokens.js";

/** @param {RunRequest} run @param {RoleAccounts} [roles] */
export const startRun = (run, roles) => post("/runs", run, roles).then(storeTicket);

/** @param {string} id @param {ForkRequest} fork @param {RoleAccounts} [roles] */
export const forkRun = (id, fork, roles) => post(`/runs/${id}/fork`, fork, roles).then(storeTicket);

/** @param {File} file */
export const importRun = (file) =>
  sendFileBody("/runs/import", file).then((run) => ({ id: storeTicket(run), renamed: !!run.renamed_from }));
