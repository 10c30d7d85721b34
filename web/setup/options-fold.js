/** A fold for options that most runs leave alone. Its summary says what they are set to, so none acts unseen. */

import { h, write } from "../lib/dom.js";

/** @param {string} title @param {Child[]} content */
export function drawOptionsFold(title, ...content) {
  const [state, fields] = [h("span"), h("fieldset", "stack", ...content)];
  const element = h("details", "fold options-fold", h("summary", {}, `${title}: `, state), fields);
  return {
    element,
    /** @param {string[]} changes @param {string} usual what it says when there are none */
    describe(changes, usual) {
      write(state, changes.join(", ") || usual);
      state.className = changes.length ? "changed" : "muted";
    },
    /** Fields that do not apply are not validated. @param {boolean} applies */
    show(applies) {
      element.hidden = fields.disabled = !applies;
    },
  };
}
