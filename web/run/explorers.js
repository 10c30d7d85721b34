/** A card with a live mini-board for each explorer. */

import { drawBoard } from "../boards/board.js";
import { fill, h, onChange, write } from "../dom.js";
import { badge, tint } from "../marks.js";
import { branchName, count, figure } from "../words.js";
import { activity, verdict } from "./telling.js";
import { begun, movesAt, poseAt } from "./timeline.js";

/** @typedef {import("./timeline.js").Timeline} Timeline */

const VACANT = {
  explorers: {
    waiting: "When the lead sends explorers, each gets a copy of the board and appears here.",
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
function fate(timeline, branch, cursor) {
  const adopted = (/** @type {Branch} */ { adoptedAt }) => adoptedAt !== undefined && adoptedAt <= cursor;
  if (adopted(branch)) return "Adopted";
  // A snapshot stays open to the end, whatever else is adopted.
  const passed =
    !timeline.external && timeline.explorers.some((other) => other.party >= branch.party && adopted(other));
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
  const board = drawBoard(branch.frames[0].scene, pictureUrl, `${name}’s board`);
  const button = h("button", { title: "Show on the big board", onclick: () => choose(branch.id) }, name);
  const [tag, answer, state, doing] = [h("span", "fate"), h("p", "answer"), h("div", "state"), h("p", "doing")];
  const element = h(
    "li",
    `explorer ${tint(branch.id)}`,
    h("div", "screen", board.element),
    h(
      "div",
      "about",
      h("h3", {}, badge(branch.id), button, tag),
      h("div", "question", h("p", {}, branch.question), answer),
      state,
    ),
  );
  const showState = onChange((/** @type {Branch["report"]} */ report) =>
    fill(state, report ? verdict(report.event) : doing),
  );
  let pose = poseAt(branch, 0, false);

  /** @param {number} cursor @param {boolean} gliding @param {string} focus */
  const show = (cursor, gliding, focus) => {
    const before = pose;
    pose = poseAt(branch, cursor, gliding);
    if (pose.index !== before.index || pose.progress !== before.progress) board.show(pose);
    const report = branch.report && branch.report.time <= cursor ? branch.report : undefined;
    const ended = timeline.finishAt(cursor) !== undefined;
    const frame = branch.frames[pose.index];
    const moves = movesAt(frame);
    const { event } = branch.beats[begun(branch.beats, cursor) - 1];
    showState(report);
    write(answer, report?.event.summary ?? "");
    if (timeline.external)
      write(doing, `Snapshot, no report · ${count(moves, "move")}${frame.solved ? ", solved" : ""}`);
    else if (ended) write(doing, "Ended with the run");
    else write(doing, event.type === "moved" ? `Trying moves: ${figure(moves)}` : activity(event));
    write(tag, fate(timeline, branch, cursor));
    element.classList.toggle("adopted", tag.textContent === "Adopted");
    element.classList.toggle("busy", !report && !ended && !timeline.external);
    element.classList.toggle("solved", frame.solved);
    button.setAttribute("aria-pressed", String(focus === branch.id));
  };
  return { element, show };
}

/** @param {Timeline} timeline @param {PictureUrl} pictureUrl @param {(branch: string) => void} choose */
export function drawExplorers(timeline, pictureUrl, choose) {
  /** @type {ReturnType<typeof drawCard>[]} */
  const cards = [];
  const list = h("ul", "cards");
  const hint = h("p");
  const empty = h(
    "div",
    "vacant",
    h("div", { "aria-hidden": "true" }, ...[1, 2, 3, 4].map((n) => badge(`explorer-${n}`))),
    hint,
  );
  const element = h(
    "section",
    { class: "explorers", "aria-label": "Explorers" },
    h("h2", "unseen", "Explorers"),
    empty,
    list,
  );

  /** @param {number} cursor @param {boolean} gliding @param {string} focus */
  const show = (cursor, gliding, focus) => {
    const sent = timeline.explorers.filter((branch) => branch.frames[0].time <= cursor);
    for (const card of cards.splice(sent.length)) card.element.remove();
    const fresh = sent.slice(cards.length).map((branch) => drawCard(timeline, branch, pictureUrl, choose));
    cards.push(...fresh);
    list.append(...fresh.map((card) => card.element));
    for (const card of cards) card.show(cursor, gliding, focus);
    if (fresh.length) element.scrollTop = element.scrollHeight;
    empty.hidden = sent.length > 0;
    write(hint, VACANT[timeline.external ? "snapshots" : "explorers"][timeline.finishAt(cursor) ? "ended" : "waiting"]);
  };
  return { element, show };
}
