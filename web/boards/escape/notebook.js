/** The objectives, the clues found so far, and what a theory must answer. */

import { definitionList, fill, h, onChange } from "../../lib/dom.js";
import { joinFacts } from "../../lib/format.js";

/** @param {string} title @param {Child[]} content */
const part = (title, ...content) => h("section", {}, h("h2", "muted", title), ...content);

/** @param {{text: string, done: boolean}} objective */
const drawObjective = ({ text, done }) =>
  h("li", done ? "met" : {}, h("i", { role: "img", "aria-label": done ? "Done" : "To do" }, done ? "✓" : ""), text);

/** @param {Theory} theory */
function drawQuestions({ questions, accepted }) {
  const pairs = Object.values(questions).map(({ ask, options }) => [ask, joinFacts(...Object.values(options))]);
  return [accepted && h("p", "good", "✓ The theory was accepted."), definitionList("", pairs)];
}

/** @returns {Notes<EscapeScene>} */
export function drawNotebook() {
  const element = h("div", "notebook");
  /** @type {string[]} */
  let order = [];
  const show = onChange((/** @type {EscapeScene} */ { objectives, clues, theory, last, story }) => {
    // The newest comes first, in whatever order a scene lists them.
    const ids = Object.keys(clues);
    order = [...ids.filter((id) => !order.includes(id)).reverse(), ...order.filter((id) => ids.includes(id))];
    const notes = order.map((id) =>
      h("li", last?.found.includes(id) ? "fresh" : {}, h("b", {}, clues[id].name), clues[id].text),
    );
    const items = Object.values(objectives).map(drawObjective);
    fill(
      element,
      items.length > 0 && part("Objectives", h("ul", "objectives", ...items)),
      part(
        `Evidence${ids.length ? ` · ${ids.length}` : ""}`,
        ids.length ? h("ul", "clues", ...notes) : h("p", "hint", "No clues yet."),
      ),
      theory && part("The mystery", ...drawQuestions(theory)),
      part("The story", h("p", "hint", story.intro)),
    );
  });
  return { element, show };
}
