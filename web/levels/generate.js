/** Makes a family's fresh levels, by chance or from a seed. */

import { drawProblem, runAction } from "../lib/actions.js";
import { h, write } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { icon } from "../lib/icons.js";
import { freshId, typedId } from "./ids.js";

/** @param {FamilyCard} family @param {(id: string) => Promise<void>} open */
export function drawGenerateForm({ name, presets }, open) {
  const preset = h("select", {}, ...presets.map((one) => h("option", {}, one.name)));
  const blurb = h("p");
  const typed = h("input", { required: true, maxlength: 200, spellcheck: "false", autocapitalize: "off" });
  const problem = drawProblem();
  const roll = h("button", { type: "button", class: "primary" }, icon("dice"), "New level");
  const submit = h("button", {}, "Open");
  /** @param {HTMLElement} button @param {string} id */
  const make = (button, id) => roll.ariaBusy || submit.ariaBusy || runAction(button, problem, () => open(id));
  const describe = () => {
    write(blurb, presets[preset.selectedIndex].blurb);
    typed.placeholder = `42 or ${name}/${preset.value}@42`;
  };
  preset.onchange = describe;
  describe();
  roll.onclick = () => make(roll, freshId(name, preset.value));
  const form = h(
    "form",
    { class: "generate-form wrap-row panel", "aria-label": "Fresh levels" },
    h("div", "about", h("h3", {}, "A level that no model has seen"), blurb),
    h("div", "pair", field("Preset", preset), roll),
    h("div", "pair", field("Seed or level id", typed), submit),
    problem,
  );
  form.onsubmit = () => make(submit, typedId(typed.value.trim(), name, preset.value));
  return form;
}
