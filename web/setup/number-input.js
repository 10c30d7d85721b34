/** A number field that knows the service's bounds, and says in its form's problem line what it would take. */

import { h, write } from "../lib/dom.js";

/** @typedef {{min: number, max: number, step: 1 | "any", value?: number, required?: boolean}} Range */

const exactly = (/** @type {number} */ value) => value.toLocaleString("en-US", { maximumFractionDigits: 6 });

/** @param {ValidityState} state @param {Range} range */
function faultOf(state, { min, max, step }) {
  if (state.rangeOverflow) return `is too high: it must be at most ${exactly(max)}`;
  if (state.rangeUnderflow) return `is too low: it must be at least ${exactly(min)}`;
  const wrong = state.valueMissing || state.badInput || state.stepMismatch;
  return wrong && `must be a ${step === 1 ? "whole " : ""}number from ${exactly(min)} to ${exactly(max)}`;
}

/** Undefined while the field is empty. @param {HTMLInputElement} input */
export const optionalNumber = (input) => (input.value === "" ? undefined : input.valueAsNumber);

/** @param {string} name as it starts a sentence @param {Range} range */
export function numberInput(name, range) {
  const input = h("input", { type: "number", ...range });
  const line = () => input.form?.querySelector("footer [role=alert]");
  const check = () => {
    const fault = faultOf(input.validity, range);
    input.setCustomValidity(fault ? `${name} ${fault}.` : "");
  };
  input.addEventListener("input", () => {
    const shown = line();
    if (shown?.textContent === input.validationMessage) write(shown, "");
    check();
  });
  input.addEventListener("invalid", () => {
    check();
    const shown = line();
    if (shown) write(shown, input.validationMessage);
  });
  return input;
}
