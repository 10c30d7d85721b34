/** The ways to play on from a finished run: in one step with the same agent, or from anywhere with any. */

import { forkRun, getStatus } from "../api.js";
import { h, onChange, write } from "../dom.js";
import { accountFor } from "../keys.js";
import { branchName, count, dollars, figure, isModel, LEAD, playerName, sentence } from "../words.js";

/** @type {(Outcome | undefined)[]} */
const CUT_SHORT = ["interrupted", "stopped"];

/**
 * Who would play a fork, and under what cap. A fork gets the service's default caps, and none of its parent's.
 * @param {EventOf<"run_started">} start
 * @param {Account | undefined} account
 */
async function terms(start, account) {
  if (!account) {
    const why = isModel(start.agent) ? ` This tab holds no key for ${playerName(start)}.` : "";
    return `The planner plays on: no model, nothing to pay.${why}`;
  }
  const { limits } = await getStatus();
  const priced = account.catalog.models.some(({ id, price }) => price && start.agent === `${account.provider}:${id}`);
  const [cost, tokens] = [dollars(limits.max_cost), count(limits.max_tokens, "token")];
  const cap = priced ? `${cost} and ${tokens}` : `${tokens}, and of ${cost} only if its price is known`;
  return `${playerName(start)} plays on with this tab’s key, under a new cap of ${cap}.`;
}

/** @param {EventOf<"run_started">} start @param {import("../run/position.js").Position} position */
export async function retryFrom(start, position) {
  const { openForkDialog } = await import("../setup/fork-dialog.js");
  const board = position.branch === LEAD ? "the real board" : `${branchName(position.branch)}’s board`;
  await openForkDialog({
    title: "Retry from here",
    intro: `A new run starts from ${board} after event ${figure(position.at)}, with the public notes so far and no grades.`,
    like: start,
    start: (setup, account) => forkRun(start.run, { ...setup, ...position }, account),
  });
}

/** @param {import("../run/playback.js").Playback} playback */
export function drawEpilogue(playback) {
  const { timeline } = playback;
  const { start } = timeline;
  const [actions, small] = [h("div", "actions"), h("p", "hint terms")];
  const problem = h("p", { class: "alert bad", role: "alert" });
  const account = accountFor(start);

  /** One click may spend money, so a button comes only with its terms. @param {string} label @param {ForkRequest} fork */
  const offer = async (label, fork) => {
    write(small, await terms(start, account));
    const button = h("button", fork.at ? "primary" : {}, label);
    button.onclick = async () => {
      const buttons = actions.querySelectorAll("button");
      for (const one of buttons) one.disabled = true;
      write(problem, "");
      try {
        location.assign(`/runs/${await forkRun(start.run, account ? fork : { ...fork, agent: "planner" }, account)}`);
        // They stay off while the page leaves, so that a second click starts no second run.
        await new Promise((back) => addEventListener("pageshow", back, { once: true }));
      } catch (error) {
        complain(error);
      }
      for (const one of buttons) one.disabled = false;
    };
    actions.append(button);
  };
  /** @param {unknown} error */
  const complain = (error) => write(problem, sentence(error));

  const offerToContinue = onChange((/** @type {Outcome | undefined} */ outcome) => {
    if (CUT_SHORT.includes(outcome)) offer("Continue", {}).catch(complain);
  });
  playback.watch(() => offerToContinue(timeline.finish?.event.outcome));

  /** A fatal move that was taken back leaves nothing to retry. @param {Review} review */
  const learn = ({ fatal, moves, card }) => {
    const lost = fatal && card.outcome !== "solved" && !moves.at(-1)?.solvable;
    if (lost && !actions.querySelector(".primary"))
      offer("Retry from before the fatal move", { at: "fatal" }).catch(complain);
  };
  return { element: h("div", "offers", actions, small, problem), learn };
}
