/** A run for a projector: large type, plain captions, a clicker's keys, and questions to the class. */

import { getReview, getRun, picturesOf } from "../api.js";
import { fill, h, write } from "../dom.js";
import { caption, whoIs } from "../present/captions.js";
import { questionTimes, sceneEnds } from "../present/moments.js";
import { drawScore } from "../present/rulings.js";
import { drawScouts } from "../present/scouts.js";
import { attend } from "../run/address.js";
import { drawLiveCalls } from "../run/live-calls.js";
import { Playback } from "../run/playback.js";
import { ProgressStore } from "../run/progress.js";
import { drawStage } from "../run/stage.js";
import { latest } from "../run/timeline.js";
import { drawTransport } from "../run/transport.js";
import { withSheets } from "../sheets.js";
import { onWindow } from "../visit.js";
import { count, isModel, LEAD, playerName, sentence } from "../words.js";
import { connect } from "./connection.js";

const KEYS = [
  ["Space", "Play or pause"],
  ["Clicker", "One scene on, or back"],
  ["← →", "One event"],
  ["A", "Ask the class"],
  ["F", "Full screen"],
];

/** A playback that knows a jump from playing, so that only playing runs into a stop. */
class Show extends Playback {
  /** Where the cursor was before it last moved by itself. */
  since = 0;
  /** Where the clicker's scene ends. @type {number | undefined} */
  until;

  /** @override @param {number} time */
  seek(time, playing = this.playing) {
    super.seek(time, playing);
    [this.since, this.until] = [this.cursor, undefined];
  }
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.().catch(() => {});
}

/** @param {HTMLElement} main @param {string} id */
export async function show(main, id) {
  const run = await getRun(id);
  document.title = `Presenting ${run.title} · Agent Arcade`;
  const progress = new ProgressStore();
  const { timeline, onGrowth } = await connect(id, progress);
  const playback = new Show(timeline, !run.outcome);
  onGrowth(() => playback.wake());
  if (run.outcome) playback.seek(0, false);
  else playback.skipToEnd();
  attend(playback);

  const stage = drawStage(timeline, picturesOf(id), (branch) => {
    playback.focus = branch;
    playback.wake();
  });
  if (isModel(run) && !timeline.finish) stage.element.append(drawLiveCalls(playback, progress));
  const scouts = drawScouts(playback, picturesOf(id));
  const score = drawScore(whoIs(timeline, LEAD).replace(/^The (.)/, (_, first) => first.toUpperCase()));
  const words = h("h2", { class: "narration", "aria-live": "polite" });
  const cue = h("dl", "cue", ...KEYS.flatMap(([key, does]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, does)]));
  const [news, asking] = [h("small", { role: "status" }), h("input", { type: "checkbox" })];
  const askButton = h(
    "button",
    { class: "primary", title: "Ask the class (A)", onclick: () => ask() },
    "Ask the class",
  );
  /** @type {{element: HTMLElement, close: () => void, time: number} | undefined} */
  let question;
  /** @type {number[]} */
  let stops = [];

  const frame = () => /** @type {Frame} */ (latest(timeline.branch(playback.focus).frames, playback.cursor));
  const ask = async () => {
    if (!timeline.finish || frame().solved) return;
    playback.seek(playback.cursor, false);
    const loaded = await withSheets("present/question.js", import("../present/question.js")).catch(() =>
      write(news, "The arcade is not answering."),
    );
    if (!loaded || question) return;
    const { cursor: time, focus: branch } = playback;
    const [board, at] = [frame(), latest(timeline.branch(branch).beats, time)?.event.seq ?? 1];
    const posed = { start: timeline.start, at, branch, scene: board.scene, who: whoIs(timeline, branch) };
    const drawn = loaded.drawQuestion(posed, (answer) => score.add(board, answer), resume);
    question = { ...drawn, time };
    replay.hidden = true;
    replay.after(drawn.element);
    drawn.begin();
    playback.wake();
  };
  const resume = (/** @type {unknown} */ playing = true) => {
    if (!question) return;
    question.close();
    question.element.remove();
    playback.seek(question.time, !!playing);
    [question, replay.hidden] = [undefined, false];
    replay.focus({ preventScroll: true });
  };
  asking.onchange = async () => {
    stops = [];
    write(news, asking.checked ? "Looking for them…" : "");
    if (!asking.checked) return;
    try {
      const review = await getReview(id);
      if (!asking.checked) return;
      stops = questionTimes(timeline, review);
      write(news, stops.length ? count(stops.length, "question") : "None in this run");
    } catch (error) {
      asking.checked = false;
      write(news, sentence(error));
    }
  };

  // It watches first, so that the move which the class is to guess is never drawn.
  playback.watch(() => {
    const { since, cursor, until } = playback;
    const stop = stops.find((time) => since < time && time <= Math.min(cursor, until ?? cursor));
    playback.since = cursor;
    if (question && (playback.playing || cursor !== question.time)) playback.seek(question.time, false);
    else if (stop !== undefined) {
      playback.focus = LEAD;
      playback.seek(stop, false);
      ask();
    } else if (until !== undefined && cursor >= until) playback.seek(until, false);
  });
  playback.watch(() => {
    const { cursor, focus, gliding } = playback;
    stage.show(cursor, gliding, focus);
    scouts.show(gliding);
    write(words, caption(timeline, cursor, focus));
    cue.hidden = cursor > 0;
    askButton.disabled = !timeline.finish || frame().solved || !!question;
    asking.disabled = !timeline.finish;
    if (run.outcome === null) {
      write(news, timeline.finish ? "" : "Questions open when the run has ended.");
      run.outcome = timeline.finish?.event.outcome ?? null;
    }
  });

  const forward = () => {
    const end = sceneEnds(timeline).find((time) => time > playback.cursor) ?? timeline.duration;
    // A second press does not wait for the scene to play out, but it still stops for a question.
    if (playback.playing && !playback.atEnd) playback.cursor = end;
    else playback.seek(playback.cursor, true);
    playback.until = end;
  };
  const back = () => playback.seek(sceneEnds(timeline).findLast((time) => time < playback.cursor) ?? 0, false);
  /** @type {Record<string, () => unknown>} */
  const replayKeys = { pagedown: forward, pageup: back, a: ask, f: toggleFullScreen, b: () => playback.toggle() };
  replayKeys["."] = replayKeys.b;
  /** @type {Record<string, () => unknown>} */
  const questionKeys = { pagedown: () => resume(), pageup: () => resume(false), escape: () => resume(false) };
  onWindow("keydown", (event) => {
    // A clicker's start button sends F5, which would otherwise reload the page and lose the score.
    const act = event.key === "F5" ? toggleFullScreen : (question ? questionKeys : replayKeys)[event.key.toLowerCase()];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });

  const replay = h(
    "div",
    { class: "scene", tabindex: -1 },
    h("section", { class: "cabinet", "aria-label": "Board" }, stage.element, drawTransport(playback)),
    h("section", { class: "side", "aria-label": "What is going on" }, words, cue, scouts.element),
  );
  const header = h(
    "header",
    {},
    h("div", "billing", h("h1", {}, run.title), h("p", {}, playerName(run))),
    score.element,
    h("p", "auto", h("label", {}, asking, "Ask at key moments"), news),
    askButton,
    document.fullscreenEnabled && h("button", { title: "Full screen (F)", onclick: toggleFullScreen }, "Full screen"),
    h("a", { class: "button", href: `/runs/${id}` }, "Leave"),
  );
  fill(main, h("div", "present", header, replay));
}
