/** The class against the player. Only the first answer to each question counts, and only a grade that was proved. */

import { fill, h } from "../lib/dom.js";
import { savedState, saveState } from "../lib/page-state.js";

/** @param {string} name @param {(MoveGrade | null)[]} grades */
function drawPoints(name, grades) {
  const graded = grades.filter((one) => one && one.grade !== "unknown" && !one.on_dead_board);
  const good = graded.filter((one) => one?.grade === "best" || one?.grade === "exploring");
  return h("span", {}, `${name} `, h("b", {}, `${good.length}/${graded.length}`));
}

/** @param {string} rival */
export function drawScore(rival) {
  /** By question. @type {Map<string, Pick<GradedGuess, "guess" | "played">>} */
  const answers = new Map(savedState("score"));
  const element = h("p", { class: "score", title: "Best or exploring moves, of those graded" });
  const reset = h("button", {}, "Reset score");
  const update = () => {
    const all = [...answers.values()];
    const [guesses, played] = [all.map((one) => one.guess), all.map((one) => one.played)];
    fill(element, drawPoints("Class", guesses), drawPoints(rival, played));
    element.hidden = reset.hidden = !all.length;
    saveState("score", [...answers]);
  };
  reset.onclick = () => {
    answers.clear();
    update();
  };
  update();
  return {
    element,
    reset,
    /** @param {string} question */
    has: (question) => answers.has(question),
    /** @param {string} question @param {GradedGuess} answer @returns {boolean} whether it was the first */
    add(question, { guess, played }) {
      if (answers.has(question)) return false;
      answers.set(question, { guess, played });
      update();
      return true;
    },
  };
}
