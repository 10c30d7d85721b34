/** What is always in view: what the agent is doing, the spend against the cap, and Stop. */

import { h, write } from "../dom.js";
import { icon } from "../marks.js";
import { count, sentence } from "../words.js";
import { drawMeter } from "./meter.js";
import { activity } from "./telling.js";
import { begun } from "./timeline.js";

/** @param {import("./timeline.js").Timeline} timeline @param {number} cursor */
function doing(timeline, cursor) {
  const { beats } = timeline.external ? timeline : timeline.lead;
  const { event, time } = beats[begun(beats, cursor) - 1];
  const sent = timeline.explorers.filter(({ frames: [first] }) => time <= first.time && first.time <= cursor);
  if (!sent.length || timeline.external) return activity(event);
  const busy = sent.filter(({ report }) => !report || report.time > cursor);
  return busy.length ? `${count(busy.length, "explorer")} at work` : "Weighing the reports";
}

/** @param {import("./playback.js").Playback} playback @param {() => Promise<unknown>} [stop] */
export function drawVitals(playback, stop) {
  const { timeline } = playback;
  let stopping = false;
  const meter = drawMeter(timeline);
  const [lamp, now] = [h("span", "lamp"), h("span", "activity")];
  const announcement = h("span", { class: "unseen", role: "status" });
  const problem = h("p", { class: "alert bad", role: "alert" });
  const complain = (/** @type {unknown} */ error) => write(problem, sentence(error));
  const stopButton = h("button", "danger", icon("stop"), "Stop");
  stopButton.onclick = async () => {
    stopping = true;
    write(problem, "");
    playback.wake();
    await stop?.().catch((error) => {
      stopping = false;
      complain(error);
      playback.wake();
    });
  };

  playback.watch(() => {
    if (stopping && timeline.finish) {
      stopping = false;
      playback.skipToEnd();
    }
    meter.show(playback.cursor);
    // Beside a lamp that says Live, a viewer who has stepped back is told what is happening now.
    const moment = playback.news === undefined || timeline.finish ? playback.cursor : timeline.duration;
    write(now, stopping ? "Stopping" : doing(timeline, moment));
    write(announcement, playback.over ? `The run has ended: ${now.textContent}` : "");
    write(lamp, timeline.finish ? (playback.over ? "Ended" : "Playback") : "Live");
    lamp.title = timeline.finish ? "The run is over. The page plays its journal at a pace to watch." : "";
    lamp.classList.toggle("live", !timeline.finish);
    stopButton.disabled = !stop || !!timeline.finish || stopping;
    stopButton.title = timeline.finish
      ? "The run has already ended."
      : stop
        ? ""
        : "Only the browser that started a run can stop it.";
  });
  const element = h("div", "vitals", h("p", "now", lamp, now, announcement), meter.element, stopButton, problem);
  return { element, complain };
}
