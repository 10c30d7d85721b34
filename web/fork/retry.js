/** The offer, under a review's summary, to retry from just before the fatal move. */

import { drawProblem, taskButton } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { callsModel, isExternal, LEAD, playerName } from "../lib/format.js";
import { ownExplorer } from "../run/roles.js";
import { spendingBound } from "../setup/spending-bound.js";
import { openForkDialog, retryOffer } from "./open-dialog.js";
import { accountsFor, isMine, keptText, keylessModels, keylessText, plannerSetup, sameSetup } from "./setup.js";
import { forkOrAsk } from "./start.js";

/**
 * One press may spend money, so the button comes with its terms.
 * @param {RunSummary} run @param {RunStarted} start @param {number} fatal the move's seq
 */
export function drawRetry(run, start, fatal) {
  const [roles, problem] = [keylessModels(start).length ? {} : accountsFor(start), drawProblem()];
  const { account } = roles;
  const offer = { ...retryOffer(start, { at: fatal - 1, branch: LEAD }), ...roles };
  // A key is missing, the caps are someone else's, or a game that was taken over may go back to its model.
  const asks = callsModel(start) ? isMine(run) !== !!account : isExternal(start) && !!start.fork;
  const retry = async () =>
    asks ? openForkDialog(offer) : forkOrAsk(offer, account ? sameSetup(start) : plannerSetup(start));
  const bound = spendingBound(start.price, start.limits, ownExplorer(start)?.price);
  const terms = account
    ? `${playerName(start)} continues${account.key ? " with this tab’s key" : ""}.${keptText(start)} ${bound}`
    : `The planner continues: no model, nothing to pay. ${keylessText(start)}`.trim();
  const button = taskButton(
    "primary",
    problem,
    retry,
    `Retry from before the ${start.scene.live ? "wrong answer" : "fatal move"}`,
  );
  return [
    h("div", "actions", button),
    h("p", "hint terms", asks ? "You choose the agent and its caps first." : terms),
    problem,
  ];
}
