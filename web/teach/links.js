/** The other half of the lesson: the class predicts the planner's moves, and then plays. */

import { poll } from "../api/poll.js";
import { getRun } from "../api/runs.js";
import { startRun } from "../api/start-run.js";
import { playUrl } from "../levels/ids.js";
import { startOnce, taskButton } from "../lib/actions.js";
import { h } from "../lib/dom.js";

const POLL_MS = 200;

/** A run that is still in play would be presented live, and give its moves away. @param {string} level */
async function finishedReplay(level) {
  // Alone, the planner needs no sandbox and makes no detours.
  const id = await startRun({ level, agent: "planner", mode: "solo" });
  return poll(async () => (await getRun(id)).outcome && `/runs/${id}/present`, POLL_MS);
}

/** @param {string} level the one on show @param {string} quiz the one to ask about */
export function drawLessonLinks(level, quiz) {
  const problem = h("p", { class: "toast", role: "alert" });
  const ask = taskButton("", problem, () => startOnce(() => finishedReplay(quiz)), "Ask the class");
  ask.title = "Replay a planner's run in large type, and have the class guess its moves";
  const play = h("a", { class: "button", href: playUrl(level) }, "Play it yourself");
  return h("div", "lesson-links flex-row", play, ask, problem);
}
