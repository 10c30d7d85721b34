/** The form on which a person answers the mystery, and cites clues from the notebook. */

import { h } from "../../lib/dom.js";
import { choices, openForm } from "../../lib/form.js";

/**
 * @param {EscapeScene} scene
 * @param {Theory} theory
 * @param {{answers: Record<string, string>, cited: Set<string>}} draft it outlasts the form, so a theory can be mended
 * @param {(move: string) => unknown} play
 */
export function openTheory({ clues }, { questions, most_cited }, { answers, cited }, play) {
  const asked = Object.entries(questions).map(([key, { ask, options }]) => {
    const titles = Object.entries(options).map(([value, title]) => ({ value, title }));
    const field = choices(ask, key, titles);
    field.value = answers[key] ?? "";
    field.element.onchange = () => {
      answers[key] = field.value;
    };
    return field.element;
  });
  const notes = Object.entries(clues).map(([id, { name, text }]) => {
    const box = h("input", { type: "checkbox", value: id, checked: cited.has(id) });
    box.onchange = () => (box.checked ? cited.add(id) : cited.delete(id));
    return h("label", {}, box, h("span", {}, h("b", {}, name), text));
  });
  const evidence = h(
    "fieldset",
    "citing",
    h("legend", {}, `Cite up to ${most_cited} clues, with one or more that backs each answer`),
    ...(notes.length ? notes : [h("p", "hint", "Your notebook is empty.")]),
  );
  const content = h("div", "theory-columns", h("div", "stack", ...asked), evidence);
  const dialog = openForm(
    "Your theory",
    "theory",
    [content],
    h("button", "primary large", "Submit the theory"),
    async () => {
      const open = Object.keys(questions).find((key) => !answers[key]);
      if (open) throw new Error(`Choose an answer: ${questions[open].ask}`);
      const citing = Object.keys(clues).filter((id) => cited.has(id));
      if (!citing.length || citing.length > most_cited)
        throw new Error(`Cite from 1 to ${most_cited} clues. You have chosen ${citing.length}.`);
      dialog.close();
      const given = Object.keys(questions).map((key) => `${key}=${answers[key]}`);
      play(`theory ${given.join(" ")} citing ${citing.join(" ")}`);
    },
  );
  return dialog;
}
