/** A run for a projector: large type, plain captions, a clicker's keys, and questions to the class. */

import { connection, throwUnreachable } from "../api/connection.js";
import { withRetry } from "../api/poll.js";
import { getReview, getRun, picturesOf } from "../api/runs.js";
import { drawKeyHelp, fill, h, write } from "../lib/dom.js";
import { errorMessage } from "../lib/errors.js";
import { callsModel, count, joinFacts, LEAD, playerName } from "../lib/format.js";
import { setTitle } from "../lib/header.js";
import { bindKeys } from "../lib/keyboard.js";
import { isReturnVisit, persistState, savedState } from "../lib/page-state.js";
import { toggleFullScreen } from "../lib/player-controls.js";
import { withSheets } from "../lib/stylesheets.js";
import { Narration } from "../narrator/lines.js";
import { whoIs } from "../narrator/sentences.js";
import { drawVoice } from "../narrator/voice.js";
import { questionKey, questionTimes, sceneEnds } from "../present/breakpoints.js";
import { caption } from "../present/captions.js";
import { drawExplorers } from "../present/explorers.js";
import { drawScore } from "../present/score.js";
import { drawSpending } from "../present/spending.js";
import { drawLiveCalls } from "../run/live-calls.js";
import { loadTimeline } from "../run/load-timeline.js";
import { drawBoardPanel, drawMainBoard } from "../run/main-board.js";
import { bindPermalinks } from "../run/permalink.js";
import { Playback } from "../run/playback.js";
import { drawPlaybackControls } from "../run/playback-controls.js";
import { drawPromptsButton } from "../run/prompts.js";
import { explorersName } from "../run/roles.js";
import { latest } from "../run/timeline.js";

/** Characters. A longer caption is set smaller, so that it takes the same room. */
const LONG_CAPTION = 60;
const KEYS = [
  ["Space", "Play or pause"],
  ["Clicker", "One scene on, or back"],
  ["← →", "One event"],
  ["A", "Ask the class"],
  ["F", "Full screen"],
];

/** A playback that knows a jump from playing, so that only playing runs into a stop. */
class PresentPlayback extends Playback {
  /** Where the cursor was before it last moved by itself. */
  since = 0;
  /** Where the clicker's scene ends. @type {number | undefined} */
  until;
  /** The time of the question that was last closed, until the viewer goes back. @type {number | undefined} */
  passed;

  /** @override @param {number} time */
  seek(time, playing = this.playing) {
    if (time < this.cursor) this.passed = undefined;
    super.seek(time, playing);
    [this.since, this.until] = [this.cursor, undefined];
  }
}

/** A browser never retries a failed import, so the page reloads when the service is back. */
const loadQuestion = () =>
  withSheets("present/question.js", import("../present/question.js")).catch(() => {
    connection.addEventListener("back", () => location.reload());
    return throwUnreachable();
  });

