/** Fields, radio groups and modal forms. */

import { drawProblem, runAction } from "./actions.js";
import { openModal } from "./dialog.js";
import { h } from "./dom.js";

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", "field", h("span", {}, label), control);

/**
 * A row of radio buttons, with the first chosen.
 * @param {string} legend
 * @param {string} name
 * @param {{value: string, title: string, detail?: string}[]} options
 */
export function choices(legend, name, options) {
  const inputs = options.map(({ value }, index) => h("input", { type: "radio", name, value, checked: index === 0 }));
  const labels = options.map(({ title, detail }, index) =>
    h("label", {}, inputs[index], h("b", {}, title), !!detail && h("small", {}, detail)),
  );
  return {
    element: h("fieldset", "choices", h("legend", {}, legend), h("div", {}, ...labels)),
    get value() {
      return inputs.find((input) => input.checked)?.value ?? "";
    },
    set value(value) {
      for (const input of inputs) input.checked = input.value === value;
    },
  };
}

/**
 * Opens a modal form. What `submit` throws is shown above its button.
 * @param {string} title @param {string} name the class @param {Child[]} content
 * @param {HTMLButtonElement} button @param {() => Promise<void>} submit
 */
export function openForm(title, name, content, button, submit) {
  const problem = drawProblem();

  const form = h("form", {}, ...content, h("footer", "wrap-row", problem, button));

  form.onsubmit = () => runAction(button, problem, submit);
  // The browser cannot point at a wrong value inside a closed fold.
  form.addEventListener(
    "invalid",
    ({ target }) => /** @type {Element} */ (target).closest("details")?.setAttribute("open", ""),
    true,
  );

  // A press that had to wait for a request may have been repeated meanwhile.
  for (const open of document.querySelectorAll("dialog")) if (open.ariaLabel === title) open.close();
  return openModal({ class: name, "aria-label": title }, h("h2", {}, title), form);
}
