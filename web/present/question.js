/** One question to the class. Every step goes to the service, which alone knows the rules and the grades. */

import { sendJson } from "../api/client.js";
import { withRetry } from "../api/poll.js";
import { picturesOf } from "../api/runs.js";
import { drawBoard, explainRefusal, hasMoveNames, rendererOf } from "../boards/board.js";
import { drawProblem } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { showError } from "../lib/errors.js";
import { count, joinMoves, LEAD } from "../lib/format.js";
import { colourClass } from "../lib/icons.js";
import { bindKeys } from "../lib/keyboard.js";
import { onUnmount } from "../lib/lifecycle.js";
import { attachControls } from "../play/controls.js";
import { Playback } from "../run/playback.js";
import { poseAt, Timeline } from "../run/timeline.js";
import { drawGrades } from "./grades.js";

/**
 * @param {object} question
 * @param {RunStarted} question.start
 * @param {number} question.at
 * @param {string} question.branch
 * @param {Scene} question.scene
 * @param {string} question.who played this board
 * @param {(answer: GradedGuess) => boolean} score says whether the answer counts
 * @param {(playing: boolean) => void} resume
 */
export function drawQuestion({ start, at, branch, scene, who }, score, resume) {
  const pictureUrl = picturesOf(start.run);
  const open = new AbortController();
  /** @param {string} moves @returns {Promise<GradedGuess>} */
  const send = (moves) =>
    withRetry(
      () => sendJson(`/runs/${start.run}/guess`, { at, branch, moves }),
      () => !open.signal.aborted,
    );
  const holder = h("div", `board-frame ${colourClass(branch)}`);
  const { quiz } = rendererOf(scene);
  const [title, body] = [h("h2", {}, quiz?.title ?? "What would you play next?"), h("div", "answer flex-column")];
  const [note, problem] = [h("p", { class: "note muted", role: "status" }), drawProblem()];
  const again = h("button", { hidden: true, onclick: () => begin() }, "Try another");
  const [continuePlaying, leave] = [true, false].map((playing) => () => resume(playing));
  const continueButton = h("button", { class: "primary", title: "Continue (space)" }, "Continue");
  continueButton.onclick = continuePlaying;
  const panel = h(
    "section",
    { class: "side flex-column", "aria-label": "Question" },
    title,
    note,
    problem,
    body,
    h("div", "actions", continueButton, again),
  );
  let release = () => {};

  /** @type {Attempt} */
  let current = { moves: [] };
  // The replay's keys are disabled. The board's own are bound later, and so come first.
  const disabled = ["ArrowLeft", "ArrowRight", "Home", "End", "a", "b", "."].map((key) => [key, () => {}]);
  bindKeys({ ...Object.fromEntries(disabled), PageDown: continuePlaying, PageUp: leave, Escape: leave }, open.signal);
  // An empty guess is refused, but it starts the service's grader.
  const ready = send("").then(
    () => {},
    (error) => showError(problem, error),
  );

  /** @param {Attempt} [earlier] one to take up again */
  function begin(earlier) {
    release();
    const mine = { ...earlier, moves: earlier?.moves ?? [] };
    current = mine;
    /** The class's moves are a little run of their own, so they glide as the agent's do. */
    const trial = new Timeline({ ...start, scene });
    const playback = new Playback(trial, false);
    const board = drawBoard(scene, pictureUrl, "The class’s board");
    /** @type {string[]} */
    const walked = [];
    let [over, turn] = [false, ready];
    playback.watch(() => board.show(poseAt(trial.lead, playback.cursor, playback.animating)));

    /** @param {GradedGuess & {guess: MoveGrade}} answer */
    const conclude = (answer) => {
      release();
      const unplayed = answer.unplayed
        ? `One move is graded, so ${count(answer.unplayed, "more step")} went unplayed. `
        : "";
      mine.counted ??= score(answer);
      write(note, `${unplayed}${mine.counted ? "" : "Only the first answer counts for the score."}`);
      const grades = drawGrades(answer, { scene, pictureUrl, who }, (moves, tone) => {
        playback.seek(moves ? 0 : trial.lead.frames[1].time, !moves);
        board.suggest(scene, moves ?? [], tone);
      });
      fill(body, grades);
      grades.tabIndex = -1;
      grades.focus({ preventScroll: true });
      write(again, "Try another");
    };
    /** @param {string[]} moves @param {boolean} [carried] */
    const attempt = async (moves, carried) => {
      if (over) return;
      const answer = await send(joinMoves([...walked, ...moves]));
      if (over) return;
      const end = trial.duration;
      for (const step of answer.steps.slice(walked.length)) {
        const seq = walked.push(step.move) + 1;
        trial.add({
          ...step,
          drag: null,
          patch: { ...step.patch },
          type: "moved",
          seq,
          at: start.at,
          branch: LEAD,
          by: "person",
          adopted: null,
          revision: seq - 1,
        });
      }
      mine.moves = walked;
      playback.seek(carried ? trial.duration : end, true);
      const why =
        answer.refused && hasMoveNames(scene) ? explainRefusal(scene, moves[0], answer.refused) : answer.refused;
      write(problem, why ? `Not allowed: ${why}` : "");
      write(again, "Start over");
      again.hidden = !walked.length;
      if (!answer.refused) typed.value = "";
      if (answer.guess) conclude({ ...answer, guess: answer.guess });
    };
    /** Keys come faster than answers, so moves wait their turn. @type {Player["play"]} */
    const play = (moves, carried) => {
      turn = turn.then(async () => {
        holder.ariaBusy = "true";
        await attempt(moves, carried).catch((error) => showError(problem, error));
        holder.ariaBusy = null;
      });
      return turn;
    };
    const controls = attachControls(board, { scene: () => trial.lead.frames.at(-1)?.scene ?? scene, play });
    // A board would take Space for Enter.
    bindKeys({ " ": continuePlaying }, open.signal);
    release = () => {
      if (!over) controls.release();
      over = true;
    };
    const typed = h("input", {
      "aria-label": "Type a move",
      placeholder: "Or type it",
      maxlength: 500,
      required: true,
      autocomplete: "off",
      autocapitalize: "off",
    });
    const onsubmit = () => play([typed.value]);
    fill(body, controls.element, h("form", { onsubmit }, typed, h("button", {}, "Play it")));
    fill(holder, board.framed());
    write(note, quiz?.instructions ?? "Make one move on the board.");
    write(problem, "");
    again.hidden = true;
    board.element.focus({ preventScroll: true });
    if (mine.moves.length) play(mine.moves, true);
  }

  const close = () => {
    release();
    open.abort();
  };
  onUnmount(close);
  return { element: h("div", "question scene", holder, panel), begin, close, attempt: () => current };
}
