/** The switch for lessons. Only a model reads them, and only some families give any. */

import { h } from "../lib/dom.js";

/** @param {FamilyCard[]} families */
export function drawLessonsField(families, first = true) {
  const box = h("input", { type: "checkbox", role: "switch", checked: first });
  const words = h("span", {}, h("b", {}, "Lessons"), h("small", {}, "Remind it of its refused and repeated actions"));
  const element = h("label", { class: "lessons-switch flex-row", hidden: true }, box, words);
  return {
    element,
    /** @param {string} family @param {boolean} byModel */
    show(family, byModel) {
      element.hidden = !byModel || !families.some(({ name, lessons }) => name === family && lessons);
    },
    read: () => (element.hidden ? {} : { lessons: box.checked }),
  };
}
