/** What a run has spent and reserved, for each call and in sums. */

import { costName, count, LEAD } from "../lib/format.js";
import { ownExplorer } from "./roles.js";

/**
 * `asked` and `settled` are times in the playback. A call that is settled with no reply no longer counts.
 * @typedef {object} Call
 * @property {Prompted} prompt
 * @property {number} asked
 * @property {Price | null} price its role's, when the call was made
 * @property {Replied} [reply]
 * @property {number} [settled]
 * @property {number[]} corrected the times at which the arcade answered a bad call in it
 */
/** @typedef {ReturnType<RunCosts["sum"]>} Spend */

/** @param {Usage} usage */
const tokensOf = (usage) => usage.input + usage.output + usage.cache_read + usage.cache_write;

/** Whether a reply's cost rests on an assumed price. @param {Replied} reply */
export const costsAtMost = ({ price, cost_reported }) => price?.source === "assumed" && !cost_reported;

/** @param {Price | null} price */
export const isFree = (price) => price?.source === "free";

export class RunCosts {
  /** @type {Map<number, Call>} */
  calls = new Map();
  /** By branch. @type {Map<string, Call>} */
  latest = new Map();
  /** Goes up with every change, so that a view knows when to redraw. */
  revision = 0;

  /** @param {RunStarted} start */
  constructor(start) {
    /** The latest. It is null only in format 1, for an unknown model. */
    this.price = start.price;
    /** In its place, for explorers that have a model of their own. */
    this.explorerPrice = ownExplorer(start)?.price ?? undefined;
  }

  /** @param {string} branch */
  priceOf(branch) {
    return (branch !== LEAD && this.explorerPrice) || this.price;
  }

  /** Whether every model of the run is on a local server that takes no key. */
  get free() {
    return [this.price, this.explorerPrice ?? this.price].every(isFree);
  }

  /** Whether dollars measure the run. Otherwise tokens do. */
  get priced() {
    return this.price !== null && !this.free;
  }

  /** @param {RunEvent} event @param {number} time */
  add(event, time) {
    if (event.type === "prompted") {
      const call = { prompt: event, asked: time, price: this.priceOf(event.branch), corrected: [] };
      this.calls.set(event.call, call);
      this.latest.set(event.branch, call);
    } else if (event.type === "replied")
      Object.assign(this.calls.get(event.call) ?? {}, { reply: event, settled: time });
    else if (event.type === "notice") {
      Object.assign(this.calls.get(event.releases ?? 0) ?? {}, { settled: time });
      if (event.kind === "correction") this.latest.get(event.branch)?.corrected.push(time);
      this.price = event.price ?? this.price;
      this.explorerPrice = event.explorer_price ?? this.explorerPrice;
    } else if (event.type === "resumed") {
      // What the earlier attempt lost or left in flight is its own estimate.
      for (const call of this.calls.values()) call.settled ??= time;
      this.price = event.price;
      this.explorerPrice = event.explorer_price ?? undefined;
    } else if (event.type !== "run_finished") return;
    this.revision++;
  }

  /**
   * Dollars are null unless the run is `priced`. `open` is what unsettled calls have reserved.
   * `atMost` and `openAtMost` say which of the two rests on an assumed price.
   * @param {Call[]} all
   * @param {number} cursor the sums are as they stood then
   */
  sum(all = [...this.calls.values()], cursor = Number.POSITIVE_INFINITY) {
    const calls = all.filter(({ asked }) => asked <= cursor);
    const usage = { input: 0, output: 0, cache_read: 0, cache_write: 0 };
    let [cost, openCost, openTokens] = [0, 0, 0];
    let [cutOffs, badCalls, atMost, openAtMost] = [0, 0, false, false];
    for (const { prompt, price, reply, settled, corrected } of calls) {
      const done = settled !== undefined && settled <= cursor;
      if (done && reply?.stop === "cut_off") cutOffs++;
      for (const time of corrected) if (time <= cursor) badCalls++;
      if (done && reply?.usage) {
        for (const part of /** @type {(keyof Usage)[]} */ (Object.keys(usage))) usage[part] += reply.usage[part];
        cost += reply.cost_usd ?? 0;
        atMost ||= costsAtMost(reply);
      } else if (!done || reply) {
        openCost += prompt.reservation.cost_usd ?? 0;
        openTokens += prompt.reservation.tokens;
        openAtMost ||= price?.source === "assumed";
      }
    }
    const [priced, tokens] = [this.priced, tokensOf(usage)];
    return {
      calls: calls.length,
      cutOffs,
      badCalls,
      atMost,
      openAtMost,
      usage,
      tokens,
      openTokens,
      cost: priced ? cost : null,
      openCost: priced ? openCost : null,
    };
  }
}

/** @param {Spend} spend */
export const reservedText = ({ openCost, openTokens, openAtMost }) =>
  openCost === null ? count(openTokens, "token") : costName(openCost, openAtMost);
