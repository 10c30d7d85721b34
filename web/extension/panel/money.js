/** Prices, and what a run has spent. */

const DOLLARS = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 4 });

/** @param {number} amount */
const dollars = (amount) => (amount > 0 && amount < 0.0001 ? "under $0.0001" : DOLLARS.format(amount));

/** @param {Price} price */
export function priceText({ source, input, output }) {
  if (source === "free") return "Free: a local server that takes no key.";
  const rates = `${dollars(input)} in and ${dollars(output)} out, for a million tokens.`;
  return source === "assumed" ? `Its price is unknown, so it is counted at ${rates}` : rates;
}

export class Spending {
  spent = 0;
  #atMost = false;
  #free = false;
  /** What each call that has not settled holds of the cap. @type {Map<number, number>} */
  #reserved = new Map();

  /** @param {RunEvent} event */
  add(event) {
    if (event.type === "run_started") this.#free = event.price?.source === "free";
    if (event.type === "prompted") this.#reserved.set(event.call, event.reservation.cost_usd ?? 0);
    if (event.type === "notice" && event.releases) this.#reserved.delete(event.releases);
    if (event.type === "replied" && event.usage) {
      this.#reserved.delete(event.call);
      this.spent += event.cost_usd ?? 0;
      this.#atMost ||= event.price?.source === "assumed" && !event.cost_reported;
    }
  }

  /** @param {number} cap */
  text(cap) {
    if (this.#free) return "Free";
    const reserved = [...this.#reserved.values()].reduce((sum, one) => sum + one, 0);
    const spent = `${this.#atMost ? "At most " : ""}${dollars(this.spent)} of ${dollars(cap)}`;
    return reserved ? `${spent}, and up to ${dollars(reserved)} for this reply` : spent;
  }
}
