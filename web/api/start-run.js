/** Requests that make a run, which this browser then owns. */

import { sendFileBody } from "./client.js";
import { post } from "./credentials.js";
import { storeTicket } from "./owner-tokens.js";

/** @param {string} path @param {RunRequest | ForkRequest} run @param {RoleAccounts} [roles] */
async function start(path, run, roles) {
  const memory_token = run.remember ? await (await import("./memories.js")).memoryToken() : undefined;
  return storeTicket(await post(path, { ...run, memory_token }, roles));
}

/** @param {RunRequest} run @param {RoleAccounts} [roles] */
export const startRun = (run, roles) => start("/runs", run, roles);

/** A fork would inherit each prompt that is left out. */
const BUILT_IN_PROMPTS = { lead: null, explorer: null, explorers: null, helpers: null };

/** @param {string} id @param {ForkRequest} fork whose prompts, if given, are all that it has @param {RoleAccounts} [roles] */
export function forkRun(id, fork, roles) {
  const prompts = fork.prompts && { ...BUILT_IN_PROMPTS, ...fork.prompts };
  return start(`/runs/${id}/fork`, { ...fork, prompts }, roles);
}

/** @param {File} file */
export const importRun = (file) =>
  sendFileBody("/runs/import", file).then((run) => ({
    id: storeTicket(run),
    family: run.family,
    renamed: !!run.renamed_from,
  }));
