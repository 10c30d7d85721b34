/** The field for a whole sweep's cap. */

import { numberInput } from "../setup/number-input.js";

/** @param {number} value in dollars */
export const sweepCapInput = (value) =>
  numberInput("The cap for the whole sweep", { required: true, min: 0.0001, max: 1e6, step: "any", value });
