/** Sorts a run's events into the narrator's lines, and gives those that a cursor has reached. */

import { LEAD } from "../lib/format.js";
import { countStarted } from "../run/timeline.js";
import { deedOf, lineOf } from "./sentences.js";

/** Milliseconds. Explorers that set out this close together share a line. */
const TOGETHER = 600;

export class Narration {
  /**
   * By branch, in order of time. Of its explorers, the lead's has only that they set out and what they report, which is
   * all that it learns. An outside player sees all of its boards.
   * @type {Map<string, Beat[]>}
   */
  #beats = new Map();
  /** The latest beat of each branch, until its player's next reply or call. @type {Map<string, Beat>} */
  #turns = new Map();
  /** @type {Beat | undefined} */
  #sent;
  #byArcade = false;
  #read = 0;
  /** @type {WeakMap<Beat, {begun: number, known: number, line: NarratedLine}>} */
  #lines = new WeakMap();

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
  }

  /** The last lines of a branch up to a cursor, the newest last. @param {number} cursor @param {string} branch */
  linesAt(cursor, branch, most = 1) {
    const { timedEvents } = this.timeline;
    while (this.#read < timedEvents.length) this.#add(timedEvents[this.#read++]);
    const beats = this.#beats.get(branch) ?? [];
    const reached = countStarted(beats, cursor);
    return beats.slice(Math.max(0, reached - most), reached).map((beat) => this.#line(beat, cursor));
  }

  /** It is the same object for as long as it reads the same. @param {Beat} beat @param {number} cursor */
  #line(beat, cursor) {
    const [begun, known] = [countStarted(beat.timedEvents, cursor), beat.timedEvents.length];
    const made = this.#lines.get(beat);
    if (made?.begun === begun && made.known === known) return made.line;
    const line = lineOf(beat, begun, this.timeline);
    this.#lines.set(beat, { begun, known, line });
    return line;
  }

  /** @param {TimedEvent} timed */
  #add(timed) {
    const { event } = timed;
    if (event.type === "replied" || event.type === "tool_called") this.#turns.delete(event.branch);
    if (event.type === "notice" && event.kind === "adoption") this.#byArcade = true;
    if (event.type === "resumed") this.#byArcade = false;
    // A refused call or a correction is only told of if nothing else was.
    const isAnswer = event.type === "tool_returned" || (event.type === "notice" && event.kind === "correction");
    if (event.type === "moved") this.#addMove(timed, event);
    else if (event.type === "branch_started") this.#addExplorer(timed, event);
    else if (!(isAnswer && this.#turns.has(event.branch)) && deedOf(event, this.timeline)) this.#open(timed);
  }

  /** A move that its family describes has a line of its own. @param {TimedEvent} timed @param {Moved} event */
  #addMove(timed, event) {
    const open = this.#turns.get(event.branch);
    const before = open?.timedEvents.at(-1)?.event;
    const goesOn = before?.type === "moved" && before.adopted === event.adopted;
    if (goesOn && !this.timeline.describeMove(event)) open?.timedEvents.push(timed);
    else this.#open(timed, { adopts: !!event.adopted && !goesOn, byArcade: this.#byArcade && event.branch === LEAD });
  }

  /** @param {TimedEvent} timed @param {BranchStarted} event */
  #addExplorer(timed, { branch, parent }) {
    const together = this.#sent === this.#turns.get(parent) && this.#sent?.timedEvents;
    this.#insert(branch, { time: timed.time, timedEvents: [timed] });
    if (together && timed.time - together[together.length - 1].time <= TOGETHER) together.push(timed);
    else {
      this.#sent = { time: timed.time, timedEvents: [timed] };
      this.#turns.set(parent, this.#sent);
      this.#insert(LEAD, this.#sent);
    }
  }

  /** @param {TimedEvent} timed @param {Partial<Beat>} [more] */
  #open(timed, more) {
    const { branch, type } = timed.event;
    const beat = { time: timed.time, timedEvents: [timed], ...more };
    this.#turns.set(branch, beat);
    this.#insert(branch, beat);
    if (branch !== LEAD && (type === "branch_reported" || this.timeline.external)) this.#insert(LEAD, beat);
  }

  /** @param {string} branch @param {Beat} beat */
  #insert(branch, beat) {
    const beats = this.#beats.get(branch) ?? [];
    beats.splice(countStarted(beats, beat.time), 0, beat);
    this.#beats.set(branch, beats);
  }
}
