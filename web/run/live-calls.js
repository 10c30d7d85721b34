/**
 * The panel under a live board, with a tile for each branch at work: what its model is doing, for how long, and what has
 * arrived. It is no live region, since it changes several times a second.
 */

import { fill, h, onChange, write } from "../lib/dom.js";
import { branchName, count, formatNumber, LEAD, stopwatch, timeSpan } from "../lib/format.js";
import { badge, colourClass } from "../lib/icons.js";
import { onUnmount } from "../lib/lifecycle.js";
import { drawPython } from "./python.js";
import { activity } from "./status-text.js";
import { lastGroup, latest, reportAt } from "./timeline.js";

/** @typedef {import("./progress.js").CallInFlight} CallInFlight */

/** Milliseconds between redraws. */
const TICK = 200;
const MAX_TILES = 8;
/** More than the tallest tile has room for. */
const CODE_LINES = 12;

/** @type {Record<string, string>} */
const TOOLS = {
  act: "Writing moves",
  run_helper: "Writing a helper",
  publish: "Writing a plan",
  explore: "Briefing explorers",
  report: "Writing its report",
};

/** @param {Progress | undefined} progress */
function phaseName(progress) {
  if (!progress) return "Waiting for the model";
  const { phase, tool } = progress;
  if (phase === "calling") return tool && Object.hasOwn(TOOLS, tool) ? TOOLS[tool] : "Calling a tool";
  return { waiting: "Waiting for the provider", thinking: "Thinking", writing: "Writing" }[phase];
}

/** What there is to say while no public text has come. @param {CallInFlight} call @param {Branch} branch */
function factsOf({ prompt, progress }, { timedEvents }) {
  const last = timedEvents.findLast(({ event }) => event.type === "replied")?.event;
  const facts = [
    `Turn ${prompt.turn}, with room for ${count(prompt.reservation.reply_tokens, "token")}.`,
    last?.type === "replied" && `The last reply took ${timeSpan(last.seconds)}.`,
    progress?.phase === "thinking" && "Its reasoning stays private.",
  ];
  return progress?.characters ? [`${count(progress.characters, "character")} so far.`, ...facts] : facts;
}

/** @param {Branch} branch @param {Timeline} timeline */
function drawTile(branch, timeline) {
  const [phase, timer, amount] = [h("b", "phase muted"), h("span", { role: "timer" }), h("small", "amount")];
  const [facts, text, code] = [h("p", "facts muted"), h("p", "text"), h("div", "code")];
  const tile = h(
    "div",
    "flex-column",
    h("p", "status flex-row tabular", badge(branch.id), phase, timer, amount),
    h("div", "arriving flex-column", facts, text, code),
  );
  const element = h("li", { class: colourClass(branch.id), "aria-label": branchName(branch.id) }, tile);
  // A narrow tile has room for only the first word of a phase.
  const showPhase = onChange((/** @type {string} */ name) => {
    const [first] = name.split(" ");
    fill(phase, first, h("span", {}, name.slice(first.length)));
  });
  const showCode = onChange((/** @type {string} */ source) =>
    fill(code, !!source && drawPython(source.trimEnd().split("\n").slice(-CODE_LINES).join("\n"))),
  );
  /** @param {CallInFlight | undefined} call @param {number} cursor */
  const show = (call, cursor) => {
    const { progress } = call ?? {};
    const arriving = !!progress && !!(progress.text.trim() || progress.code);
    element.classList.toggle("in-flight", !!call);
    showPhase(
      call
        ? phaseName(progress)
        : activity((latest(branch.timedEvents, cursor) ?? branch.timedEvents[0]).event, timeline),
    );
    write(timer, call ? stopwatch(call.seconds) : "");
    write(amount, arriving ? `${formatNumber(progress.characters)} characters` : "");
    write(facts, call && !arriving ? factsOf(call, branch).filter(Boolean).join(" ") : "");
    write(text, progress?.text.trim() ?? "");
    showCode(progress?.code ?? "");
  };
  return { element, show };
}

/**
 * The explorers that the lead is waiting for, or else the lead. One that has reported keeps its tile, so that the others
 * stay where they are, unless that leaves no room for one at work.
 * @param {Timeline} timeline @param {number} cursor
 */
function atWork(timeline, cursor) {
  const group = lastGroup(timeline.explorersAt(cursor));
  const busy = group.filter((explorer) => !reportAt(explorer, cursor));
  if (!busy.length) return [timeline.lead];
  return group.length > MAX_TILES ? busy.slice(0, MAX_TILES) : group;
}

/**
 * It goes last in the main board, which reserves its space until the end, whether or not it has anything to show.
 * @param {Playback} playback
 * @param {import("./progress.js").ProgressStore} store
 * @param {Timeline} timeline a lane's, in a race
 * @param {(cursor: number) => number} cursorAt from the playback's clock to the timeline's
 */
export function drawLiveCalls(playback, store, timeline = playback.timeline, cursorAt = (cursor) => cursor) {
  const element = h("ul", { class: "live-calls", "aria-label": "At work now" });
  /** @type {Map<Branch, ReturnType<typeof drawTile>>} */
  let tiles = new Map();
  const showTiles = onChange((/** @type {string} */ ids) => {
    const branches = ids ? ids.split(" ").map((id) => timeline.branch(id)) : [];
    tiles = new Map(branches.map((branch) => [branch, drawTile(branch, timeline)]));
    fill(element, ...[...tiles.values()].map((tile) => tile.element));
  });
  const show = () => {
    const [cursor, { focus }] = [cursorAt(playback.cursor), playback];
    const branches = focus === LEAD ? atWork(timeline, cursor) : [timeline.branch(focus)];
    showTiles(playback.keepingUp && !timeline.finish ? branches.map(({ id }) => id).join(" ") : "");
    for (const [branch, tile] of tiles) tile.show(store.callOf(branch, cursor), cursor);
    if (timeline.finish) clearInterval(ticking);
    if (playback.over) element.remove();
  };
  const ticking = setInterval(show, TICK);
  onUnmount(() => clearInterval(ticking));
  playback.watch(show);
  return element;
}
