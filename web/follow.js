/** Keeps up with a journal: by a stream where the network lets one through, and by polling where it does not. */

import { visitSignal } from "./visit.js";

/** How long a stream may be silent before a poll checks that nothing is stuck in it. */
const [FIRST_CHECK, LAST_CHECK] = [2500, 20_000];
const POLL = 1000;

/**
 * @template T
 * @typedef {object} Feed
 * @property {() => string} stream the address of a stream that starts after what has been taken
 * @property {() => Promise<T[]>} poll what has come after that, at once
 * @property {(item: T) => void} take it must pass over an item that it already has
 * @property {() => boolean} ended
 * @property {{take: (message: any) => void, clear: () => void}} [progress] cleared when its stream closes
 */

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/**
 * Listens to one stream until it ends, breaks, or proves to be held by a proxy.
 * @template T
 * @param {Feed<T>} feed
 * @param {(connection: Connection) => void} report
 * @param {AbortSignal} visit
 * @returns {Promise<"ended" | "broken" | "held">}
 */
async function listen(feed, report, visit) {
  const source = new EventSource(feed.stream());
  let [heard, patience, timer] = [0, FIRST_CHECK, 0];
  /** @type {Promise<"ended" | "broken" | "held">} */
  const outcome = new Promise((settle) => {
    const check = async () => {
      const before = heard;
      const missed = await feed.poll().catch(() => []);
      // What the poll found may just be on its way down the stream.
      if (missed.length) await sleep(POLL);
      if (source.readyState === EventSource.CLOSED || heard > before) return;
      if (missed.length) return settle("held");
      if (heard) patience = Math.min(2 * patience, LAST_CHECK);
      wait();
    };
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(check, patience);
    };
    source.onopen = () => report("streaming");
    source.onmessage = ({ data }) => {
      heard++;
      feed.take(JSON.parse(data));
      if (feed.ended()) settle("ended");
      else wait();
    };
    source.addEventListener("progress", ({ data }) => feed.progress?.take(JSON.parse(data)));
    source.addEventListener("trouble", ({ data }) => report({ trouble: JSON.parse(data).detail }));
    // An EventSource gives up for good on an error status, such as a proxy's 502, so the page does the retrying.
    source.onerror = () => settle("broken");
    visit.addEventListener("abort", () => settle("ended"));
    wait();
  });
  return outcome.finally(() => {
    source.close();
    feed.progress?.clear();
    clearTimeout(timer);
  });
}

/**
 * Feeds every item once, in order, across any number of lost connections. A feed that has ended opens none.
 * @template T
 * @param {Feed<T>} feed
 * @param {(connection: Connection) => void} tell
 */
export async function follow(feed, tell) {
  /** A run whose end could not be saved is silent from then on, so a working connection must not hide that. */
  let stuck = false;
  /** @param {Connection} connection */
  const report = (connection) => {
    stuck ||= typeof connection !== "string";
    if (!stuck || typeof connection !== "string" || connection === "ended") tell(connection);
  };
  /** Streams that broke in a row, while polls got through. */
  let [streaming, broken] = [true, 0];
  let failures = 0;
  const visit = visitSignal();
  while (!feed.ended() && !visit.aborted) {
    if (streaming) {
      const began = Date.now();
      const outcome = await listen(feed, report, visit);
      if (outcome === "ended") break;
      broken = Date.now() - began < LAST_CHECK ? broken + 1 : 0;
      streaming = outcome === "broken";
    }
    try {
      const news = await feed.poll();
      for (const item of news) feed.take(item);
      failures = 0;
      stuck &&= !news.length;
      streaming &&= broken < 3;
      report(streaming ? "streaming" : "polling");
    } catch (error) {
      [failures, broken] = [failures + 1, 0];
      // The service's own refusal, such as a limit, says more than "lost".
      if (error instanceof Error && error.cause) tell({ trouble: error.message });
      else report("lost");
    }
    if (!feed.ended()) await sleep(Math.min(POLL * 1.5 ** failures, 5000));
  }
  report("ended");
}
