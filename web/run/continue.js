/** The bar that offers to continue a run that was cut short, as a fork from its end. */

import { attempt, startOnce } from "../actions.js";
import { forkRun, getStatus, secondsSince } from "../api.js";
import { fill, h, write } from "../dom.js";
import { accountFor, ownerToken } from "../keys.js";
import { icon } from "../marks.js";
import { spendingBound } from "../setup/bound.js";
import { agreeToLimits, askForAccess, lacksAccess } from "../setup/continue-dialogs.js";
import { onLeaving } from "../visit.js";
import { count, isModel, stopwatch, timeSpan } from "../words.js";

/** Seconds to wait after a rate limit, when the server named none. */
const USUAL_WAIT = 60;
const TICK = 250;

/** Half as many as can have worked at once. @param {import("./timeline.js").Timeline} timeline */
function fewerExplorers({ start: { mode, limits }, explorers }) {
  if (mode !== "team" && mode !== "explorers") return 0;
  const party = explorers.filter((one) => one.party === explorers.at(-1)?.party).length;
  return Math.floor(Math.min(limits.max_parallel, party > 1 ? party : limits.max_parallel) / 2);
}

/**
 * @param {RunSummary} run
 * @param {import("./timeline.js").Timeline} timeline
 * @param {EventOf<"run_finished">} finish
 */
export async function drawContinue(run, timeline, finish) {
  const { start, ledger } = timeline;
  const { limits: defaults } = await getStatus();
  // Whoever imports a file owns the run, but chose nothing in it.
  const mine = !!ownerToken(run.id) && !run.imported;
  const ownPrice = start.price?.source === "user" ? start.price : undefined;
  const names = /** @type {(keyof Limits)[]} */ (Object.keys(defaults));
  const needsConsent = !mine && (!!ownPrice || names.some((name) => start.limits[name] !== defaults[name]));
  const [words, actions] = [h("p"), h("div", "actions")];
  const problem = h("p", { class: "alert bad", role: "alert" });
  const element = h("section", { class: "continue panel", "aria-label": "Continue this run" }, words, actions, problem);

  /** @param {string} label @param {() => Promise<string | undefined>} fork gives the new run's id, or none to stay */
  const button = (label, fork, style = "") => {
    const onclick = async () => {
      write(problem, "");
      const go = () => fork().then((id) => id && `/runs/${id}`);
      await attempt(pressed, problem, () => startOnce(go));
      pressed.focus();
    };
    const pressed = h("button", { class: style, onclick }, style === "primary" && icon("play"), label);
    return pressed;
  };
  const byPlanner = () => forkRun(run.id, { agent: "planner" });
  if (!isModel(start)) {
    write(words, "The planner plays on from the last board: no model, nothing to pay.");
    fill(actions, button("Continue", byPlanner, "primary"));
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
        resolve(waited);
      };
      const tick = () => (secondsLeft() > 0 ? write(timer, stopwatch(Math.ceil(secondsLeft()))) : end(true));
      const ticking = setInterval(tick, TICK);
      onLeaving(() => end(false));
      actions.replaceWith(countdown);
      cancel.focus();
      tick();
    });

  /** @param {{changes?: Partial<Limits>, review?: boolean, wait?: boolean}} options */
  const byModel = async ({ changes, review = needsConsent, wait = false } = {}) => {
    const same = { limits: { ...start.limits, ...changes }, price: ownPrice };
    const terms = review ? await agreeToLimits(start, same, mine) : same;
    const account = terms && (lacksAccess(start, finish) ? await askForAccess(start, finish, mine) : accountFor(start));
    if (!terms || !account || (wait && !(await waitOut()))) return undefined;
    const { source: _, ...rates } = terms.price ?? {};
    const fork = {
      agent: start.agent,
      effort: start.effort ?? undefined,
      limits: terms.limits,
      price: terms.price && rates,
    };
    return forkRun(run.id, fork, account);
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
    needsConsent
      ? "Someone else chose this run’s caps and price, so you see them first."
      : spendingBound(ledger.price, start.limits),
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
    !needsConsent && button("Change caps…", () => byModel({ review: true }), "quiet"),
  );
  return element;
}
