/** The most that a race can cost. */

import { count, dollars } from "../words.js";

/** @param {{priced: boolean, limits: Limits}[]} models the entrants that are not the planner */
export function totalCap(models) {
  if (!models.length) return "No models, nothing to pay.";
  /** @param {typeof models} some @param {keyof Limits} cap */
  const sum = (some, cap) => some.reduce((total, { limits }) => total + (limits[cap] || 0), 0);
  const [priced, unpriced] = [models.filter((model) => model.priced), models.filter((model) => !model.priced)];
  const parts = [
    priced.length && `${dollars(sum(priced, "max_cost"))} for ${count(priced.length, "model")}`,
    unpriced.length &&
      `${count(sum(unpriced, "max_tokens"), "token")} for ${count(unpriced.length, "model")} of unknown price`,
  ];
  return `Total cap: ${parts.filter(Boolean).join(", and ")}.`;
}
