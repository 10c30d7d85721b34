/** The bar that offers to continue a run that was cut short, as a fork from its end. */

import { attempt, drawProblem, startOnce } from "../actions.js";
import { forkRun, getOutlook, secondsSince } from "../api.js";
import { fill, h, write } from "../dom.js";
import { accountFor } from "../keys.js";
import { icon } from "../marks.js";
import { retried } from "../poll.js";
import { spendingBound } from "../setup/bound.js";
import { onLeaving } from "../visit.js";
import { count, isModel, LEAD, stopwatch, timeSpan } from "../words.js";
import { askForAccess, lacksAccess } from "./access.js";
import { openDialog } from "./dialog.js";
import { lostText } from "./lost-board.js";
import { isMine, sameSetup } from "./terms.js";

/** Seconds to wait after a rate limit, when the server named none. */
const USUAL_WAIT = 60;
const TICK = 250;

/** Half as many as can have worked at once. @param {import("../run/timeline.js").Timeline} timeline */
function fewerExplorers({ start: { mode, limits }, explorers }) {
  if (mode !== "team" && mode !== "explorers") return 0;
  const party = explorers.filter((one) => one.party === explorers.at(-1)?.party).length;
  return Math.floor(Math.min(limits.max_parallel, party > 1 ? party : limits.max_parallel) / 2);
}

/**
 * @param {RunSummary} run
 * @param {import("../run/timeline.js").Timeline} timeline
 * @param {EventOf<"run_finished">} finish
 */
export function drawContinue(run, timeline, finish) {
  const [{ start, ledger }, mine, place] = [timeline, isMine(run), { at: finish.seq, branch: LEAD }];
  const [words, actions, warning, problem] = [h("p"), h("div", "actions"), h("p", "alert warn"), drawProblem()];
  const region = { class: "continue foot-bar panel", "aria-label": "Continue this run" };
  const element = h("section", region, warning, words, actions, problem);
  // Anyone else goes through the dialog, which checks for itself.
  const look = () => getOutlook(run.id, place);
  if (mine)
    retried(look)
      .then((outlook) => write(warning, lostText(outlook)))
      .catch(() => {});

  /** @param {Partial<Limits>} [changes] @param {Account} [account] */
  const ask = (changes, account) =>
    openDialog({
      title: "Continue this run",
      intro: "A new run plays on, with the public notes so far. Its caps count from zero.",
      start,
      place,
      changes,
      account,
    });
  /** @param {string} label @param {() => Promise<unknown>} work */
  const button = (label, work, style = "") => {
    const onclick = () => attempt(pressed, problem, work);
    const pressed = h("button", { class: style, onclick }, style === "primary" && icon("play"), label);
    return pressed;
  };
  /** One press starts it, unless its board is lost. @param {AgentSetup} setup @param {Account} [account] @param {Partial<Limits>} [changes] */
  const fork = (setup, account, changes) =>
    startOnce(async () => {
      if ((await look()).lost) return void (await ask(changes, account));
      const limits = setup.limits && { ...setup.limits, ...changes };
      return `/runs/${await forkRun(run.id, { ...setup, limits }, account)}`;
    });
  const byPlanner = () => fork({ agent: "planner", mode: start.mode });
  const options = button("Options…", () => ask(), "quiet");
  if (!isModel(start)) {
    write(words, "The planner plays on from the last board: no model, nothing to pay.");
    fill(actions, button("Continue", byPlanner, "primary"), options);
    return element;
  }

  const secondsLeft = () => (finish.retry_after ?? USUAL_WAIT) - secondsSince(finish);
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
      const tick = () => (secondsLeft() > 0 ? write(timer, stopwatch(Math.ceil(secondsLeft()))) : end(true));
      const ticking = setInterval(tick, TICK);
      onLeaving(() => end(false));
      actions.replaceWith(countdown);
      cancel.focus();
      tick();
    });

  /** @param {{changes?: Partial<Limits>, wait?: boolean}} options */
  const byModel = async ({ changes, wait = false } = {}) => {
    const account = lacksAccess(start, finish) ? await askForAccess(start, finish, mine) : accountFor(start);
    if (!account || (wait && !(await waitOut()))) return;
    await (mine ? fork(sameSetup(start), account, changes) : ask(changes, account));
  };

  const limited = finish.fault === "rate_limited";
  const fewer = limited ? fewerExplorers(timeline) : 0;
  const asked =
    finish.retry_after == null
      ? "The server did not say how long to wait."
      : `The server asked for a wait of ${timeSpan(finish.retry_after)}.`;
  const missing = finish.fault === "needs_workspace" ? "the workspace id" : "a key";
  const facts = [
    `${start.agent.replace(/^\w+:/, "")} plays on from the last board${start.effort ? `, at ${start.effort} effort` : ""}.`,
    mine ? spendingBound(ledger.price, start.limits) : "Someone else chose this run’s caps, so you see them first.",
    lacksAccess(start, finish) && `You are asked for ${missing}.`,
  ];
  fill(words, limited && h("b", {}, `${asked} `), facts.filter(Boolean).join(" "));
  fill(
    actions,
    button("Continue", () => byModel(), "primary"),
    limited &&
      secondsLeft() > 0 &&
      button(finish.retry_after == null ? "Wait a minute, then continue" : "Wait, then continue", () =>
        byModel({ wait: true }),
      ),
    fewer > 0 &&
      button(`Continue with ${count(fewer, "explorer")} at a time`, () =>
        byModel({ changes: { max_parallel: fewer } }),
      ),
    !accountFor(start) && button("Let the planner play on", byPlanner),
    mine && options,
  );
  return element;
}
