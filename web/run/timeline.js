/**
 * A run's events, laid out in time for watching.
 *
 * The journal gets a batch of moves in one instant, and one explorer's batch after another's. Here each branch has a
 * clock of its own, so explorers move side by side, and the lead goes on once they are done. An event's time depends
 * only on the events before it: a live view and a replay agree, and the cursor is just a number of milliseconds.
 */

import { describeMove, firstFrame, lengthOf, loadFamily, rendererOf, withThingNames } from "../boards/board.js";
import { merge } from "../boards/scene-patch.js";
import { isExternal, LEAD } from "../lib/format.js";
import { RunCosts } from "./costs.js";

/** Milliseconds to take in each kind of event. @type {Record<Exclude<RunEvent["type"], "moved">, number>} */
const EVENT_LENGTHS = {
  run_started: 500,
  resumed: 900,
  prompted: 400,
  replied: 250,
  tool_called: 0,
  tool_returned: 700,
  observed: 1,
  checkpoint: 900,
  remembered: 900,
  rejected: 700,
  rewound: 400,
  branch_started: 500,
  branch_reported: 700,
  helper_started: 700,
  helper_finished: 350,
  hint: 900,
  notice: 500,
  run_finished: 0,
};
/** Between explorers that are sent together. */
const STAGGER = 220;
/** The slowest that an explorer moves. With its speeding up, no batch of its moves takes over eight seconds. */
const EXPLORER_PACE = 200;
/** How much longer a move takes when a cursor must travel, press and drag. */
const DRAG_FACTOR = 2.6;
/** Long enough to watch the drag and then see its mark. */
const MISS_LENGTH = 1500;

/** The event that an event continues, when it comes next on its branch. @type {Record<string, string>} */
const CONTINUES = { helper_finished: "helper_started" };

/**
 * How many of `items`, which are in order of time, have begun.
 * @param {{time: number}[]} items
 * @param {number} cursor
 */
export function countStarted(items, cursor) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].time <= cursor) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {Branch} branch
 * @param {number} cursor
 * @param {boolean} animating whether to show a move under way
 * @returns {Pose}
 */
export function poseAt({ frames }, cursor, animating) {
  const index = Math.max(0, countStarted(frames, cursor) - 1);
  const { time, length, move, drag } = frames[index];
  return {
    frames,
    index,
    progress: animating && (move || drag) && cursor < time + length ? (cursor - time) / length : 1,
  };
}

/** The last of `items` that has begun. @template {{time: number}} T @param {T[]} items @param {number} cursor */
export const latest = (items, cursor) => /** @type {T | undefined} */ (items[countStarted(items, cursor) - 1]);

/** The moves that lead to a frame, without those that were undone. @param {Frame} frame */
export const movesAt = ({ sinceRewind, beforeRewind = 0 }) => beforeRewind + sinceRewind;

/** @param {RunEvent} before @param {RunEvent} event */
function continues(before, event) {
  if (before.type === "moved" && event.type === "moved")
    return before.by === event.by && before.adopted === event.adopted;
  // A plug-in agent's calls overlap, so the next reply may be another prompt's.
  if (before.type === "prompted" && event.type === "replied") return before.call === event.call;
  return before.type === CONTINUES[event.type];
}

/** An explorer's report, once the cursor has reached it. @param {Branch} branch @param {number} cursor */
export const reportAt = ({ report }, cursor) => (report && report.time <= cursor ? report.event : undefined);

/** @param {Branch} branch @param {number} cursor */
export const isAdopted = ({ adoptedAt }, cursor) => adoptedAt !== undefined && adoptedAt <= cursor;

/** Those that were sent together with the last. @param {Branch[]} explorers */
export const lastGroup = (explorers) => explorers.filter(({ group }) => group === explorers.at(-1)?.group);

/** @param {RunEvent} event */
const givesAgentState = (event) =>
  event.type === "checkpoint"
    ? !!(event.goal || event.hypothesis) || event.confidence != null
    : event.type === "observed" && !!event.lessons;

export class Timeline {
  /** In the journal's order: `timedEvents[seq - 1]`. @type {TimedEvent[]} */
  timedEvents = [];
  /** Those that are played back, in order of time. @type {TimedEvent[]} */
  playedEvents = [];
  /** In the order that they were sent. @type {Branch[]} */
  explorers = [];
  /** In order of time. @type {Entry[]} */
  entries = [];
  /** A person's hints come at any time, so they are no part of what the lead is doing. @type {TimedEvent[]} */
  hints = [];
  /** @type {Map<string, Branch>} */
  branches = new Map();
  /** @type {TimedEvent<RunFinished> | undefined} */
  finish;
  duration = 0;
  /** Whether any branch has a goal, a hypothesis, a confidence or lessons to show. */
  hasAgentState = false;
  /** The wall clock with its idle stretches cut out. Nothing new is placed before it. */
  #present = 0;
  /** @type {Map<string, number>} */
  #clocks = new Map();
  /** @type {Map<string, Entry>} */
  #latest = new Map();

