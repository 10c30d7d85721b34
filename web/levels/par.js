/** A level's par: the stored one or the solver's, beside the visitor's best result. */

import { getPar } from "../api/levels.js";
import { fill, h } from "../lib/dom.js";
import { errorMessage } from "../lib/errors.js";
import { formatBounds, formatLength } from "../lib/format.js";
import { bestOf, followProgress } from "./progress.js";

/** By level and metric. @type {Map<string, Par>} */
const answers = new Map();
/** Notifies every view of a level when its par arrives. */
const changes = new EventTarget();
/** The service searches for one par at a time, so the page asks for one at a time. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {Level} level @param {Metric} metric */
const answerFor = ({ id }, metric) => answers.get(`${id} ${metric}`);

/** @param {Level} level @param {Metric} metric */
const lengthOf = (level, metric) => level.par[metric] ?? answerFor(level, metric)?.par ?? null;

/**
 * @param {Level} level
 * @param {FamilyCard} family
 * @param {boolean} eager whether to search at once for what is not known, or only when asked
 */
export function drawPar(level, { metrics, secret_layout, live }, eager = false) {
  const element = h("p", { class: "par wrap-row muted tabular", role: eager && "status" });
  if (secret_layout) return fill(element, h("span", {}, "Each game has its own par"));
  let [searching, failure] = [false, ""];
  const unsolvable = () =>
    level.unsolvable || metrics.some((metric) => answerFor(level, metric)?.status === "unsolvable");
  const open = () =>
    unsolvable() ? [] : metrics.filter((one) => lengthOf(level, one) === null && !answerFor(level, one));

  const show = () => {
    const known = metrics.flatMap((metric) => {
      const [length, answer] = [lengthOf(level, metric), answerFor(level, metric)];
      if (length !== null) return formatLength(length, metric);
      return (answer && formatBounds(answer, metric)) || [];
    });
    const tried = metrics.map((metric) => answerFor(level, metric)).filter((answer) => answer !== undefined);
    const proved = metrics.some((metric) => lengthOf(level, metric) !== null);
    const solvable = !proved && tried.some(({ status }) => status === "solved");
    const [tone, text] = unsolvable()
      ? ["bad", "No solution"]
      : known.length
        ? [proved ? "known" : "", `${solvable ? "Solvable, par" : "Par"} ${known.join(" · ")}`]
        : ["", searching || live ? "" : "Par unknown"];
    const idle = !searching && open().length > 0;
    const best = bestOf(level.id);
    element.hidden = live && best === null;
    fill(
      element,
      best !== null &&
        h("span", "best", `✓ Solved in ${formatLength(best, metrics.includes("actions") ? "actions" : "moves")}`),
      text !== "" && h("span", tone, text),
      searching && h("span", "searching", "Working out par"),
      idle && h("button", { type: "button", onclick: search }, known.length ? `Find par in ${open()[0]}` : "Find par"),
      eager && !searching && !tone && tried.length > 0 && h("small", {}, "The search reached its limit."),
      failure !== "" && h("small", "bad", failure),
    );
  };
  const search = () => {
    [searching, failure] = [true, ""];
    show();
    queue = queue.then(async () => {
      try {
        // Nobody is waiting for a level that has left the page.
        while (element.isConnected && open().length) {
          const [metric] = open();
          answers.set(`${level.id} ${metric}`, await getPar(level.id, metric));
          changes.dispatchEvent(new Event(level.id));
        }
      } catch (error) {
        failure = errorMessage(error);
      }
      searching = false;
      show();
    });
  };
  const listener = () => (element.isConnected ? show() : changes.removeEventListener(level.id, listener));
  changes.addEventListener(level.id, listener);
  followProgress(element, () => bestOf(level.id) !== null && show());
  if (eager && open().length) search();
  else show();
  return element;
}
