/** The tree of branches: the lead with a map of them all, and under it a card with a live board for each explorer. */

import { drawBoard } from "../boards/board.js";
import { fill, focusButton, h, onChange, write } from "../lib/dom.js";
import { branchName, count, formatNumber, LEAD } from "../lib/format.js";
import { badge, colourClass } from "../lib/icons.js";
import { drawBranchMap } from "./branch-map.js";
import { drawClaim } from "./journal/event-text.js";
import { activity, NOTICES, saysDiffers } from "./status-text.js";
import { countStarted, isAdopted, latest, movesAt, poseAt, reportAt } from "./timeline.js";

/** The newest cards get their boards at once, and the others when they are scrolled to. */
const EAGER_BOARDS = 4;

const EMPTY_TEXTS = {
  explorers: {
    waiting: "When the lead sends explorers, each gets its own copy and appears here.",
    ended: "The lead sent no explorers in this run.",
  },
  snapshots: {
    waiting: "When the player opens a snapshot of the board, it appears here.",
    ended: "The player opened no snapshots in this run.",
  },
};

/**
 * Whether the lead took an explorer's plan, as far as is known at the cursor.
 * @param {Timeline} timeline
 * @param {Branch} branch
 * @param {number} cursor
 */
function adoptionStatus(timeline, branch, cursor) {
  if (isAdopted(branch, cursor)) return "Adopted";
  // A snapshot stays open to the end, whatever else is adopted.
  const passed =
    !timeline.external && timeline.explorers.some((other) => other.group >= branch.group && isAdopted(other, cursor));
  return passed || timeline.finishAt(cursor) ? "Not adopted" : "";
}

/**
 * @param {Timeline} timeline
 * @param {Branch} branch
 * @param {PictureUrl} pictureUrl
 * @param {(branch: string) => void} choose
 */
function drawCard(timeline, branch, pictureUrl, choose) {
  const name = branchName(branch.id);
  const holder = h("div", "holder");
  /** @type {Drawing | undefined} */
  let board;
  let pose = poseAt(branch, 0, false);
  const drawBoardOnce = () => {
    if (board) return;
    board = drawBoard(branch.frames[0].scene, pictureUrl, `${name}’s board`);
    board.show(pose);
    holder.append(board.element);
  };
  const button = focusButton(name, () => choose(branch.id));
  const [tag, answer, state] = [h("span", "adoption"), h("p", "answer line-clamp"), h("div", "state")];
  const [doing, worstMove] = [h("p", "status-text tabular"), h("p", "worst-move")];
  const question = h("div", "question muted", h("p", "line-clamp", branch.question), answer);
  const differs = h("p", { class: "status-text warn", hidden: true }, `! ${NOTICES.differs}`);
  const card = h(
    "div",
    `explorer panel pressable ${colourClass(branch.id)}`,
    h("div", "board-frame", holder, tag),
    h("div", "about flex-column", h("h3", "wrap-row", badge(branch.id), button), question, differs, state),
    worstMove,
  );
  const showState = onChange((/** @type {ReturnType<typeof reportAt>} */ report) =>
    fill(state, report ? drawClaim(report) : doing),
  );
  let shown = "";

  /** @param {number} cursor @param {boolean} animating @param {string} focus */
  const show = (cursor, animating, focus) => {
    pose = poseAt(branch, cursor, animating);
    const [passed, adoption] = [countStarted(branch.timedEvents, cursor), adoptionStatus(timeline, branch, cursor)];
    const ended = timeline.finishAt(cursor) !== undefined;
    // Most cards of a long run do not change from frame to frame.
    const key = `${passed} ${pose.progress} ${adoption} ${ended} ${focus === branch.id}`;
    if (key === shown) return;
    shown = key;
    board?.show(pose);
    const report = reportAt(branch, cursor);
    const frame = branch.frames[pose.index];
    const moves = movesAt(frame);
    const { event } = branch.timedEvents[passed - 1];
    showState(report);
    differs.hidden = !frame.scene.live || !branch.timedEvents.slice(0, passed).some((one) => saysDiffers(one.event));
    write(answer, report ? timeline.withNames(report, report.summary) : "");
    if (timeline.external) write(doing, `Snapshot · ${count(moves, "move")}${frame.solved ? ", solved" : ""}`);
    else if (ended) write(doing, "Ended with the run");
    else write(doing, event.type === "moved" ? `Trying moves: ${formatNumber(moves)}` : activity(event, timeline));
    write(tag, adoption);
    card.classList.toggle("adopted", adoption === "Adopted");
    card.classList.toggle("busy", !report && !ended && !timeline.external);
    card.classList.toggle("solved", frame.solved);
    button.setAttribute("aria-pressed", String(focus === branch.id));
  };
  return { element: h("li", {}, card), worstMove, drawBoardOnce, show };
}

