/** A run as a function of its events and a cursor. It fetches nothing: its host supplies all that needs a server. */

import { drawNotes } from "../boards/board.js";
import { h, onChange, prefersStillness } from "../lib/dom.js";
import { LEAD } from "../lib/format.js";
import { drawReviewer } from "../review/panel.js";
import { drawMind } from "./agent-state.js";
import { drawExplorers } from "./explorers.js";
import { drawHeading } from "./heading.js";
import { drawJournal } from "./journal/panel.js";
import { drawStage } from "./main-board.js";
import { drawPanels } from "./panels.js";
import { drawTransport } from "./playback-controls.js";
import { drawPosition } from "./position.js";
import { drawVitals } from "./status-bar.js";
import { poseAt } from "./timeline.js";

/**
 * @typedef {object} Host
 * @property {PictureUrl} pictureUrl
 * @property {() => Promise<Review>} [review] asked for once the run has ended, and only when it is wanted
 * @property {Child[]} [links] for the journal's header
 * @property {Child[]} [actions] for the whole run, beside the tabs
 * @property {boolean} [imported]
 * @property {Child[]} [origins] links to what the run is part of
 * @property {HTMLElement} [epilogue] goes under the review's summary
 * @property {HTMLElement} [liveCalls] goes under the board
 * @property {() => Promise<unknown>} [stop] for the run's owner
 * @property {(position: Place) => Promise<unknown>} [retry]
 * @property {(position: Place) => string} [takeOver] the address at which to play on
 * @property {Promise<ParAnswer | undefined>} [par] in moves, when the run did not start with it
 */

/** @param {Review} review @returns {ParAnswer} */
function reviewedPar({ solvable, card: { par } }) {
  return { metric: "moves", status: solvable === false ? "unsolvable" : par === null ? "unknown" : "solved", par };
}

/**
 * @param {import("./playback.js").Playback} playback
 * @param {Host} host
 * @param {string} [focus] the branch on the big board
 */
export function drawRun(playback, host, focus = playback.focus) {
  const { pictureUrl, links = [], actions = [], imported = false } = host;
  const { timeline } = playback;
  playback.focus = focus;
  /** @param {string} branch */
  const choose = (branch) => {
    playback.focus = branch === playback.focus ? LEAD : branch;
    playback.wake();
    showBoard();
  };
  const stage = drawStage(timeline, pictureUrl, choose);
  // In one column, what was chosen in a panel happens on a board that may be out of sight.
  const showBoard = () =>
    stage.element.scrollIntoView({ block: "nearest", behavior: prefersStillness() ? "auto" : "smooth" });
  playback.onVisit = showBoard;
  host.par?.then((answer) => {
    if (answer) stage.learnPar(answer);
    playback.wake();
  });
  const explorers = ["team", "explorers"].includes(timeline.start.mode)
    ? drawExplorers(playback, pictureUrl, choose)
    : undefined;
  const journal = drawJournal(playback, pictureUrl, links);
  const reviewer =
    host.review &&
    drawReviewer(playback, host.review, host.epilogue, ({ review, badgeFor, findingOn }) => {
      stage.learnPar(reviewedPar(review));
      journal.grade(badgeFor);
      explorers?.grade(findingOn);
    });
  const [mind, notes] = [drawMind(timeline), drawNotes(timeline.start.scene.family)];
  const notebook =
    notes && h("div", { class: "notes panel", role: "group", "aria-label": "Notebook", tabindex: 0 }, notes.element);
  const panels = drawPanels(
    { Journal: journal.element, Notebook: notebook, Branches: explorers?.element, Review: reviewer?.panel },
    () => playback.wake(),
  );
  const vitals = drawVitals(playback, host.stop);
  const position = drawPosition(playback, host, vitals.problem);
  stage.element.append(position.behind);
  if (host.liveCalls) stage.element.append(host.liveCalls);

  const hinted = h("span", { class: "chip warn", hidden: true }, "Hinted: does not rank");
  const heading = drawHeading(timeline, imported, host.origins);
  heading.lastElementChild?.append(hinted);

  const element = h(
    "div",
    `run${explorers ? " with-explorers" : ""}`,
    heading,
    vitals.element,
    h(
      "section",
      { class: "cabinet", "aria-label": "Board" },
      stage.element,
      reviewer?.graph,
      drawTransport(playback),
      position.element,
    ),
    mind.element,
    h("div", "tabs", panels.tabs, ...actions),
    ...panels.elements,
  );
  /** The summary heads the review, and otherwise follows the end of the playback. */
  const placeSummary = onChange((/** @type {boolean} */ reviewing) => {
    if (reviewer && reviewing) reviewer.panel.prepend(reviewer.summary);
    else if (reviewer) element.append(reviewer.summary);
  });

  playback.watch(() => {
    const { cursor, focus, gliding } = playback;
    hinted.hidden = !timeline.hints.length;
    placeSummary(panels.showing("Review"));
    const better = reviewer?.show(panels.showing("Review"), journal.wantsGrades());
    stage.show(cursor, gliding, focus, better);
    if (panels.showing("Branches")) explorers?.show(cursor, gliding, focus);
    mind.show(cursor, focus);
    if (panels.showing("Notebook")) {
      const { frames, index } = poseAt(timeline.branch(focus), cursor, false);
      notes?.show(frames[index].scene);
    }
    if (panels.showing("Journal")) journal.show(focus);
  });
  return element;
}
