/** What a branch says that it is after and believes, and the lessons that it was last reminded of. */

import { explainRefusal, nameMove } from "../boards/board.js";
import { fill, h, onChange } from "../lib/dom.js";
import { branchName, percent } from "../lib/format.js";
import { badge } from "../lib/icons.js";
import { begun } from "./timeline.js";

/** @param {RunEvent} event */
const isTelling = (event) =>
  event.type === "checkpoint"
    ? !!(event.goal || event.hypothesis) || event.confidence != null
    : event.type === "observed" && !!event.lessons;

/** A goal stands until the next. A confidence belongs to the hypothesis before it. @param {Beat[]} beats */
function recall(beats) {
  /** @type {{goal?: string, hypothesis?: string, confidence?: number, lessons?: string[]}} */
  const mind = {};
  for (const { event } of beats) {
    if (event.type === "observed") mind.lessons = event.lessons;
    if (event.type !== "checkpoint") continue;
    if (event.hypothesis && event.hypothesis !== mind.hypothesis) mind.confidence = undefined;
    mind.goal = event.goal || mind.goal;
    mind.hypothesis = event.hypothesis || mind.hypothesis;
    mind.confidence = event.confidence ?? mind.confidence;
  }
  return mind;
}

/** A lesson quotes its move as the agent would write it. @param {Scene} scene @param {string} lesson */
function tellLesson(scene, lesson) {
  const [, , move, what, reason] =
    /^(['"])(.*?)\1 was (refused(?: \d+ times)?|done .*)(?:: (.*))?$/s.exec(lesson) ?? [];
  if (!what) return lesson;
  return `${nameMove(scene, move)}: ${what}.${reason ? ` ${explainRefusal(scene, move, reason)}` : ""}`;
}

/** @param {number} confidence */
function drawConfidence(confidence) {
  const bar = h("i", "spent");
  bar.style.width = `${100 * confidence}%`;
  return h(
    "span",
    "confidence",
    h("span", "gauge", bar),
    h("b", {}, percent(confidence)),
    h("small", {}, "as it says"),
  );
}

/** Hidden in a run that has none of these. @param {import("./timeline.js").Timeline} timeline */
export function drawMind(timeline) {
  const element = h("section", { class: "mind panel", "aria-label": "Goal and lessons", tabindex: 0, hidden: true });
  let read = 0;
  const draw = onChange((/** @type {string} */ key) => {
    const [focus, passed] = key.split(" ");
    const beats = timeline.branch(focus).beats.slice(0, Number(passed));
    const { goal, hypothesis, confidence, lessons } = recall(beats);
    const now = beats.at(-1)?.event ?? timeline.start;
    /** @type {[string, Child][]} */
    const facts = [
      ["Goal", goal && timeline.withNames(now, goal)],
      ["Hypothesis", hypothesis && timeline.withNames(now, hypothesis)],
      ["Confidence", confidence !== undefined && drawConfidence(confidence)],
      [
        "Lessons",
        lessons &&
          h("ul", {}, ...lessons.toReversed().map((lesson) => h("li", {}, tellLesson(timeline.sceneAt(now), lesson)))),
      ],
    ];
    const rows = facts.flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : []));
    fill(
      element,
      h("h2", {}, badge(focus), `What ${branchName(focus).replace("Lead", "the lead")} has in mind`),
      rows.length ? h("dl", {}, ...rows) : h("p", "hint", "No goal, hypothesis or lesson at this point."),
    );
  });
  /** @param {number} cursor @param {string} focus */
  const show = (cursor, focus) => {
    for (; element.hidden && read < timeline.beats.length; read++)
      element.hidden = !isTelling(timeline.beats[read].event);
    if (!element.hidden) draw(`${focus} ${begun(timeline.branch(focus).beats, cursor)}`);
  };
  return { element, show };
}
