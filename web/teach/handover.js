/** The other half of the lesson: the class predicts the planner's moves, and then plays. */

import { getRun, startRun } from "../api.js";
import { h, write } from "../dom.js";
import { sentence } from "../words.js";

/** Small enough to think through aloud, and its obvious first push loses. */
const QUIZ_LEVEL = "sokoban/after-you";
const POLL_MS = 200;

/** A run that is still in play would be presented live, and give its moves away. */
async function finishedRun() {
  // Alone, the planner needs no sandbox and makes no detours.
  const id = await startRun({ level: QUIZ_LEVEL, agent: "planner", mode: "solo" });
  while (!(await getRun(id)).outcome) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  return id;
}

/** @param {string} level the one on show */
export function drawHandover(level) {
  const problem = h("p", { class: "toast", role: "alert" });
  const ask = h(
    "button",
    { title: "Replay a planner's run in large type, and have the class guess its moves" },
    "Ask the class",
  );
  ask.onclick = async () => {
    ask.disabled = true;
    write(problem, "");
    try {
      location.assign(`/runs/${await finishedRun()}/present`);
    } catch (error) {
      write(problem, sentence(error));
    }
    ask.disabled = false;
  };
  const play = h("a", { class: "button", href: `/play?${new URLSearchParams({ level })}` }, "Play it yourself");
  return h("div", "handover", play, ask, problem);
}