/**
 * @param {Playback} playback
 * @param {PictureUrl} pictureUrl
 * @param {(branch: string) => void} choose
 */
export function drawExplorers(playback, pictureUrl, choose) {
  const { timeline } = playback;
  /** Cached once drawn, so that scrubbing to and fro builds no board twice. @type {ReturnType<typeof drawCard>[]} */
  const cards = [];
  /** @type {(branch: string) => Child} */
  let worstMoveOf = () => undefined;
  const [list, hint, totals] = [h("ul", "cards"), h("p"), h("small", "tabular")];
  const lead = focusButton("Lead", () => choose(LEAD));
  const map = drawBranchMap(playback);
  const badges = [1, 2, 3, 4].map((n) => badge(`explorer-${n}`));
  const empty = h("div", "no-explorers centered muted", h("div", { "aria-hidden": "true" }, ...badges), hint);
  const scroller = h("div", "explorer-list", empty, list);
  const element = h(
    "section",
    { class: "explorers", "aria-label": "Branches" },
    h("h2", "visually-hidden", "Branches"),
    h("div", "lead-card panel pressable who-0", h("h3", "flex-row", badge(LEAD), lead, totals), map.element),
    scroller,
  );
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) cards.find((card) => card.element === target)?.drawBoardOnce();
    }
  });
  /** The newest card stays in sight, or the one in focus. */
  const reveal = onChange((/** @type {HTMLElement | undefined} */ card) => {
    if (!card) return;
    const { offsetTop, offsetHeight } = card;
    scroller.scrollTop = Math.min(
      offsetTop,
      Math.max(scroller.scrollTop, offsetTop + offsetHeight - scroller.clientHeight),
    );
  });

  /** @param {number} cursor @param {boolean} animating @param {string} focus */
  const show = (cursor, animating, focus) => {
    map.show();
    element.classList.toggle("playing", playback.playing);
    if (playback.scrubbing) return;
    const sent = timeline.explorersAt(cursor);
    for (const branch of sent.slice(cards.length)) {
      const card = drawCard(timeline, branch, pictureUrl, choose);
      fill(card.worstMove, worstMoveOf(branch.id));
      cards.push(card);
      observer.observe(card.element);
    }
    while (list.children.length > sent.length) list.lastChild?.remove();
    list.append(...cards.slice(list.children.length, sent.length).map((card) => card.element));
    for (const card of cards.slice(0, sent.length)) card.show(cursor, animating, focus);
    for (const card of cards.slice(0, sent.length).slice(-EAGER_BOARDS)) card.drawBoardOnce();
    lead.setAttribute("aria-pressed", String(focus === LEAD));
    const moves = count(movesAt(latest(timeline.lead.frames, cursor) ?? timeline.lead.frames[0]), "move");
    write(totals, `${moves} · ${count(sent.length, timeline.external ? "snapshot" : "explorer")}`);
    empty.hidden = sent.length > 0;
    write(
      hint,
      EMPTY_TEXTS[timeline.external ? "snapshots" : "explorers"][timeline.finishAt(cursor) ? "ended" : "waiting"],
    );
    reveal(cards[focus === LEAD ? sent.length - 1 : sent.indexOf(timeline.branch(focus))]?.element);
  };
  /** Puts what a review found on each card. @param {typeof worstMoveOf} worstMoves */
  const grade = (worstMoves) => {
    worstMoveOf = worstMoves;
    for (const [index, card] of cards.entries()) fill(card.worstMove, worstMoveOf(timeline.explorers[index].id));
  };
  return { element, show, grade };
}
