/** A model's cost against its cap, and Stop for the owner of a run in play. */

import { ownerToken } from "../api/owner-tokens.js";
import { stopRun } from "../api/runs.js";
import { drawProblem } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { drawMeter } from "../run/cost-meter.js";
import { drawStop } from "../run/stop.js";

/** @param {Playback} playback @param {string} run */
export function drawSpending(playback, run) {
  const [meter, problem] = [drawMeter(playback.timeline), drawProblem()];
  const stoppable = !playback.timeline.finish && !!ownerToken(run);
  const stop = stoppable && drawStop(playback, "Stop", () => stopRun(run), problem).element;
  playback.watch(() => meter.show(playback.cursor));
  return h("div", "spending wrap-row", meter.element, stop, problem);
}
