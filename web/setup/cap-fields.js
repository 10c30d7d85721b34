/** The caps of a run, as fields. */

import { h } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { numberInput } from "./number-input.js";

const REPLY = { min: 256, max: 1e6, step: /** @type {const} */ (1) };
/** A field's `unit` is how many of the cap's own units it counts in. @type {({name: keyof Caps, label: string, called: string, unit?: number} & import("./number-input.js").Range)[]} */
const CAPS = [
  { name: "max_cost", label: "Dollars", called: "The dollar cap", min: 0.0001, max: 10_000, step: "any" },
  { name: "max_tokens", label: "Tokens", called: "The token cap", min: 1, max: 1e9, step: 1 },
  { name: "max_turns", label: "Lead’s turns", called: "The cap on turns", min: 1, max: 10_000, step: 1 },
  { name: "max_seconds", label: "Minutes", called: "The cap in minutes", min: 0.01, max: 1440, step: "any", unit: 60 },
  { name: "max_reply_tokens", label: "Lead’s reply", called: "The lead’s reply limit", ...REPLY },
  { name: "max_explorer_reply_tokens", label: "Explorer’s reply", called: "An explorer’s reply limit", ...REPLY },
];

/** @param {string} legend @param {Caps} defaults */
export function drawCapFields(legend, defaults) {
  const caps = CAPS.map(({ name, label, called, unit = 1, ...range }) => {
    const value = Number((defaults[name] / unit).toPrecision(unit > 1 ? 4 : 15));
    const input = numberInput(called, { required: true, value, ...range });
    // What is shown may be rounded, so a cap that was left alone keeps its exact value.
    const read = () => (input.valueAsNumber === value ? defaults[name] : input.valueAsNumber * unit);
    return { name, element: field(label, input), read };
  });
  const fields = h("div", "caps", ...caps.map(({ element }) => element));
  const hint = h(
    "p",
    "hint",
    "Reply limits are in tokens, thinking included. A cut-off raises them, and the run goes on.",
  );
  return {
    element: h("fieldset", {}, h("legend", {}, legend), fields, hint),
    read: () => /** @type {Caps} */ (Object.fromEntries(caps.map(({ name, read }) => [name, read()]))),
  };
}

/** @param {number} value in dollars */
export const sweepCapInput = (value) =>
  numberInput("The cap for the whole sweep", { required: true, min: 0.0001, max: 1e6, step: "any", value });
