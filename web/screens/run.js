/** One run, live or replayed. This screen gives the view all that needs the server. */

import { reloadAfterOutage, throwAndReloadAfterOutage } from "../api/connection.js";
import { getPar } from "../api/levels.js";
import { ownerToken, takeLinkedToken } from "../api/owner-tokens.js";
import { withRetry } from "../api/poll.js";
import { getReview, getRun, picturesOf, stopRun } from "../api/runs.js";
import { hasSecretLayout, isWrongAnswer } from "../boards/board.js";
import { takeOverUrl } from "../fork/lost-board.js";
import { openForkDialog, retryOffer } from "../fork/open-dialog.js";
import { isUpload } from "../levels/ids.js";
import { canFork } from "../lib/config.js";
import { fill, h, onChange } from "../lib/dom.js";
import { setTitle } from "../lib/header.js";
import { withSheets } from "../lib/stylesheets.js";
import { addNarrator } from "../narrator/panel.js";
import { originsOf } from "../run/heading.js";
import { loadTimeline } from "../run/load-timeline.js";
import { bindPermalinks } from "../run/permalink.js";
import { Playback } from "../run/playback.js";
import { persistPosition } from "../run/saved-position.js";
import { drawSharing } from "../run/sharing.js";
import { drawRun } from "../run/view.js";

/** @type {Outcome[]} */
const CUT_SHORT = ["out_of_budget", "failed", "interrupted", "stopped"];

/** @param {Timeline} timeline */
const wasCutShort = ({ finish, lastScene }) =>
  !!finish && CUT_SHORT.includes(finish.event.outcome) && !isWrongAnswer(lastScene);

/**
 * Asks for a par that the run did not start with. A level from a file on the command line has no id to ask by.
 * @param {RunStarted} start
 */
function findPar({ level, scene }) {
  const hasPar = !scene.live && !hasSecretLayout(scene) && level.id.startsWith(`${level.family}/`);
  // A level whose par is in actions has none in moves.
  if ((level.par?.moves ?? level.par?.actions) !== undefined || !hasPar) return undefined;
  return withRetry(() => getPar(level.id, "moves")).catch(() => undefined);
}

/**
 * Keeps `--bar` at the height of the bars at the foot of the window, so that they cover no control.
 * @param {HTMLElement} view
 */
function leaveRoomForBars(view) {
  const bars = /** @type {HTMLCollectionOf<HTMLElement>} */ (view.getElementsByClassName("foot-bar"));
  const measure = () =>
    view.style.setProperty("--bar", `${Math.max(0, ...[...bars].map((bar) => bar.offsetHeight))}px`);
  const sizes = new ResizeObserver(measure);
  new MutationObserver(() => {
    for (const bar of bars) sizes.observe(bar);
  }).observe(view, { childList: true });
}

/** A collection's levels may be called "1" and "2". Its name is the visitor's, and in no journal. @param {RunSummary} run @param {HTMLElement} view */
async function nameCollection({ level, title }, view) {
  const { fullTitle, uploadOf } = await import("../levels/stored-uploads.js");
  const name = fullTitle(title, await uploadOf(level));
  view.querySelector("h1")?.replaceChildren(name);
  setTitle(name);
}

/** @param {HTMLElement} main @param {string} id */
export async function show(main, id) {
  takeLinkedToken(id);
  const [run, { timeline, progress, onEvents }] = await Promise.all([getRun(id), loadTimeline(id, true)]);
  setTitle(run.title);
  // A planner run ends within a second, so it is played back and not followed live.
  const live = run.agent_kind !== "planner" && !run.outcome;
  const calls = progress && (await withSheets("run/live-calls.js", import("../run/live-calls.js")));
  const playback = new Playback(timeline, live);
  onEvents(() => playback.requestRender());

  const linked = bindPermalinks(playback);
  const left = persistPosition(playback, live);
  if (left === "following" || (live && !left && !linked)) playback.skipToEnd();

  const forkable = canFork(timeline.start);
  const summaryActions = h("div", "offers");
  const view = drawRun(playback, {
    pictureUrl: picturesOf(id),
    async review() {
      const review = await withRetry(() => getReview(id));
      // A fatal move that was taken back leaves nothing to retry.
      if (forkable && review.fatal && review.card.outcome !== "solved" && !review.moves.at(-1)?.solvable) {
        const { drawRetry } = await import("../fork/retry.js").catch(throwAndReloadAfterOutage);
        fill(summaryActions, ...drawRetry(run, timeline.start, review.fatal.seq));
      }
      return review;
    },
    links: [h("a", { href: `/runs/${id}/trace` }, "Full trace")],
    actions: drawSharing(run, playback),
    summary: run,
    imported: run.imported,
    origins: originsOf(run, timeline.start.fork),
    summaryActions,
    liveCalls: progress && calls?.drawLiveCalls(playback, progress),
    stop: ownerToken(id) ? () => stopRun(id) : undefined,
    retry: forkable ? (place) => openForkDialog(retryOffer(timeline.start, place)) : undefined,
    takeOver: forkable ? (place) => takeOverUrl(id, place) : undefined,
    // Neither a fork's first board nor the level of someone's file is the one that the level's id names here.
    par: run.parent || run.imported ? undefined : findPar(timeline.start),
  });
  addNarrator(playback, view);
  fill(main, view);
  if (isUpload(run.level)) nameCollection(run, view).catch(() => {});
  leaveRoomForBars(view);
  // The run can be watched even if these fail to load. The Continue bar loads now, as the service may be down later.
  if (forkable && (!timeline.finish || wasCutShort(timeline)))
    withSheets("fork/continue-bar.js", import("../fork/continue-bar.js"))
      .then(({ drawContinue }) => {
        const offer = onChange((/** @type {RunFinished | undefined} */ finish) => {
          if (finish && wasCutShort(timeline)) view.append(drawContinue(run, timeline, finish));
        });
        playback.watch(() => offer(timeline.finish?.event));
      })
      .catch(reloadAfterOutage);
  if (ownerToken(id) && run.agent_kind === "model" && !timeline.finish)
    withSheets("owner/hint-box.js", import("../owner/hint-box.js"))
      .then(({ addHintBox }) => addHintBox(playback, view))
      .catch(() => {});
  if (ownerToken(id))
    withSheets("owner/run-controls.js", import("../owner/run-controls.js"))
      .then((owning) => owning.addOwnerControls(run, playback, view))
      .catch(() => {});
}