  /** Who has called a tool, or given a name. @type {Set<Mover>} */
  #callers = new Set();
  /** @type {(() => void)[]} */
  #playerWatchers = [];

  /** @param {RunStarted} start */
  constructor(start) {
    this.start = start;
    if (start.agent_name) this.#callers.add("agent");
    this.external = isExternal(start);
    this.costs = new RunCosts(start);
    this.lead = this.#open(LEAD, start.scene, 0, "", 0);
    this.add(start);
  }

  /** The start, with who has played so far, as a run's summary has it. */
  get player() {
    /** @type {PlayedBy} */
    const by = !this.#callers.has("agent") ? "person" : this.#callers.has("person") ? "both" : "agent";
    return { ...this.start, played_by: this.external ? by : null };
  }

  /** Calls now, and whenever someone joins the game. @param {() => void} watcher */
  watchPlayer(watcher) {
    this.#playerWatchers.push(watcher);
    watcher();
  }

  /** The board on which an event's branch stood at that event. @param {RunEvent} event */
  sceneAt({ branch, seq }) {
    const { frames } = this.branch(branch);
    return (latest(frames, this.timedEvents[seq - 1].time) ?? frames[0]).scene;
  }

  /** A text of an event, with the page's names for the explorers and things that it calls by id. @param {RunEvent} event @param {string} text */
  withNames(event, text) {
    return withThingNames(this.sceneAt(event), text.replace(/\bexplorer-(\d+)\b/g, "Explorer $1"));
  }

  /** @param {string} id */
  branch(id) {
    return this.branches.get(id) ?? this.lead;
  }

  /** The explorers that were sent up to a cursor. @param {number} cursor @param {number} [since] */
  explorersAt(cursor, since = 0) {
    return this.explorers.filter(({ frames: [{ time }] }) => since <= time && time <= cursor);
  }

  /** The moves on every board up to a cursor, with those that were undone. @param {number} cursor */
  movesInAllBranches(cursor) {
    return [this.lead, ...this.explorers].reduce((sum, { frames }) => sum + (latest(frames, cursor)?.played ?? 0), 0);
  }

  /** The real board as it last stood. */
  get lastScene() {
    return this.lead.frames[this.lead.frames.length - 1].scene;
  }

  /** The moves that led to it, in the metric that games are compared in. */
  get lastLength() {
    return this.lead.frames[this.lead.frames.length - 1].counted ?? 0;
  }

  /** @param {number} cursor */
  finishAt(cursor) {
    return this.finish && this.finish.time <= cursor ? this.finish.event : undefined;
  }

  /** A move's description, if its family gives one. @param {RunEvent} event */
  describeMove(event) {
    return event.type === "moved" ? describeMove(this.branch(event.branch).revisions[event.revision].scene) : undefined;
  }

