/** The most that a run can spend, in words. */

import { dollars, priceName } from "../lib/format.js";

/** @param {Parameters<typeof priceName>[0] | null | undefined} price none when it is not known yet @param {Caps} caps */
export function spendingBound(price, { max_cost }) {
  if (price?.source === "free") return "A local server with no key is free.";
  const cap = `Spends at most ${dollars(max_cost || 0)}`;
  if (!price) return `${cap}. If the model has no listed price, a cautious one is assumed.`;
  if (price.source === "assumed") return `${cap}. With no listed price, it is assumed to cost ${priceName(price)}.`;
  return `${cap}, at ${price.source === "user" ? "a user’s price of " : ""}${priceName(price)}.`;
}
