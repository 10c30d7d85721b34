/** A model's cost against its cap, and Stop for the owner of a run in play. */

import { drawProblem } from "../actions.js";
import { stopRun } from "../api.js";
import { h } from "../dom.js";
import { ownerToken } from "../keys.js";
import { drawMeter } from "../run/meter.js";
import { drawStop } from "../run/stop.js";

/** @param {import("../run/playback.js").Playback} playback @param {string} run */
export function drawSpending(playback, run) {
  const [meter, problem] = [drawMeter(playback.timeline), drawProblem()];
  const stoppable = !playback.timeline.finish && !!ownerToken(run);
  const stop = stoppable && drawStop(playback, "Stop", () => stopRun(run), problem).element;
  playback.watch(() => meter.show(playback.cursor));
  return h("div", "spending", meter.element, stop, problem);
}
