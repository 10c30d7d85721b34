/** Forks at one press when there is nothing to warn of, and otherwise opens the dialog. */

import { forkRun } from "../api/start-run.js";
import { startOnce } from "../lib/actions.js";
import { checkBoard } from "./lost-board.js";
import { openForkDialog } from "./open-dialog.js";
import { isSpending, ownForks } from "./setup.js";

/**
 * The dialog opens if the board is lost, or a model is already continuing this run.
 * @param {ForkOffer} offer @param {AgentSetup} setup
 */
export function forkOrAsk(offer, setup) {
  const { start, place, changes, account, explorerAccount } = offer;
  return startOnce(async () => {
    const [board, forks] = await Promise.all([checkBoard(start, place), account ? ownForks(start.run) : []]);
    if (board?.lost || forks.some(isSpending)) return void (await openForkDialog(offer));
    const limits = setup.limits && { ...setup.limits, ...changes };
    return `/runs/${await forkRun(start.run, { ...setup, ...place, limits }, { account, explorerAccount })}`;
  });
}
