/** A run as a function of its events and a cursor. It fetches nothing: its host supplies events, pictures and Stop. */

import { h, write } from "../dom.js";
import { icon } from "../marks.js";
import { count, LEAD, MODES, playerName, sentence, sightName } from "../words.js";
import { drawExplorers } from "./explorers.js";
import { drawJournal } from "./journal.js";
import { drawMeter } from "./meter.js";
import { drawStage } from "./stage.js";
import { activity, drawParent } from "./telling.js";
import { begun } from "./timeline.js";
import { drawTransport } from "./transport.js";

const CALM = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {import("./timeline.js").Timeline} timeline @param {number} cursor */
function doing(timeline, cursor) {
  const { beats } = timeline.external ? timeline : timeline.lead;
  const { event, time } = beats[begun(beats, cursor) - 1];
  const sent = timeline.explorers.filter(({ frames: [first] }) => time <= first.time && first.time <= cursor);
  if (!sent.length || timeline.external) return activity(event);
  const busy = sent.filter(({ report }) => !report || report.time > cursor);
  return busy.length ? `${count(busy.length, "explorer")} at work` : "Weighing the reports";
}

export const drawImported = () =>
  h(
    "span",
    { class: "chip origin", title: "From a file. Its moves were verified; who played them cannot be." },
    "Imported",
  );

/** @param {EventOf<"run_started">} start @param {boolean} imported */
export function drawHeading(start, imported) {
  const { level, mode, observation, fork } = start;
  const facts = [playerName(start), `${MODES[mode].title} mode`, sightName(level.family, observation)];
  return h(
    "div",
    "heading",
    h("h1", {}, level.title),
    h(
      "p",
      {},
      ...facts.map((fact) => !!fact && h("span", "chip", fact)),
      fork && h("span", "chip origin", drawParent(fork)),
      imported && drawImported(),
    ),
  );
}

/**
 * @typedef {object} Host
 * @property {PictureUrl} pictureUrl
 * @property {() => Promise<Review>} [review] asked for once the run has ended, and only when it is wanted
 * @property {Child[]} [links]
 * @property {boolean} [imported]
 * @property {HTMLElement} [epilogue] shown once the playback is over
 * @property {() => Promise<unknown>} [stop] for the run's owner
 * @property {Promise<ParAnswer | undefined>} [par] in moves, when the run did not start with it
 */

/**
 * @param {import("./playback.js").Playback} playback
 * @param {Host} host
 * @param {string} focus the branch on the big board
 */
export function drawRun(playback, { pictureUrl, links = [], imported = false, epilogue, stop, par }, focus = LEAD) {
  const { timeline } = playback;
  let stopping = false;
  /** @param {string} branch */
  const choose = (branch) => {
    focus = branch === focus ? LEAD : branch;
    playback.wake();
  };
  const stage = drawStage(timeline, pictureUrl, choose);
  par?.then((answer) => {
    if (answer) stage.learnPar(answer);
    playback.wake();
  });
  const explorers = ["team", "explorers"].includes(timeline.start.mode)
    ? drawExplorers(timeline, pictureUrl, choose)
    : null;
  const journal = drawJournal(playback, pictureUrl, links);
  const meter = drawMeter(timeline);
  const [lamp, now] = [h("span", "lamp"), h("span", "activity")];
  const announcement = h("span", { class: "unseen", role: "status" });
  const problem = h("p", { class: "alert bad", role: "alert" });
  const stopButton = h("button", "danger", icon("stop"), "Stop");
  stopButton.onclick = async () => {
    stopping = true;
    write(problem, "");
    playback.wake();
    await stop?.().catch((error) => {
      stopping = false;
      write(problem, sentence(error));
      playback.wake();
    });
  };

  playback.watch(() => {
    if (stopping && timeline.finish) {
      stopping = false;
      playback.skipToEnd();
    }
    const { cursor } = playback;
    const gliding = playback.playing && !CALM.matches;
    if (timeline.branch(focus).frames[0].time > cursor) focus = LEAD;
    stage.show(cursor, gliding, focus);
    explorers?.show(cursor, gliding, focus);
    journal.show(focus);
    meter.show();
    if (epilogue) epilogue.hidden = !playback.over;
    write(now, stopping ? "Stopping" : doing(timeline, cursor));
    write(announcement, playback.over ? `The run has ended: ${now.textContent}` : "");
    write(lamp, timeline.finish ? (playback.over ? "Ended" : "Playback") : "Live");
    lamp.title = timeline.finish ? "The run is over on the server. The page plays its journal at a pace to watch." : "";
    lamp.classList.toggle("live", !timeline.finish);
    stopButton.disabled = !stop || !!timeline.finish || stopping;
    stopButton.title = timeline.finish
      ? "The run has already ended."
      : stop
        ? ""
        : "Only the browser that started a run can stop it.";
  });

  return h(
    "div",
    `run${explorers ? " with-explorers" : ""}`,
    drawHeading(timeline.start, imported),
    h("div", "vitals", h("p", "now", lamp, now, announcement), meter.element, stopButton, problem),
    h("section", { class: "cabinet", "aria-label": "Board" }, stage.element, drawTransport(playback)),
    epilogue,
    explorers?.element,
    journal.element,
  );
}
