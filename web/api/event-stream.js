/** Follows a journal: by a stream where the network lets one through, and by polling where it does not. */

import { screenSignal } from "../lib/lifecycle.js";
import { ApiError } from "./client.js";
import { reportPolling, reportServerError, sleep } from "./connection.js";
import { pause } from "./poll.js";
import { claimSlot } from "./stream-slots.js";

/** How long a stream may be silent before a poll checks that nothing is stuck in it. */
const [FIRST_CHECK, LAST_CHECK] = [2500, 20_000];
const POLL = 1000;
const MAX_BREAKS = 3;

/**
 * @template T
 * @typedef {object} Feed
 * @property {() => string} stream the address of a stream that starts after what has been taken
 * @property {() => Promise<T[]>} poll what has come after that, at once
 * @property {(item: T) => void} take it must ignore an item that it already has
 * @property {() => boolean} ended
 * @property {{take: (message: any) => void, clear: () => void}} [progress] cleared when its stream closes
 */

/**
 * Listens to one stream until it ends, breaks, proves to be buffered by a proxy, or must make room for another tab's.
 * @template T
 * @param {Feed<T>} feed
 * @param {ReturnType<typeof claimSlot>} slot
 * @param {(detail: string) => void} onServerError
 * @param {AbortSignal} screen
 * @returns {Promise<"closed" | "broken" | "buffered">}
 */
async function listen(feed, slot, onServerError, screen) {
  const [source, listening] = [new EventSource(feed.stream()), new AbortController()];
  let [received, silence, timer] = [0, FIRST_CHECK, 0];
  /** @type {Promise<"closed" | "broken" | "buffered">} */
  const outcome = new Promise((settle) => {
    const check = async () => {
      const before = received;
      const missed = await feed.poll().catch(() => []);
      // What the poll found may just be on its way down the stream.
      if (missed.length) await sleep(POLL);
      if (source.readyState === EventSource.CLOSED || received > before) return;
      if (missed.length) return settle("buffered");
      if (received) silence = Math.min(2 * silence, LAST_CHECK);
      wait();
    };
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(check, silence);
    };
    source.onmessage = ({ data }) => {
      received++;
      feed.take(JSON.parse(data));
      if (feed.ended()) settle("closed");
      else wait();
    };
    source.addEventListener("progress", ({ data }) => feed.progress?.take(JSON.parse(data)));
    source.addEventListener("trouble", ({ data }) => onServerError(JSON.parse(data).detail));
    // An EventSource gives up for good on an error status, such as a proxy's 502, so the page does the retrying.
    source.onerror = () => settle("broken");
    screen.addEventListener("abort", () => settle("closed"), listening);
    slot.addEventListener("change", () => slot.held() || settle("closed"), listening);
    wait();
  });
  return outcome.finally(() => {
    source.close();
    listening.abort();
    feed.progress?.clear();
    clearTimeout(timer);
  });
}

/**
 * Feeds every item once, in order, across any number of lost connections. A feed that has ended opens none.
 * @template T
 * @param {Feed<T>} feed
 */
export async function follow(feed) {
  if (feed.ended()) return;
  const [screen, following] = [screenSignal(), new AbortController()];
  const slot = claimSlot(following.signal);
  /** A run whose end could not be saved is silent from then on, so a working connection must not hide that. */
  let serverError = "";
  /** Streams that broke in a row, while polls got through. */
  let [streaming, broken] = [true, 0];
  while (!feed.ended() && !screen.aborted) {
    if (streaming && slot.held()) {
      const began = Date.now();
      const onServerError = (/** @type {string} */ detail) => {
        serverError = detail;
        reportServerError(serverError);
      };
      const outcome = await listen(feed, slot, onServerError, screen);
      if (outcome === "closed") continue;
      broken = outcome === "buffered" ? MAX_BREAKS : Date.now() - began < LAST_CHECK ? broken + 1 : 0;
    }
    try {
      const items = await feed.poll();
      for (const item of items) feed.take(item);
      if (items.length) serverError = "";
      reportServerError(serverError);
      if (streaming && broken >= MAX_BREAKS) reportPolling();
      streaming &&= broken < MAX_BREAKS;
    } catch (error) {
      broken = 0;
      if (error instanceof ApiError) reportServerError(error.message);
    }
    if (!feed.ended()) await pause(POLL);
  }
  following.abort();
  reportServerError("");
}
