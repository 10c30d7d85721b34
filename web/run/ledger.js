/** What a run has spent and reserved, for each call and in sums. */

/**
 * `asked` and `settled` are times in the playback. A call that is settled with no reply was released unbilled.
 * @typedef {{prompt: EventOf<"prompted">, asked: number, reply?: EventOf<"replied">, settled?: number}} Call
 */
/** @typedef {ReturnType<Ledger["sum"]>} Spend */

/** @param {Usage} usage */
const tokensOf = (usage) => usage.input + usage.output + usage.cache_read + usage.cache_write;

export class Ledger {
  /** @type {Map<number, Call>} */
  calls = new Map();
  /** Goes up with every change, so that a view knows when to redraw. */
  revision = 0;

  /** @param {EventOf<"run_started">} start */
  constructor(start) {
    this.priced = start.price !== null;
  }

  /** @param {RunEvent} event @param {number} time */
  add(event, time) {
    if (event.type === "prompted") this.calls.set(event.call, { prompt: event, asked: time });
    else if (event.type === "replied") Object.assign(this.calls.get(event.call) ?? {}, { reply: event, settled: time });
    else if (event.type === "notice") Object.assign(this.calls.get(event.releases ?? 0) ?? {}, { settled: time });
    else if (event.type !== "run_finished") return;
    this.revision++;
  }

  /**
   * Dollars are null when the price is unknown. `open` is what calls that have not settled hold.
   * @param {Call[]} all
   * @param {number} cursor the sums are as they stood then
   */
  sum(all = [...this.calls.values()], cursor = Number.POSITIVE_INFINITY) {
    const calls = all.filter(({ asked }) => asked <= cursor);
    const usage = { input: 0, output: 0, cache_read: 0, cache_write: 0 };
    let [cost, openCost, openTokens] = [0, 0, 0];
    for (const { prompt, reply, settled } of calls) {
      const done = settled !== undefined && settled <= cursor;
      if (done && reply?.usage) {
        for (const part of /** @type {(keyof Usage)[]} */ (Object.keys(usage))) usage[part] += reply.usage[part];
        cost += reply.cost_usd ?? 0;
      } else if (!done || reply) {
        openCost += prompt.reservation.cost_usd ?? 0;
        openTokens += prompt.reservation.tokens;
      }
    }
    const [priced, tokens] = [this.priced, tokensOf(usage)];
    return {
      calls: calls.length,
      usage,
      tokens,
      openTokens,
      cost: priced ? cost : null,
      openCost: priced ? openCost : null,
    };
  }
}
