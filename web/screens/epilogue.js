/** The ways to retry a finished run: from before its fatal move with the same agent, or from anywhere with any. */

import { attempt, startOnce } from "../actions.js";
import { forkRun, getStatus } from "../api.js";
import { fill, h, write } from "../dom.js";
import { accountFor } from "../keys.js";
import { withSheets } from "../sheets.js";
import { branchName, dollars, figure, isModel, LEAD, playerName, sentence } from "../words.js";

/**
 * Who would play a retry, and under what cap. It gets the service's default caps, and none of its parent's.
 * @param {EventOf<"run_started">} start
 * @param {Account | undefined} account
 */
async function terms(start, account) {
  if (!account) {
    const why = isModel(start) ? ` This tab holds no key for ${playerName(start)}.` : "";
    return `The planner plays on: no model, nothing to pay.${why}`;
  }
  const { limits } = await getStatus();
  const key = account.key ? " with this tab’s key" : "";
  return `${playerName(start)} plays on${key}, under a new cap of ${dollars(limits.max_cost)}.`;
}

/** @param {EventOf<"run_started">} start @param {import("../run/position.js").Position} position */
export async function retryFrom(start, position) {
  const { openForkDialog } = await withSheets("setup/fork-dialog.js", import("../setup/fork-dialog.js"));
  const board = position.branch === LEAD ? "the real board" : `${branchName(position.branch)}’s board`;
  await openForkDialog({
    title: "Retry from here",
    intro: `A new run starts from ${board} after event ${figure(position.at)}, with the public notes so far and no grades.`,
    like: start,
    start: (setup, account) => forkRun(start.run, { ...setup, ...position }, account),
  });
}

/** @param {EventOf<"run_started">} start */
export function drawEpilogue(start) {
  const [actions, small] = [h("div", "actions"), h("p", "hint terms")];
  const problem = h("p", { class: "alert bad", role: "alert" });
  /** @param {unknown} error */
  const complain = (error) => write(problem, sentence(error));

  /** One click may spend money, so the button comes only with its terms. */
  const offer = async () => {
    const account = accountFor(start);
    write(small, await terms(start, account));
    const button = h("button", "primary", "Retry from before the fatal move");
    button.onclick = () => {
      write(problem, "");
      const retry = () => forkRun(start.run, { at: "fatal", agent: account ? undefined : "planner" }, account);
      attempt(button, problem, () => startOnce(async () => `/runs/${await retry()}`));
    };
    fill(actions, button);
  };

  /** A fatal move that was taken back leaves nothing to retry. @param {Review} review */
  const learn = ({ fatal, moves, card }) => {
    const lost = fatal && card.outcome !== "solved" && !moves.at(-1)?.solvable;
    if (lost) offer().catch(complain);
  };
  return { element: h("div", "offers", actions, small, problem), learn };
}