/** @param {HTMLElement} main @param {string} id */
export async function show(main, id) {
  const run = await getRun(id);
  setTitle(`Presenting ${run.title}`);

  const { timeline, progress, onEvents } = await loadTimeline(id, true);
  const playback = new PresentPlayback(timeline, !run.outcome);
  onEvents(() => playback.requestRender());
  if (run.outcome) playback.seek(0, false);
  else playback.skipToEnd();
  bindPermalinks(playback);
  /** @type {{cursor: number, focus: string, playing: boolean, speed: number, asking: boolean, attempt?: Attempt} | false} */
  const left = isReturnVisit() && savedState("present");
  if (left) {
    [playback.focus, playback.speed] = [timeline.branch(left.focus).id, left.speed];
    if (run.outcome || !left.playing) playback.seek(left.cursor, left.playing);
  }

  // A class's guess cannot be graded in a live world.
  const asks = !timeline.start.scene.live;
  const board = drawMainBoard(timeline, picturesOf(id), (branch) => playback.toggleFocus(branch));
  if (progress) board.element.append(drawLiveCalls(playback, progress));
  const spending = callsModel(run) && drawSpending(playback, id);
  const explorerBoards = drawExplorers(playback, picturesOf(id));
  const score = drawScore(whoIs(timeline, LEAD).replace(/^The (.)/, (_, first) => first.toUpperCase()));
  const words = h("h2", "narration");
  const narration = new Narration(timeline);
  const captionNow = () => caption(narration, playback.cursor, playback.focus);
  const keyHelp = drawKeyHelp(
    "key-help",
    KEYS.filter(([key]) => asks || key !== "A"),
  );
  const restart = h("div", {}, score.reset);
  const [status, asking] = [h("small", { role: "status" }), h("input", { type: "checkbox" })];
  const askButton = h("button", { class: "primary", title: "Ask the class (A)" }, "Ask the class");
  askButton.onclick = () => ask();
  /** @type {(ReturnType<typeof import("../present/question.js").drawQuestion> & {time: number}) | undefined} */
  let question;
  /** The key moments, or null while they are looked for. @type {number[] | null | undefined} */
  let stops;

  const frame = () => /** @type {Frame} */ (latest(timeline.branch(playback.focus).frames, playback.cursor));
  /** @param {Attempt} [attempt] */
  const ask = async (attempt) => {
    if (!asks || !timeline.finish || frame().solved) return;
    playback.seek(playback.cursor, false);
    const loaded = await loadQuestion().catch(() => {});
    if (!loaded || question) return;
    const { cursor: time, focus: branch } = playback;
    const at = latest(timeline.branch(branch).timedEvents, time)?.event.seq ?? 1;
    const posed = { start: timeline.start, at, branch, scene: frame().scene, who: whoIs(timeline, branch) };
    const add = (/** @type {GradedGuess} */ answer) => score.add(questionKey(timeline.branch(branch), time), answer);
    question = { ...loaded.drawQuestion(posed, add, resume), time };
    replay.hidden = true;
    replay.after(question.element);
    question.begin(attempt);
    playback.requestRender();
  };
  /** @param {boolean} playing */
  const resume = (playing) => {
    if (!question) return;
    question.close();
    question.element.remove();
    playback.seek(question.time, playing);
    playback.passed = playback.focus === LEAD ? question.time : undefined;
    [question, replay.hidden] = [undefined, false];
    replay.focus({ preventScroll: true });
  };
  const findStops = async () => {
    stops = asking.checked ? null : undefined;
    write(status, asking.checked ? "Looking for them…" : "");
    if (!asking.checked) return;
    try {
      const review = await withRetry(
        () => getReview(id),
        () => asking.checked,
      );
      if (!asking.checked) return;
      stops = questionTimes(timeline, review);
      write(status, stops.length ? count(stops.length, "question") : "None in this run");
    } catch (error) {
      write(status, asking.checked ? errorMessage(error) : "");
      [stops, asking.checked] = [undefined, false];
    }
  };
  asking.onchange = findStops;
  /** The first key moment in a stretch of play that the class has not answered, or just passed over. @param {number} from @param {number} to */
  const stopBetween = (from, to) => {
    const key = (/** @type {number} */ time) => questionKey(timeline.lead, time);
    const { passed } = playback;
    const isNew = (/** @type {number} */ time) =>
      !score.has(key(time)) && (passed === undefined || key(passed) !== key(time));
    return stops?.find((time) => from < time && time <= to && isNew(time));
  };

  // It watches first, so that the move which the class is to guess is never drawn.
  playback.watch(() => {
    // It waits for the key moments, so as not to play past one.
    if (stops === null) playback.cursor = playback.since;
    const { since, cursor, until } = playback;
    const stop = stopBetween(since, Math.min(cursor, until ?? cursor));
    playback.since = cursor;
    if (question && (playback.playing || cursor !== question.time)) playback.seek(question.time, false);
    else if (stop !== undefined) {
      playback.focus = LEAD;
      playback.seek(stop, false);
      ask();
    } else if (until !== undefined && cursor >= until) playback.seek(until, false);
  });
  playback.watch(() => {
    const { cursor, focus, animating } = playback;
    board.show(cursor, animating, focus);
    explorerBoards.show(animating);
    const { text } = captionNow();
    write(words, text);
    words.classList.toggle("long", text.length > LONG_CAPTION);
    keyHelp.hidden = restart.hidden = cursor > 0;
    askButton.disabled = !timeline.finish || frame().solved || !!question;
    asking.disabled = !timeline.finish;
    if (run.outcome === null) {
      write(status, timeline.finish ? "" : "Questions open when the run has ended.");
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
  const toggle = () => playback.toggle();
  // A clicker also sends F5 to start a show, and B or a full stop to blank it.
  const clicker = { PageDown: forward, PageUp: back, F5: toggleFullScreen, b: toggle, ".": toggle };
  bindKeys({ ...clicker, a: () => ask(), f: toggleFullScreen });
  persistState("present", () => {
    const { cursor, focus, playing, speed } = playback;
    return { cursor, focus, playing, speed, asking: asking.checked, attempt: question?.attempt() };
  });

  const boardPanel = drawBoardPanel(board.element, drawPlaybackControls(playback));
  const side = h("section", { class: "side flex-column", "aria-label": "What is going on" });
  fill(side, spending, words, keyHelp, asks && restart, explorerBoards.element);
  const replay = h("div", { class: "scene", tabindex: -1 }, boardPanel, side);
  const player = h("p", "muted");
  timeline.watchPlayer(() =>
    write(player, joinFacts(playerName(timeline.player), explorersName(timeline.start, false))),
  );
  const header = h(
    "header",
    "wrap-row",
    h("div", "run-title", h("h1", {}, run.title), player),
    drawPromptsButton(timeline.start),
    ...drawVoice(playback, () => captionNow().spoken, true),
    ...(asks
      ? [score.element, h("p", "auto", h("label", "flex-row", asking, "Ask at key moments"), status), askButton]
      : []),
    document.fullscreenEnabled && h("button", { title: "Full screen (F)", onclick: toggleFullScreen }, "Full screen"),
    h("a", { class: "button", href: `/runs/${id}` }, "Leave"),
  );
  fill(main, h("div", "present", header, replay));
  if (!left) return;
  asking.checked = left.asking;
  if (left.asking) findStops();
  if (left.attempt) await ask(left.attempt);
}
