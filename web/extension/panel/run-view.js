/** A run in play: its tab, cost and Stop above, the journal in the middle, and any question below. */

import { playRun } from "../run.js";
import { button, el } from "./dom.js";
import { drawJournal } from "./journal.js";
import { Spending } from "./money.js";
import { drawQuestions } from "./questions.js";

const SLOW_SECONDS = 3;
const PHASES = {
  waiting: "Waiting for the model",
  thinking: "The model is thinking",
  writing: "The model is writing",
  calling: "The model is choosing an action",
};

/**
 * @param {import("../service.js").Service} service @param {TabOrder} order
 * @param {(problem: string) => void} back to the form, with the reason if the run could not start
 */
export function drawRun(service, order, back) {
  const [stopping, spending] = [new AbortController(), new Spending()];
  let [run, doing, since] = ["", "Attaching", performance.now()];
  const state = el("span", "state attached", "Attached");
  const [origins, cost] = [el("code"), el("span", {}, spending.text(order.cap))];
  const status = el("p", { role: "status" }, doing);
  const meter = el("progress", { max: order.cap, value: 0, ariaLabel: "Spent of the cap" });
  const link = el("a", { target: "_blank", rel: "noreferrer", hidden: true }, "Open in the arcade");
  const stop = button("Stop", () => stopping.abort(), "danger");
  const journal = drawJournal(order.goal, (hash) => service.picture(run, hash));
  const questions = drawQuestions(() => say(doing));
  const elapsed = el("span");
  const ticking = setInterval(() => {
    const seconds = Math.floor((performance.now() - since) / 1000);
    elapsed.textContent = seconds < SLOW_SECONDS ? "" : `${seconds} s`;
  }, 1000);
  const controls = el("div", "spread", el("div", "doing", status, elapsed), questions.toggle);
  const footer = el("footer", {}, questions.element, controls);

  /** @param {string} text */
  function say(text) {
    doing = text;
    const shown = questions.element.childElementCount ? "Waiting for you" : text;
    if (status.textContent !== shown) [status.textContent, elapsed.textContent, since] = [shown, "", performance.now()];
  }

  /** @type {import("../run.js").RunDisplay} */
  const display = {
    ask: questions.ask,
    asksFirst: questions.asksFirst,
    onOrigins: (allowed) => origins.replaceChildren(allowed.join(", ")),
    onProgress: ({ phase }) => say(PHASES[phase]),
    onCreated({ id, owner_token }) {
      run = id;
      say("Starting");
      // A fragment is never sent. With the run's own token, the arcade's page can stop, hint and delete it.
      Object.assign(link, { href: `${service.address}/runs/${id}#owner=${owner_token}`, hidden: false });
    },
    onEvent(event) {
      journal.add(event);
      spending.add(event);
      [cost.textContent, meter.value] = [spending.text(order.cap), spending.spent];
      if (event.type === "prompted") say(PHASES.waiting);
      if (event.type === "tool_called") say("Working on the page");
    },
    onDetached() {
      clearInterval(ticking);
      Object.assign(state, { className: "state", textContent: "Detached" });
      stop.disabled = true;
    },
  };

  playRun(service, order, display, stopping.signal)
    .catch((error) => (run ? journal.fail(error.message) : back(error.message)))
    .then(() => footer.replaceChildren(button("New run", () => back(""), "primary")));

  const tab = el("div", "tab", el("div", "title", state, el("strong", "one-line", order.tab.title)), origins);
  return el(
    "div",
    "run",
    el("header", {}, el("div", "spread", tab, stop), el("div", "spread", meter, link), cost),
    el("div", { className: "scroller", tabIndex: 0 }, journal.element),
    footer,
  );
}
