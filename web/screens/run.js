/** One run, live or replayed. This screen gives the view all that needs the server. */

import { getPar, getReview, getRun, picturesOf, stopRun } from "../api.js";
import { fill, h, onChange } from "../dom.js";
import { ownerToken } from "../keys.js";
import { attend } from "../run/address.js";
import { sweepLinks } from "../run/heading.js";
import { drawLiveCalls } from "../run/live-calls.js";
import { Playback } from "../run/playback.js";
import { ProgressStore } from "../run/progress.js";
import { drawSharing } from "../run/sharing.js";
import { drawRun } from "../run/view.js";
import { withSheets } from "../sheets.js";
import { onWindow } from "../visit.js";
import { isModel } from "../words.js";
import { connect } from "./connection.js";
import { drawEpilogue, retryFrom } from "./epilogue.js";

const PLACE = "arcade.place";
/** @type {Outcome[]} */
const CUT_SHORT = ["out_of_budget", "failed", "interrupted", "stopped"];

/**
 * Where this tab left off, when it comes back by a reload or the back button.
 * @param {string} address
 * @returns {{cursor: number, playing: boolean, focus: string} | undefined}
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

/** @param {HTMLElement} main @param {string} id */
export async function show(main, id) {
  const progress = new ProgressStore();
  const [run, { timeline, onGrowth }] = await Promise.all([getRun(id), connect(id, progress)]);
  document.title = `${run.title} · Agent Arcade`;
  // The planner is done in a moment, so there is no keeping up with it.
  const live = run.agent_kind !== "planner" && !run.outcome;
  const playback = new Playback(timeline, live);
  onGrowth(() => playback.wake());

  const linked = attend(playback);
  const left = placeLeft(location.href);
  if (left && !(live && left.playing)) {
    playback.focus = left.focus;
    playback.seek(left.cursor, left.playing);
  } else if (live && (left || !linked)) playback.skipToEnd();
  onWindow("pagehide", () => {
    const { cursor, playing, focus } = playback;
    sessionStorage.setItem(PLACE, JSON.stringify({ address: location.href, cursor, playing, focus }));
  });

  const epilogue = drawEpilogue(timeline.start);
  const view = drawRun(playback, {
    pictureUrl: picturesOf(id),
    async review() {
      const review = await getReview(id);
      epilogue.learn(review);
      return review;
    },
    links: [h("a", { href: `/runs/${id}/trace` }, "Full trace")],
    actions: drawSharing(run, playback),
    imported: run.imported,
    origins: sweepLinks(run),
    epilogue: epilogue.element,
    liveCalls: isModel(run) && !timeline.finish ? drawLiveCalls(playback, progress) : undefined,
    stop: ownerToken(id) ? () => stopRun(id) : undefined,
    retry: (position) => retryFrom(timeline.start, position),
    takeOver: ({ at, branch }) => `/play?${new URLSearchParams({ from: id, at: String(at), branch })}`,
    // Neither a fork's first board nor the level of someone's file is the one that the level's id names here.
    par: run.parent || run.imported ? undefined : findPar(timeline.start),
  });
  fill(main, view);
  // The run is there to watch whether or not these load.
  const offerToContinue = onChange((/** @type {EventOf<"run_finished"> | undefined} */ finish) => {
    if (finish && CUT_SHORT.includes(finish.outcome))
      withSheets("run/continue.js", import("../run/continue.js"))
        .then(async ({ drawContinue }) => view.append(await drawContinue(run, timeline, finish)))
        .catch(() => {});
  });
  playback.watch(() => offerToContinue(timeline.finish?.event));
  if (ownerToken(id))
    withSheets("owning/run.js", import("../owning/run.js"))
      .then((owning) => owning.addOwnerControls(run, playback, view))
      .catch(() => {});
}
