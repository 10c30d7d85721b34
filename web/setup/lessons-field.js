/** The switch for lessons. Only a model reads them, and only a world that hides things gives any. */

import { hidesThings } from "../boards/board.js";
import { h } from "../dom.js";

export function drawLessonsField(first = true) {
  const box = h("input", { type: "checkbox", role: "switch", checked: first });
  const words = h("span", {}, h("b", {}, "Lessons"), h("small", {}, "Remind it of its refused and repeated actions"));
  const element = h("label", { class: "lessons-switch", hidden: true }, box, words);
  return {
    element,
    /** @param {string} family @param {boolean} byModel */
    show(family, byModel) {
      element.hidden = !byModel || !hidesThings(family);
    },
    read: () => (element.hidden ? {} : { lessons: box.checked }),
  };
}
