/** The other half of the lesson: the class predicts the planner's moves, and then plays. */

import { getRun, startRun } from "../api/client.js";
import { poll } from "../api/poll.js";
import { startOnce, taskButton } from "../lib/actions.js";
import { h } from "../lib/dom.js";

/** Small enough to think through aloud, and its obvious first push loses. */
const QUIZ_LEVEL = "sokoban/after-you";
const POLL_MS = 200;

/** A run that is still in play would be presented live, and give its moves away. */
async function finishedReplay() {
  // Alone, the planner needs no sandbox and makes no detours.
  const id = await startRun({ level: QUIZ_LEVEL, agent: "planner", mode: "solo" });
  return poll(async () => (await getRun(id)).outcome && `/runs/${id}/present`, POLL_MS);
}

/** @param {string} level the one on show */
export function drawLessonLinks(level) {
  const problem = h("p", { class: "toast", role: "alert" });
  const ask = taskButton("", problem, () => startOnce(finishedReplay), "Ask the class");
  ask.title = "Replay a planner's run in large type, and have the class guess its moves";
  const play = h("a", { class: "button", href: `/play?${new URLSearchParams({ level })}` }, "Play it yourself");
  return h("div", "lesson-links", play, ask, problem);
}
