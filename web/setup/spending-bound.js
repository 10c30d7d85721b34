/** The most that a run can spend, in words. */

import { dollars, priceName, rolePrices } from "../lib/format.js";

/** @typedef {import("../lib/format.js").Rates} Rates */

/**
 * @param {Rates | null | undefined} price none when it is not known yet
 * @param {Caps} caps
 * @param {Rates | null} [explorerPrice] for explorers with a model of their own, and null when it is not known yet
 */
export function spendingBound(price, { max_cost }, explorerPrice) {
  const prices = explorerPrice === undefined ? [price] : [price, explorerPrice];
  if (prices.every((one) => one?.source === "free")) return "A local server with no key is free.";
  const cap = `A run spends at most ${dollars(max_cost || 0)}`;
  if (explorerPrice !== undefined) return `${cap} in all. ${rolePrices(price, explorerPrice)}`;
  if (!price) return `${cap}. If the model has no listed price, a cautious one is assumed.`;
  if (price.source === "assumed") return `${cap}. With no listed price, it is assumed to cost ${priceName(price)}.`;
  return `${cap}, at ${price.source === "user" ? "a user’s price of " : ""}${priceName(price)}.`;
}
