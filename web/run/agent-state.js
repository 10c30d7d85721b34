/** A branch's stated goal, hypothesis and confidence, and the lessons that it was last reminded of. */

import { explainRefusal, nameMove } from "../boards/board.js";
import { definitionList, fill, h, onChange, styled } from "../lib/dom.js";
import { branchName, percent } from "../lib/format.js";
import { badge } from "../lib/icons.js";
import { countStarted } from "./timeline.js";

/** A goal lasts until the next. A confidence belongs to the hypothesis before it. @param {TimedEvent[]} timedEvents */
function stateAfter(timedEvents) {
  /** @type {{goal?: string, hypothesis?: string, confidence?: number, lessons?: string[]}} */
  const state = {};
  for (const { event } of timedEvents) {
    if (event.type === "observed") state.lessons = event.lessons;
    if (event.type !== "checkpoint") continue;
    if (event.hypothesis && event.hypothesis !== state.hypothesis) state.confidence = undefined;
    state.goal = event.goal || state.goal;
    state.hypothesis = event.hypothesis || state.hypothesis;
    state.confidence = event.confidence ?? state.confidence;
  }
  return state;
}

/** A lesson quotes its move as the agent would write it. @param {Scene} scene @param {string} lesson */
function lessonText(scene, lesson) {
  const [, , move, what, reason] =
    /^(['"])(.*?)\1 was (refused(?: \d+ times)?|done .*)(?:: (.*))?$/s.exec(lesson) ?? [];
  if (!what) return lesson;
  return `${nameMove(scene, move)}: ${what}.${reason ? ` ${explainRefusal(scene, move, reason)}` : ""}`;
}

/** @param {number} confidence */
function drawConfidence(confidence) {
  const gauge = h("span", "gauge", styled(h("i", "spent"), { width: `${100 * confidence}%` }));
  return h("span", "confidence flex-row", gauge, h("b", {}, percent(confidence)), h("small", {}, "as it says"));
}

/** @param {Timeline} timeline */
export function drawAgentState(timeline) {
  const element = h("section", { class: "agent-state panel", "aria-label": "Goal and lessons", tabindex: 0 });
  const draw = onChange((/** @type {string} */ key) => {
    const [focus, passed] = key.split(" ");
    const timedEvents = timeline.branch(focus).timedEvents.slice(0, Number(passed));
    const { goal, hypothesis, confidence, lessons } = stateAfter(timedEvents);
    const now = timedEvents.at(-1)?.event ?? timeline.start;
    /** @type {[string, Child][]} */
    const facts = [
      ["Goal", goal && timeline.withNames(now, goal)],
      ["Hypothesis", hypothesis && timeline.withNames(now, hypothesis)],
      ["Confidence", confidence !== undefined && drawConfidence(confidence)],
      [
        "Lessons",
        lessons &&
          h("ul", {}, ...lessons.toReversed().map((lesson) => h("li", {}, lessonText(timeline.sceneAt(now), lesson)))),
      ],
    ];
    const rows = facts.filter(([, value]) => value);
    fill(
      element,
      h("h2", "flex-row", badge(focus), `What ${branchName(focus).replace("Lead", "the lead")} has in mind`),
      rows.length ? definitionList("", rows) : h("p", "hint", "No goal, hypothesis or lesson at this point."),
    );
  });
  /** @param {number} cursor @param {string} focus */
  const show = (cursor, focus) => draw(`${focus} ${countStarted(timeline.branch(focus).timedEvents, cursor)}`);
  return { element, show };
}
