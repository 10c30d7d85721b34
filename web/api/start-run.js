/** Requests that make a run, which this browser then owns. */

import { sendFileBody } from "./client.js";
import { post } from "./credentials.js";
import { storeTicket } from "./owner-tokens.js";

/** @param {RunRequest} run @param {Account} [account] */
export const startRun = (run, account) => post("/runs", run, account).then(storeTicket);

/** @param {string} id @param {ForkRequest} fork @param {Account} [account] */
export const forkRun = (id, fork, account) => post(`/runs/${id}/fork`, fork, account).then(storeTicket);

/** @param {File} file */
export const importRun = (file) =>
  sendFileBody("/runs/import", file).then((run) => ({ id: storeTicket(run), renamed: !!run.renamed_from }));
