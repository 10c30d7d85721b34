/** One run, live or replayed. `#e12` opens it paused at event 12, on the board of that event's branch. */

import { exportUrl, getPar, getRun, picturesOf, stopRun } from "../api.js";
import { fill, h } from "../dom.js";
import { ownerToken } from "../keys.js";
import { Playback } from "../run/playback.js";
import { steer } from "../run/transport.js";
import { drawRun } from "../run/view.js";
import { isModel } from "../words.js";
import { connect } from "./connection.js";
import { drawEpilogue } from "./epilogue.js";

export const STYLES = ["run", "journal"];

const PLACE = "arcade.place";

/**
 * Where this tab left off, when it comes back by a reload or the back button.
 * @param {string} address
 * @returns {{cursor: number, playing: boolean} | undefined}
 */
function placeLeft(address) {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const place = JSON.parse(sessionStorage.getItem(PLACE) ?? "null");
  return navigation?.type !== "navigate" && place?.address === address ? place : undefined;
}

/**
 * Asks for a par that the run did not start with. A level from a file on the command line has no id to ask by.
 * @param {EventOf<"run_started">} start
 */
function findPar({ level }) {
  if (level.par?.moves !== undefined || !level.id.startsWith(`${level.family}/`)) return undefined;
  return getPar(level.id, "moves").catch(() => undefined);
}

/** @param {Review} review @returns {ParAnswer} */
function reviewedPar({ solvable, card: { par } }) {
  return { metric: "moves", status: solvable === false ? "unsolvable" : par === null ? "unknown" : "solved", par };
}

/** @param {HTMLElement} main @param {string} id */
export async function show(main, id) {
  const run = await getRun(id);
  document.title = `${run.title} · Agent Arcade`;
  const { timeline, onGrowth } = await connect(id);
  const liveModel = isModel(run.agent) && !run.outcome;
  const playback = new Playback(timeline, liveModel);
  onGrowth(() => playback.wake());

  const linkedBeat = () => timeline.beats[Number(location.hash.slice("#e".length)) - 1];
  const linked = linkedBeat();
  const address = `${id}#${linked?.event.seq ?? ""}`;
  const left = placeLeft(address);
  if (left && !(liveModel && left.playing)) playback.seek(left.cursor, left.playing);
  else if (linked && !left) playback.seek(linked.time, false);
  else if (liveModel) playback.skipToEnd();
  const focus = linked?.time === playback.cursor ? linked.event.branch : undefined;
  // A browser does not load the page again for a link that differs only in its event.
  addEventListener("hashchange", () => linkedBeat() && location.reload());
  addEventListener("pagehide", () => {
    sessionStorage.setItem(PLACE, JSON.stringify({ address, cursor: playback.cursor, playing: playback.playing }));
  });
  addEventListener("keydown", (event) => steer(playback, event));

  const links = [
    h("a", { href: `/runs/${id}/trace` }, "Full trace"),
    h("a", { href: exportUrl(id), download: true }, "Export"),
  ];
  const stop = ownerToken(id) ? () => stopRun(id) : undefined;
  const { element: epilogue, reviewed } = drawEpilogue(playback);
  // Neither a fork's first board nor the level of someone's file is the one that the level's id names here.
  const par = run.parent || run.imported ? reviewed.then(reviewedPar) : findPar(timeline.start);
  const host = { pictureUrl: picturesOf(id), links, imported: run.imported, epilogue, stop, par };
  fill(main, drawRun(playback, host, focus));
}
