/** The bar that offers to continue a run that was cut short, as a fork from its end. */

import { secondsSince } from "../api/client.js";
import { accountFor } from "../api/credentials.js";
import { poll, withRetry } from "../api/poll.js";
import { isForkable, publishesSeed } from "../api/runs.js";
import { drawProblem, taskButton } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import {
  agentName,
  boardNoun,
  callsModel,
  count,
  hasExplorers,
  LEAD,
  splitAgent,
  stopwatch,
  timeSpan,
} from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { onUnmount, onWindow, screenSignal } from "../lib/lifecycle.js";
import { lastGroup } from "../run/timeline.js";
import { spendingBound } from "../setup/spending-bound.js";
import { missingCredentials, workingAccounts } from "./key-prompt.js";
import { checkBoard, lostText } from "./lost-board.js";
import { openForkDialog } from "./open-dialog.js";
import { isMine, keptText, ownForks, plannerSetup, sameSetup } from "./setup.js";
import { forkOrAsk } from "./start.js";

/** Seconds to wait after a rate limit, when the server named none. */
const DEFAULT_WAIT = 60;
const [TICK, WAIT_POLL] = [250, 2000];

/** Half as many as can have worked at once. @param {Timeline} timeline */
function fewerExplorers({ start: { mode, limits }, explorers }) {
  if (!hasExplorers(mode)) return 0;
  const group = lastGroup(explorers).length;
  return Math.floor(Math.min(limits.max_parallel, group > 1 ? group : limits.max_parallel) / 2);
}

/**
 * @param {RunSummary} run
 * @param {Timeline} timeline
 * @param {RunFinished} finish
 */
export function drawContinue(run, timeline, finish) {
  const [{ start, costs }, mine, place] = [timeline, isMine(run), { at: finish.seq, branch: LEAD }];
  const [words, actions, warning, problem] = [h("p"), h("div", "actions"), h("p", "alert warn"), drawProblem()];
  const region = { class: "continue foot-bar wrap-row panel", "aria-label": "Continue this run" };
  const earlier = h("p", "alert");
  const element = h("section", region, earlier, warning, words, actions, problem);
  const showEarlier = async () => {
    const [fork] = await ownForks(run.id);
    if (fork) fill(earlier, "You have continued this run. ", h("a", { href: `/runs/${fork.id}` }, "Open the new run"));
  };
  /** A run that shares its seed with others has no fork until they have ended. */
  const open = async () => {
    if (!publishesSeed(finish)) {
      write(warning, `It can be continued once its ${run.race ? "race" : "sweep"} has ended.`);
      words.hidden = actions.hidden = true;
      await poll(() => isForkable(run.id, finish.seq), WAIT_POLL);
      words.hidden = actions.hidden = false;
    }
    // Anyone else goes through the dialog, which checks for itself.
    write(warning, mine ? lostText(await withRetry(() => checkBoard(start, place))) : "");
  };
  for (const load of [open, showEarlier]) load().catch(() => {});
  onWindow("pageshow", () => showEarlier().catch(() => {}));

  const intro = "A new run continues from here, with the public notes so far. Its caps count from zero.";
  const offer = { title: "Continue this run", intro, start, place };
  /** @param {string} label @param {() => Promise<unknown>} work */
  const button = (label, work, style = "") =>
    taskButton(style, problem, work, style === "primary" && icon("play"), label);
  const byPlanner = () => forkOrAsk(offer, plannerSetup(start));
  const options = button("Options…", () => openForkDialog(offer), "quiet");
  if (!callsModel(start)) {
    write(words, `The planner continues from the last ${boardNoun(start.scene)}: no model, nothing to pay.`);
    fill(actions, button("Continue", byPlanner, "primary"), options);
    return element;
  }

  const secondsLeft = () => (finish.retry_after ?? DEFAULT_WAIT) - secondsSince(finish);
  /** @returns {Promise<boolean>} false if the viewer cancels */
  const waitOut = () =>
    new Promise((resolve) => {
      const timer = h("b", { role: "timer" });
      const cancel = h("button", { onclick: () => end(false) }, "Cancel");
      const countdown = h("div", "actions", h("span", {}, "Continuing in ", timer), cancel);
      const end = (/** @type {boolean} */ waited) => {
        clearInterval(ticking);
        countdown.replaceWith(actions);
        actions.querySelector("button")?.focus();
        resolve(waited);
      };
      const tick = () => {
        // Whoever has opened a dialog is choosing something else.
        if (document.querySelector("dialog[open]")) end(false);
        else if (secondsLeft() > 0) write(timer, stopwatch(Math.ceil(secondsLeft())));
        else end(true);
      };
      const ticking = setInterval(tick, TICK);
      onUnmount(() => end(false));
      actions.replaceWith(countdown);
      cancel.focus();
      tick();
    });

  /** The same caps would end the next run before its first reply too. */
  const neverReplied =
    finish.outcome === "out_of_budget" && !timeline.timedEvents.some(({ event }) => event.type === "replied");
  /** @param {{changes?: Partial<RunLimits>, wait?: boolean}} options */
  const byModel = async ({ changes, wait = false } = {}) => {
    const roles = await workingAccounts(timeline, finish, mine);
    if (!roles || (wait && !(await waitOut()))) return;
    const asked = { ...offer, changes, ...roles };
    await (mine && !neverReplied ? forkOrAsk(asked, sameSetup(start)) : openForkDialog(asked));
  };

  const limited = finish.fault === "rate_limited";
  const fewer = limited ? fewerExplorers(timeline) : 0;
  const asked =
    finish.retry_after == null
      ? "The server did not say how long to wait."
      : `The server asked for a wait of ${timeSpan(finish.retry_after)}.`;
  const missing = () => missingCredentials(timeline, finish);
  const facts = () => [
    `${start.plugin ? agentName(start) : splitAgent(start.agent).model} continues from the last ${boardNoun(start.scene)}${start.effort ? `, at ${start.effort} effort` : ""}.${keptText(start)}`,
    mine && !neverReplied ? spendingBound(costs.price, start.limits, costs.explorerPrice) : "You see its caps first.",
    missing() && `You are asked for ${missing()}.`,
  ];
  const describe = () => fill(words, limited && h("b", {}, `${asked} `), facts().filter(Boolean).join(" "));
  describe();
  // A dialog can add a key or forget one.
  document.addEventListener("close", describe, { capture: true, signal: screenSignal() });
  fill(
    actions,
    button("Continue", () => byModel(), "primary"),
    limited &&
      secondsLeft() > 0 &&
      button(finish.retry_after == null ? "Wait a minute, then continue" : "Wait, then continue", () =>
        byModel({ wait: true }),
      ),
    fewer > 0 &&
      button(`Continue with ${count(fewer, "explorer")}`, () => byModel({ changes: { max_parallel: fewer } })),
    mine || accountFor(start) ? options : button("Let the planner continue", byPlanner),
  );
  return element;
}