  /** @param {RunEvent} event */
  add(event) {
    const waited = Date.parse(event.at) - Date.parse(this.timedEvents.at(-1)?.event.at ?? event.at);
    this.#present = Math.min(this.duration, this.#present + Math.max(0, waited));
    if ("by" in event && !this.#callers.has(event.by)) {
      this.#callers.add(event.by);
      for (const watcher of this.#playerWatchers) watcher();
    }
    if (event.type === "branch_started") this.#fork(event);
    const branch = this.branch(event.branch);
    // One outside player takes turns on all of its boards, so nothing of theirs happens side by side.
    const time = branch === this.lead || this.external ? this.duration : this.#clock(branch.id);
    if (this.#isQuiet(event)) {
      this.timedEvents.push({ event, time, length: 0 });
      return;
    }
    const entry = this.#entryFor(event, time);
    const length = this.#length(event, entry.timedEvents.length);
    const timed = { event, time, length };
    for (const list of [this.timedEvents, event.type === "hint" ? this.hints : branch.timedEvents, entry.timedEvents])
      list.push(timed);
    this.playedEvents.splice(countStarted(this.playedEvents, time), 0, timed);
    this.#clocks.set(branch.id, time + length);
    this.duration = Math.max(this.duration, time + length);
    this.costs.add(event, time);
    this.hasAgentState ||= givesAgentState(event);

    const last = branch.frames[branch.frames.length - 1];
    if (event.type === "moved") {
      const { move, solved, patch, adopted, drag } = event;
      const [scene, sinceRewind] = [merge(last.scene, patch), last.sinceRewind + 1];
      const played = (last.played ?? 0) + 1;
      const counted = (last.counted ?? 0) + lengthOf(scene, [move]);
      this.#revise(branch, { ...last, scene, time, length, move, sinceRewind, played, counted, solved, drag });
      if (adopted) this.branch(adopted).adoptedAt ??= time;
    } else if (event.type === "rejected" && event.drag) {
      branch.frames.push({ ...last, time, length: length * 0.6, move: null, drag: event.drag });
    } else if (event.type === "rewound") {
      const then = branch.revisions[event.to];
      this.#revise(branch, {
        ...firstFrame(merge(last.scene, event.patch), time),
        beforeRewind: movesAt(then),
        played: last.played,
        counted: then.counted,
        solved: then.solved,
      });
    } else if (event.type === "branch_reported") branch.report = { event, time, length };
    else if (event.type === "run_finished") this.finish = { event, time, length };
  }

  /**
   * A tool call is shown by its effects, or by the correction that a model gets. An outside player's that was not run
   * has neither.
   * @param {RunEvent} event
   */
  #isQuiet(event) {
    if (event.type !== "tool_returned") return event.type === "tool_called";
    return !this.external || !["invalid", "not_run"].includes(event.status);
  }

  /** @param {Branch} branch @param {Frame} frame */
  #revise({ frames, revisions }, frame) {
    frames.push(frame);
    revisions.push(frame);
  }

  /** @param {string} branch */
  #clock(branch) {
    return Math.max(this.#present, this.#clocks.get(branch) ?? 0);
  }

  /** @param {string} id @param {Scene} scene @param {number} time @param {string} question @param {number} group */
  #open(id, scene, time, question, group) {
    /** @type {Branch} */
    const branch = { id, question, group, timedEvents: [], frames: [], revisions: [] };
    this.#revise(branch, firstFrame(scene, time));
    this.branches.set(id, branch);
    this.#clocks.set(id, time);
    return branch;
  }

  /** @param {BranchStarted} event */
  #fork({ branch, parent, question: asked }) {
    const { frames, timedEvents } = this.branch(parent);
    const question = withThingNames(frames[frames.length - 1].scene, asked);
    const time = this.external ? this.duration : this.#clock(parent);
    this.explorers.push(this.#open(branch, frames[frames.length - 1].scene, time, question, timedEvents.length));
    this.#clocks.set(parent, time + STAGGER);
    this.#latest.delete(parent);
  }

  /** @param {RunEvent} event @param {number} time */
  #entryFor(event, time) {
    const { branch } = event;
    const open = this.#latest.get(branch);
    if (open && continues(open.timedEvents[open.timedEvents.length - 1].event, event)) return open;
    /** @type {Entry} */
    const entry = { time, branch, timedEvents: [] };
    this.entries.splice(countStarted(this.entries, time), 0, entry);
    if (event.type !== "hint") this.#latest.set(branch, entry);
    return entry;
  }

  /** @param {RunEvent} event @param {number} played events before it in its entry */
  #length(event, played) {
    if (event.type === "moved") return this.#moveLength(event, played) * (event.drag ? DRAG_FACTOR : 1);
    return event.type === "rejected" && event.drag ? MISS_LENGTH : EVENT_LENGTHS[event.type];
  }

  /**
   * An adopted plan's length is known, so its pace is even. Any other batch gathers speed.
   * @param {Moved} event
   * @param {number} played moves before it in the batch
   */
  #moveLength({ adopted, branch }, played) {
    const { pace, explorerPace = Math.min(pace, EXPLORER_PACE) } = rendererOf(this.start.scene);
    const planned = adopted && this.branch(adopted).report?.event.replay.moves.length;
    if (planned) return pace / (1 + planned / 45) ** 0.85;
    return branch === LEAD ? pace / (1 + played / 25) : explorerPace / (1 + played / 40) ** 2;
  }
}

/** Also loads the family's renderer, which a timeline needs. @param {RunEvent[]} events from the run's start */
export async function timelineOf([first, ...rest]) {
  const start = /** @type {RunStarted} */ (first);
  await loadFamily(start.scene);
  const timeline = new Timeline(start);
  for (const event of rest) timeline.add(event);
  return timeline;
}
