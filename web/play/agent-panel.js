/** The agent that shares a board: who made each move, its latest plan and its snapshots. */

import { describeMove, shortMoveName } from "../boards/board.js";
import { fill, h } from "../lib/dom.js";
import { branchName, count, formatNumber, joinFacts, joinMoves, playerName } from "../lib/format.js";
import { badge } from "../lib/icons.js";
import { movesAt } from "../run/timeline.js";

/** The latest of each are shown. The full run has the rest. */
const [TURNS, MOVES, SNAPSHOTS] = [4, 24, 3];

/** The moves that were not undone, split wherever the other player took over. @param {Frame[]} frames */
function turnsOf(frames) {
  /** @type {Frame[][]} */
  const turns = [];
  for (const frame of frames.slice(1)) {
    if (turns.at(-1)?.[0].by === frame.by) turns[turns.length - 1].push(frame);
    else turns.push([frame]);
  }
  return turns;
}

/** @param {Frame[]} turn */
function drawTurn(turn) {
  const [{ by, sinceRewind: first }, last] = [turn[0], turn[turn.length - 1].sinceRewind];
  const moves = turn
    .slice(-MOVES)
    .map(({ move, scene }) => describeMove(scene)?.action ?? shortMoveName(scene, move ?? ""));
  return h(
    "li",
    `by-${by}`,
    h("b", {}, by === "agent" ? "Agent" : "You"),
    h("span", "line-clamp", `${turn.length > MOVES ? "… " : ""}${joinMoves(moves)}`),
    h("small", {}, first === last ? formatNumber(first) : `${formatNumber(first)}–${formatNumber(last)}`),
  );
}

/** @param {Branch} branch */
function drawSnapshot({ id, question, frames, adoptedAt }) {
  const frame = frames[frames.length - 1];
  const facts = [count(movesAt(frame), "move"), frame.solved && "solved", adoptedAt !== undefined && "adopted"];
  const name = h("span", { class: "line-clamp", title: question }, question || branchName(id));
  return h("li", {}, badge(id), name, h("small", {}, joinFacts(...facts)));
}

/** @param {string} title @param {Child} content */
const part = (title, content) => h("div", {}, h("h3", "muted", title), content);

/** Hidden until an agent has joined. @param {import("./game.js").Game} game */
export function drawAgentPanel(game) {
  const [name, parts] = [h("h2"), h("div", "stack")];
  // In a tab of its own, since a browser agent's tools need this one.
  const link = h("a", { target: "_blank" }, "Watch the full run");
  const header = h("header", "wrap-row spread", name, link);
  const element = h("section", { class: "agent-panel stack", hidden: true }, header, parts);
  const refresh = () => {
    const { timeline, frames } = game;
    if (!timeline || !game.shared) return;
    const { start, explorers, timedEvents } = timeline;
    const note = timedEvents.findLast(({ event }) => event.type === "checkpoint")?.event;
    const plan = note?.type === "checkpoint" && timeline.withNames(note, note.plan || note.observation);
    const turns = turnsOf(frames).slice(-TURNS).map(drawTurn);
    element.hidden = false;
    link.href = `/runs/${start.run}`;
    fill(name, start.agent_name ? playerName(start) : "An agent has joined");
    fill(
      parts,
      part("Latest moves", turns.length ? h("ol", "turns", ...turns) : h("p", "hint", "None yet. You can both play.")),
      !!plan && part("Its plan", h("p", { class: "plan line-clamp", title: plan }, plan)),
      explorers.length > 0 &&
        part("Its snapshots", h("ol", "snapshots", ...explorers.slice(-SNAPSHOTS).map(drawSnapshot))),
    );
  };
  refresh();
  return { element, refresh };
}
