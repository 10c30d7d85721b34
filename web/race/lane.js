/** One entrant: its board, its explorers, and its figures at the cursor. */

import { picturesOf } from "../api/runs.js";
import { drawBoard } from "../boards/board.js";
import { h, write } from "../lib/dom.js";
import { branchName, callsModel, count, duration, hasExplorers, LEAD, playerName } from "../lib/format.js";
import { badge, colourClass } from "../lib/icons.js";
import { drawMeter } from "../run/cost-meter.js";
import { drawMainBoard } from "../run/main-board.js";
import { activity } from "../run/status-text.js";
import { isAdopted, latest, movesAt, poseAt, reportAt } from "../run/timeline.js";
import { drawEntrantBadge, entrantName, entrantTerms } from "./entrants.js";
import { placeOf } from "./standings.js";

/** The newest explorers are shown. */
const MAX_EXPLORERS = 4;

/** @param {Timeline} timeline @param {Branch} branch @param {PictureUrl} pictureUrl */
function drawExplorer(timeline, branch, pictureUrl) {
  const board = drawBoard(branch.frames[0].scene, pictureUrl, `${branchName(branch.id)}’s board`);
  const state = h("span");
  const figures = h(
    "p",
    { class: "flex-row tabular", title: "Its moves so far. A tick marks a plan that solves the board." },
    badge(branch.id),
    state,
  );
  const link = { href: `/runs/${timeline.start.run}#e${branch.timedEvents[0].event.seq}`, title: branch.question };
  const element = h("li", colourClass(branch.id), h("a", link, h("div", "board-frame", board.element), figures));
  let shown = "";
  /** @param {number} cursor @param {boolean} animating */
  const show = (cursor, animating) => {
    const pose = poseAt(branch, cursor, animating);
    if (shown !== `${pose.index} ${pose.progress}`) board.show(pose);
    shown = `${pose.index} ${pose.progress}`;
    const report = reportAt(branch, cursor);
    const adopted = isAdopted(branch, cursor);
    const working = timeline.finishAt(cursor) ? "Ended" : pose.index ? movesAt(branch.frames[pose.index]) : "…";
    const nothing = report?.status === "called_off" ? "Called off" : "✗ None";
    const found = report?.replay.solved ? `✓ ${report.replay.moves.length}` : nothing;
    write(state, adopted ? "Adopted" : report ? found : String(working));
    element.classList.toggle("adopted", adopted);
  };
  return { element, show };
}

/** @param {number} number @param {Child} title @param {string} subtitle @param {HTMLElement} place */
const drawHeader = (number, title, subtitle, place) => {
  const name = h("div", {}, h("h2", "truncate", title), h("small", "truncate", subtitle));
  return h("header", "flex-row", drawEntrantBadge(number), name, place);
};

/** @param {LaneResult} result @param {import("./timeline.js").RaceTimeline} race */
export function drawDeletedLane(result, race) {
  const { number } = result;
  const place = h("span", "place");
  const element = h(
    "section",
    { class: `lane lane-${number} deleted`, "aria-label": entrantName(number) },
    drawHeader(number, "Deleted", entrantName(number), place),
    h("p", "hint", "This entrant’s run was deleted, or has expired."),
  );
  const show = () => {
    write(place, placeOf(result, race.results));
    element.classList.toggle("winner", place.textContent === "1st");
  };
  return { element, show };
}

/** @param {import("./timeline.js").Lane} lane @param {import("./timeline.js").RaceTimeline} race @param {HTMLElement} [liveCalls] */
export function drawLane(lane, race, liveCalls) {
  const { timeline, number } = lane;
  const { run, mode } = timeline.start;
  const pictureUrl = picturesOf(run);
  const [board, meter] = [drawMainBoard(timeline, pictureUrl, () => {}), drawMeter(timeline)];
  if (liveCalls) board.element.append(liveCalls);
  const [place, status, clock, list] = [h("span", "place"), h("p", "status-text truncate"), h("b"), h("ul")];
  const noExplorers = h("p", "hint", hasExplorers(mode) ? "No explorer sent" : "No explorers in this mode");
  // Only its mode tells one planner from another.
  const names = [playerName(timeline.start), entrantTerms(timeline.start, race.lanes)];
  const [title, subtitle] = callsModel(timeline.start) ? names : names.toReversed();
  const link = h(
    "a",
    { class: "stretched", href: `/runs/${run}`, title: `Open the run of ${title} (${subtitle})` },
    title,
  );
  const element = h(
    "section",
    { class: `lane lane-${number} pressable`, "aria-label": entrantName(number) },
    drawHeader(number, link, subtitle, place),
    board.element,
    h("div", "explorer-boards", list, noExplorers),
    h("footer", {}, status, meter.element, h("p", "clock tabular", clock, h("small", {}, "real time"))),
  );
  /** @type {Map<Branch, ReturnType<typeof drawExplorer>>} */
  const explorerBoards = new Map();

  /** @param {number} raceCursor @param {boolean} animating */
  const show = (raceCursor, animating) => {
    const cursor = lane.cursorAt(raceCursor);
    const finish = timeline.finishAt(cursor);
    const sent = timeline.explorersAt(cursor);
    const shown = sent.slice(-MAX_EXPLORERS);
    const cards = shown.map((branch) => explorerBoards.get(branch) ?? drawExplorer(timeline, branch, pictureUrl));
    if (cards.length !== explorerBoards.size || !shown.every((branch) => explorerBoards.has(branch))) {
      explorerBoards.clear();
      for (const [index, branch] of shown.entries()) explorerBoards.set(branch, cards[index]);
      list.replaceChildren(...cards.map((card) => card.element));
    }
    for (const card of cards) card.show(cursor, animating);
    noExplorers.hidden = cards.length > 0;
    board.show(cursor, animating, LEAD);
    meter.show(cursor);
    const busy = finish ? 0 : sent.filter((branch) => !reportAt(branch, cursor)).length;
    const last = latest(timeline.lead.timedEvents, cursor)?.event ?? timeline.start;
    write(status, busy ? `${count(busy, "explorer")} at work` : activity(last, timeline));
    write(clock, duration(lane.secondsAt(cursor)));
    write(place, finish ? placeOf(lane.result, race.results) : "");
    element.classList.toggle("winner", place.textContent === "1st");
  };
  return { element, show };
}
