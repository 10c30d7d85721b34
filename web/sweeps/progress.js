/** A sweep's progress: its runs, solves, spend and time left. */

import { fill, h, set, write } from "../lib/dom.js";
import { costName, dollars, formatNumber, joinFacts, outOf } from "../lib/format.js";

/** @type {Record<SweepSummary["state"], string>} */
const STATES = { running: "Live", finished: "Finished", out_of_budget: "Cap reached", stopped: "Stopped" };

/** @param {SweepSummary} sweep */
export const drawState = ({ state }) =>
  h("span", state === "running" ? "status-tag live" : "status-tag", STATES[state]);

/** @param {number} seconds */
function roughly(seconds) {
  if (seconds < 60) return `About ${5 * Math.ceil(seconds / 5)} s`;
  return seconds < 5400 ? `About ${Math.round(seconds / 60)} min` : `About ${Math.round(seconds / 3600)} h`;
}

/** @param {string} name */
function drawGauge(name, bar = false) {
  const [value, note, meter] = [h("b"), h("small"), h("progress", { "aria-label": name, hidden: !bar })];
  return {
    element: h("div", {}, h("dt", "muted", name), h("dd", {}, value, meter, note)),
    show(/** @type {string} */ text, aside = "", part = 0, whole = 1) {
      write(value, text);
      write(note, aside);
      set(meter, { value: part, max: whole || 1 });
    },
  };
}

export function drawProgress() {
  const [runs, solves] = [drawGauge("Runs", true), drawGauge("Solved")];
  const [spend, time] = [drawGauge("Spent", true), drawGauge("Time left")];
  /** The pace is measured from here, since a sweep may have been stopped before. @type {{at: number, ended: number} | undefined} */
  let first;

  /** @param {SweepSummary} sweep */
  const timeLeft = ({ state, runs, done, failed }) => {
    const [at, ended] = [performance.now() / 1000, done + failed];
    first = state === "running" ? (first ?? { at, ended }) : undefined;
    if (!first) return "–";
    return ended > first.ended
      ? roughly(((runs - ended) * (at - first.at)) / (ended - first.ended) || 1)
      : "Not known yet";
  };
  return {
    element: fill(h("dl", "gauges tabular panel"), ...[runs, solves, spend, time].map(({ element }) => element)),
    /** @param {SweepSummary} sweep */
    show(sweep) {
      const { done, failed, playing, spent_usd, reserved_usd, max_cost } = sweep;
      const others = [
        playing && `${formatNumber(playing)} in play`,
        failed && `${formatNumber(failed)} failed in the service`,
      ];
      runs.show(outOf(done, sweep.runs), joinFacts(...others), done, sweep.runs);
      solves.show(formatNumber(sweep.solved), `${formatNumber(done - sweep.solved)} not solved`);
      const spent = `${costName(spent_usd, sweep.cost_at_most)} of ${dollars(max_cost)}`;
      const note = sweep.unpriced ? "Without earlier runs whose price was unknown" : "The cap is for all runs together";
      const reserved = reserved_usd && `${dollars(reserved_usd)} more is held in reserve`;
      spend.show(spent, joinFacts(reserved, note), spent_usd, max_cost);
      time.show(timeLeft(sweep));
    },
  };
}
