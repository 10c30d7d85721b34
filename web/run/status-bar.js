/** What is always in view: what the agent is doing, the spend against the cap, and Stop. */

import { drawProblem } from "../lib/actions.js";
import { h, write } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { drawMeter } from "./cost-meter.js";
import { activity } from "./status-text.js";
import { drawStop } from "./stop.js";
import { countStarted, reportAt } from "./timeline.js";

/** @param {Timeline} timeline @param {number} cursor */
function doing(timeline, cursor) {
  const timedEvents = timeline.external ? timeline.playedEvents : timeline.lead.timedEvents;
  const { event, time } = timedEvents[countStarted(timedEvents, cursor) - 1];
  const sent = timeline.explorersAt(cursor, time);
  // The board is the last thing in an answer, and the arcade cannot see what an outside player does with it.
  if (timeline.external && event.type === "observed") return "Waiting for the player";
  if (!sent.length || timeline.external) return activity(event, timeline);
  const busy = sent.filter((explorer) => !reportAt(explorer, cursor));
  return busy.length ? `${count(busy.length, "explorer")} at work` : "Weighing the reports";
}

/** @param {Playback} playback @param {() => Promise<unknown>} [stop] */
export function drawStatusBar(playback, stop) {
  const { timeline } = playback;
  const meter = drawMeter(timeline);
  const [tag, now] = [h("span", "status-tag"), h("span", "activity")];
  const announcement = h("span", { class: "visually-hidden", role: "status" });
  const problem = drawProblem();
  const stopper = drawStop(playback, "Stop", stop, problem);

  playback.watch(() => {
    meter.show(playback.cursor);
    // The tag says Live, so a viewer who has stepped back still sees the current activity.
    const moment = playback.missedEvents === undefined || timeline.finish ? playback.cursor : timeline.duration;
    write(now, stopper.stopping() ? "Stopping" : doing(timeline, moment));
    write(announcement, playback.over ? `The run has ended: ${now.textContent}` : "");
    write(tag, timeline.finish ? (playback.over ? "Ended" : "Playback") : "Live");
    tag.title = timeline.finish ? "The run is over. The page plays its journal at a pace to watch." : "";
    tag.classList.toggle("live", !timeline.finish);
  });
  const status = h("p", "now flex-row", tag, now, announcement);
  const element = h("div", "status-bar", status, meter.element, stopper.element, problem);
  return { element, problem };
}
