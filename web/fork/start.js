/** Plays on at one press where that can surprise nobody, and otherwise opens the dialog. */

import { forkRun, getSolvability } from "../api/client.js";
import { listOwn } from "../api/owner.js";
import { startOnce } from "../lib/actions.js";
import { loadDialog } from "./open-dialog.js";

/** This browser's forks of a run, newest first. @param {string} parent @returns {Promise<RunSummary[]>} */
export const ownForks = (parent) => listOwn("runs", { parent });

/**
 * The dialog opens if the board is lost, or a model is already playing on from this run.
 * @param {import("./dialog.js").ForkOffer} offer @param {AgentSetup} setup
 */
export function forkOrAsk(offer, setup) {
  const { start, place, changes, account } = offer;
  return startOnce(async () => {
    const [{ lost }, forks] = await Promise.all([getSolvability(start.run, place), account ? ownForks(start.run) : []]);
    if (lost || forks.some(isSpending)) return void (await (await loadDialog()).openDialog(offer));
    const limits = setup.limits && { ...setup.limits, ...changes };
    return `/runs/${await forkRun(start.run, { ...setup, ...place, limits }, account)}`;
  });
}

/** @param {RunSummary} run */
export const isSpending = ({ agent_kind, outcome }) => agent_kind === "model" && !outcome;
