/** The four caps of a run. */

import { h } from "../dom.js";
import { field } from "./form.js";

/** @type {[keyof Limits, string][]} */
const CAPS = [
  ["max_cost", "Dollars"],
  ["max_tokens", "Tokens"],
  ["max_turns", "Lead’s turns"],
  ["max_seconds", "Seconds"],
];

/** @param {string} legend @param {Limits} defaults */
export function drawCapFields(legend, defaults) {
  const caps = CAPS.map(([name, label]) => {
    const range = name === "max_cost" ? { min: 0.0001, step: "any" } : { min: 1, step: 1 };
    return { name, label, input: h("input", { type: "number", required: true, value: defaults[name], ...range }) };
  });
  const fields = h("div", "fields", ...caps.map(({ label, input }) => field(label, input)));
  return {
    element: h("fieldset", {}, h("legend", {}, legend), fields),
    read: () => /** @type {Limits} */ (Object.fromEntries(caps.map(({ name, input }) => [name, input.valueAsNumber]))),
  };
}
