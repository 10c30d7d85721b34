/** The offer, under a review's summary, to retry from just before the fatal move. */

import { drawProblem, startOnce, taskButton } from "../actions.js";
import { forkRun } from "../api.js";
import { h } from "../dom.js";
import { accountFor } from "../keys.js";
import { spendingBound } from "../setup/bound.js";
import { isModel, LEAD, playerName } from "../words.js";
import { loadDialog } from "./loading.js";
import { isMine, sameSetup } from "./terms.js";

/**
 * One press may spend money, so the button comes with its terms.
 * @param {RunSummary} run @param {EventOf<"run_started">} start @param {number} fatal the move's seq
 */
export function drawRetry(run, start, fatal) {
  const [account, place, problem] = [accountFor(start), { at: fatal - 1, branch: LEAD }, drawProblem()];
  const asks = account && !isMine(run);
  const setup = account ? sameSetup(start) : { agent: "planner" };
  const retry = async () => {
    if (asks) await (await loadDialog()).retryFrom(start, place);
    else await startOnce(async () => `/runs/${await forkRun(run.id, { ...setup, ...place }, account)}`);
  };
  const keyless = isModel(start) ? ` This tab holds no key for ${playerName(start)}.` : "";
  const bound = asks ? "Someone else chose its caps, so you see them first." : spendingBound(start.price, start.limits);
  const terms = account
    ? `${playerName(start)} plays on${account.key ? " with this tab’s key" : ""}. ${bound}`
    : `The planner plays on: no model, nothing to pay.${keyless}`;
  const button = taskButton("primary", problem, retry, "Retry from before the fatal move");
  return [h("div", "actions", button), h("p", "hint terms", terms), problem];
}
