/** A run as a function of its events and a cursor. It fetches nothing: its host supplies all that needs a server. */

import { reloadAfterOutage } from "../api/connection.js";
import { rendererOf } from "../boards/board.js";
import { h, onChange, scrollToShow } from "../lib/dom.js";
import { hasExplorers } from "../lib/format.js";
import { withSheets } from "../lib/stylesheets.js";
import { drawReviewPanel } from "../review/panel.js";
import { drawExplorers } from "./explorers.js";
import { drawHeading } from "./heading.js";
import { drawJournal } from "./journal/panel.js";
import { drawBoardPanel, drawMainBoard } from "./main-board.js";
import { drawPanels } from "./panels.js";
import { drawPlaybackControls } from "./playback-controls.js";
import { drawPosition } from "./position.js";
import { drawStatusBar } from "./status-bar.js";
import { poseAt } from "./timeline.js";

/**
 * @typedef {object} RunHost
 * @property {PictureUrl} pictureUrl
 * @property {() => Promise<Review>} [review] asked for once the run has ended, and only when it is wanted
 * @property {Child[]} [links] for the journal's header
 * @property {Child[]} [actions] for the whole run, beside the tabs
 * @property {RunSummary} [summary] of a stored run
 * @property {boolean} [imported]
 * @property {Child[]} [origins] links to what the run is part of
 * @property {HTMLElement} [summaryActions] goes under the review's summary
 * @property {HTMLElement} [liveCalls] goes under the board
 * @property {() => Promise<unknown>} [stop] for the run's owner
 * @property {(position: Place) => Promise<unknown>} [retry]
 * @property {(position: Place) => string} [takeOver] the address at which to take the board over
 * @property {Promise<Par | undefined>} [par] in moves, when the run did not start with it
 */

/** @param {Review} review @returns {Par} */
function reviewedPar({ solvable, metric, card: { par, par_lower_bound, par_upper_bound } }) {
  const status = solvable ? "solved" : solvable === false ? "unsolvable" : "unknown";
  return par === null
    ? { metric, status, par, lower_bound: par_lower_bound, upper_bound: par_upper_bound }
    : { metric: "moves", status, par, lower_bound: par, upper_bound: par };
}

/** @param {Playback} playback @param {RunHost} host */
export function drawRun(playback, host) {
  const { pictureUrl, links = [], actions = [], imported = false } = host;
  const { timeline } = playback;
  /** @param {string} branch */
  const choose = (branch) => {
    playback.toggleFocus(branch);
    showBoard();
  };
  const board = drawMainBoard(timeline, pictureUrl, choose);
  // In one column, what was chosen in a panel happens on a board that may be out of sight.
  const showBoard = () => scrollToShow(board.element);
  playback.onGoTo = showBoard;
  host.par?.then((answer) => {
    if (answer) board.setPar(answer);
    playback.requestRender();
  });
  const explorers = hasExplorers(timeline.start.mode) ? drawExplorers(playback, pictureUrl, choose) : undefined;
  const journal = drawJournal(playback, pictureUrl, links);
  const reviewPanel =
    host.review &&
    drawReviewPanel(playback, host.review, host.summaryActions, ({ review, badgeFor, worstMoveOf }) => {
      if (!timeline.start.scene.live) board.setPar(reviewedPar(review));
      journal.grade(badgeFor);
      explorers?.grade(worstMoveOf);
    });
  const notes = rendererOf(timeline.start.scene).drawNotes?.();
  const notebook =
    notes && h("div", { class: "notes panel", role: "group", "aria-label": "Notebook", tabindex: 0 }, notes.element);
  const recall = timeline.start.memory;
  const memory = recall
    ? h("div", { class: "memory notes panel", role: "group", "aria-label": "Memory", tabindex: 0 })
    : undefined;
  const panels = drawPanels(
    {
      Journal: journal.element,
      Notebook: notebook,
      Memory: memory,
      Branches: explorers?.element,
      Review: reviewPanel?.panel,
    },
    () => playback.requestRender(),
  );
  const statusBar = drawStatusBar(playback, host.stop);
  const position = drawPosition(playback, host, statusBar.problem);
  board.element.append(position.behind);
  if (host.liveCalls) board.element.append(host.liveCalls);

  const hinted = h("span", { class: "chip warn", hidden: true }, "Hinted: does not rank");
  const heading = drawHeading(timeline, imported, host.origins);
  heading.lastElementChild?.append(hinted);

  const tabs = h("div", "tabs wrap-row", panels.tabs, ...actions);
  const element = h(
    "div",
    `run${explorers ? " with-explorers" : ""}`,
    heading,
    statusBar.element,
    drawBoardPanel(board.element, reviewPanel?.graph, drawPlaybackControls(playback), position.element),
    tabs,
    ...panels.elements,
  );
  /** The summary heads the review, and otherwise follows the end of the playback. */
  const placeSummary = onChange((/** @type {boolean} */ reviewing) => {
    if (reviewPanel && reviewing) reviewPanel.panel.prepend(reviewPanel.summary);
    else if (reviewPanel) element.append(reviewPanel.summary);
  });

  const addAgentState = async () => {
    const { drawAgentState } = await withSheets("run/agent-state.js", import("./agent-state.js"));
    const state = drawAgentState(timeline);
    state.show(playback.cursor, playback.focus);
    tabs.before(state.element);
    playback.watch(() => state.show(playback.cursor, playback.focus));
  };
  const showAgentState = onChange((/** @type {boolean} */ any) => any && addAgentState().catch(reloadAfterOutage));
  if (recall && memory)
    withSheets("memory/panel.js", import("../memory/panel.js"))
      .then(({ fillMemoryPanel }) => {
        const show = fillMemoryPanel(memory, timeline, recall, host.summary);
        playback.watch(() => panels.showing("Memory") && show(playback.cursor));
      })
      .catch(reloadAfterOutage);

  playback.watch(() => {
    const { cursor, focus, animating } = playback;
    hinted.hidden = !timeline.hints.length;
    placeSummary(panels.showing("Review"));
    const better = reviewPanel?.show(panels.showing("Review"), journal.wantsGrades());
    board.show(cursor, animating, focus, better);
    if (panels.showing("Branches")) explorers?.show(cursor, animating, focus);
    showAgentState(timeline.hasAgentState);
    if (panels.showing("Notebook")) {
      const { frames, index } = poseAt(timeline.branch(focus), cursor, false);
      notes?.show(frames[index].scene);
    }
    if (panels.showing("Journal")) journal.show(focus);
  });
  return element;
}
