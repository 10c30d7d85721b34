/** Forks at one press when there is nothing to warn of, and otherwise opens the dialog. */

import { getSolvability } from "../api/runs.js";
import { forkRun } from "../api/start-run.js";
import { startOnce } from "../lib/actions.js";
import { openForkDialog } from "./open-dialog.js";
import { isSpending, ownForks } from "./setup.js";

/**
 * The dialog opens if the board is lost, or a model is already continuing this run.
 * @param {ForkOffer} offer @param {AgentSetup} setup
 */
export function forkOrAsk(offer, setup) {
  const { start, place, changes, account, explorerAccount } = offer;
  return startOnce(async () => {
    const [{ lost }, forks] = await Promise.all([getSolvability(start.run, place), account ? ownForks(start.run) : []]);
    if (lost || forks.some(isSpending)) return void (await openForkDialog(offer));
    const limits = setup.limits && { ...setup.limits, ...changes };
    return `/runs/${await forkRun(start.run, { ...setup, ...place, limits }, { account, explorerAccount })}`;
  });
}
