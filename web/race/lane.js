/** One entrant: its board, its explorers, and its figures at the cursor. */

import { picturesOf } from "../api/client.js";
import { drawBoard } from "../boards/board.js";
import { h, write } from "../lib/dom.js";
import { branchName, count, duration, isModel, LEAD, lessonsName, MODES, playerName } from "../lib/format.js";
import { badge, tint } from "../lib/icons.js";
import { drawMeter } from "../run/cost-meter.js";
import { drawStage } from "../run/main-board.js";
import { activity } from "../run/status-text.js";
import { latest, movesAt, poseAt } from "../run/timeline.js";
import { drawBib, entrantName } from "./entrants.js";
import { placeOf } from "./standings.js";

/** @typedef {import("../run/timeline.js").Timeline} Timeline */

/** The newest explorers are shown. */
const SCOUTS = 4;

/** @param {Branch} branch @param {number} cursor */
const reportAt = ({ report }, cursor) => (report && report.time <= cursor ? report.event : undefined);

/** @param {Timeline} timeline @param {Branch} branch @param {PictureUrl} pictureUrl */
function drawScout(timeline, branch, pictureUrl) {
  const board = drawBoard(branch.frames[0].scene, pictureUrl, `${branchName(branch.id)}’s board`);
  const state = h("span");
  const figures = h(
    "p",
    { title: "Its moves so far. A tick marks a plan that solves the board." },
    badge(branch.id),
    state,
  );
  const link = { href: `/runs/${timeline.start.run}#e${branch.beats[0].event.seq}`, title: branch.question };
  const element = h("li", tint(branch.id), h("a", link, h("div", "screen", board.element), figures));
  let shown = "";
  /** @param {number} cursor @param {boolean} gliding */
  const show = (cursor, gliding) => {
    const pose = poseAt(branch, cursor, gliding);
    if (shown !== `${pose.index} ${pose.progress}`) board.show(pose);
    shown = `${pose.index} ${pose.progress}`;
    const report = reportAt(branch, cursor);
    const adopted = branch.adoptedAt !== undefined && branch.adoptedAt <= cursor;
    const working = timeline.finishAt(cursor) ? "Ended" : pose.index ? movesAt(branch.frames[pose.index]) : "…";
    const nothing = report?.status === "called_off" ? "Called off" : "✗ None";
    const found = report?.replay.solved ? `✓ ${report.replay.moves.length}` : nothing;
    write(state, adopted ? "Adopted" : report ? found : String(working));
    element.classList.toggle("adopted", adopted);
  };
  return { element, show };
}

/** @param {LaneResult} result @param {import("./timeline.js").Course} course */
export function drawDeletedLane(result, course) {
  const { number } = result;
  const place = h("span", "place");
  const element = h(
    "section",
    { class: `lane lane-${number} deleted`, "aria-label": entrantName(number) },
    h("header", {}, drawBib(number), h("div", {}, h("h2", {}, "Deleted"), h("small", {}, entrantName(number))), place),
    h("p", "hint", "This entrant’s run was deleted, or has expired."),
  );
  const show = () => {
    write(place, placeOf(result, course.results));
    element.classList.toggle("winner", place.textContent === "1st");
  };
  return { element, show };
}

/** @param {import("./timeline.js").Lane} lane @param {import("./timeline.js").Course} course @param {HTMLElement} [liveCalls] */
export function drawLane(lane, course, liveCalls) {
  const { timeline, number } = lane;
  const { run, mode } = timeline.start;
  const pictureUrl = picturesOf(run);
  const [stage, meter] = [drawStage(timeline, pictureUrl, () => {}), drawMeter(timeline)];
  if (liveCalls) stage.element.append(liveCalls);
  const [place, doing, clock, list] = [h("span", "place"), h("p", "doing"), h("b"), h("ul")];
  const vacant = h(
    "p",
    "hint",
    ["team", "explorers"].includes(mode) ? "No explorer sent" : "No explorers in this mode",
  );
  // Only its mode tells one planner from another.
  const names = [
    playerName(timeline.start),
    [`${MODES[mode].title} mode`, lessonsName(timeline.start)].filter(Boolean).join(" · "),
  ];
  const [title, subtitle] = isModel(timeline.start) ? names : names.toReversed();
  const name = h(
    "h2",
    {},
    h("a", { class: "stretched", href: `/runs/${run}`, title: `Open the run of ${title}` }, title),
  );
  const element = h(
    "section",
    { class: `lane lane-${number} pressable`, "aria-label": entrantName(number) },
    h("header", {}, drawBib(number), h("div", {}, name, h("small", {}, subtitle)), place),
    stage.element,
    h("div", "scouts", list, vacant),
    h("footer", {}, doing, meter.element, h("p", "clock", clock, h("small", {}, "real time"))),
  );
  /** @type {Map<Branch, ReturnType<typeof drawScout>>} */
  const scouts = new Map();

  /** @param {number} raceCursor @param {boolean} gliding */
  const show = (raceCursor, gliding) => {
    const cursor = lane.cursorAt(raceCursor);
    const finish = timeline.finishAt(cursor);
    const sent = timeline.explorers.filter((branch) => branch.frames[0].time <= cursor);
    const shown = sent.slice(-SCOUTS);
    const cards = shown.map((branch) => scouts.get(branch) ?? drawScout(timeline, branch, pictureUrl));
    if (cards.length !== scouts.size || !shown.every((branch) => scouts.has(branch))) {
      scouts.clear();
      for (const [index, branch] of shown.entries()) scouts.set(branch, cards[index]);
      list.replaceChildren(...cards.map((card) => card.element));
    }
    for (const card of cards) card.show(cursor, gliding);
    vacant.hidden = cards.length > 0;
    stage.show(cursor, gliding, LEAD);
    meter.show(cursor);
    const busy = finish ? 0 : sent.filter((branch) => !reportAt(branch, cursor)).length;
    const last = latest(timeline.lead.beats, cursor)?.event ?? timeline.start;
    write(doing, busy ? `${count(busy, "explorer")} at work` : activity(last));
    write(clock, duration(lane.secondsAt(cursor)));
    write(place, finish ? placeOf(lane.result, course.results) : "");
    element.classList.toggle("winner", place.textContent === "1st");
  };
  return { element, show };
}
