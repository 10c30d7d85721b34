/**
 * Several runs' timelines on one clock.
 *
 * A timeline cuts out the time that its own run spent waiting. In a race the others continue meanwhile, so each lane
 * also records where it paused. Only the time in which every lane waited is cut out.
 */

import { countStarted, latest, Timeline } from "../run/timeline.js";

/** A lane pauses this long before the event that it is waiting for. */
const EPSILON = 0.001;

export class Lane {
  /** Stretches of unbroken play: `time` on the race's clock is `from` on the lane's. */
  #segments = [{ time: 0, from: 0 }];

  /** @param {RunStarted} start @param {number} number from 1 */
  constructor(start, number) {
    this.timeline = new Timeline(start);
    this.number = number;
  }

  /** On the race's clock. */
  get end() {
    return this.#raceTime(this.timeline.duration);
  }

  /** @returns {LaneResult} */
  get result() {
    const { start, finish, hints } = this.timeline;
    const { outcome = null, moves = null } = finish?.event ?? {};
    // Trace format 1 recorded only real time.
    const seconds = finish ? (finish.event.seconds ?? this.secondsAt(this.timeline.duration)) : null;
    return { number: this.number, deleted: false, run: start.run, outcome, moves, seconds, hinted: hints.length > 0 };
  }

  /** @param {RunEvent} event @param {number} present @returns {TimedEvent} on the race's clock */
  add(event, present) {
    if (present > this.end) this.#segments.push({ time: present, from: this.timeline.duration });
    this.timeline.add(event);
    const timed = this.timeline.timedEvents[event.seq - 1];
    return { ...timed, time: this.#raceTime(timed.time) };
  }

  /** @param {number} cursor on the race's clock */
  cursorAt(cursor) {
    if (cursor >= this.end) return this.timeline.duration;
    const next = countStarted(this.#segments, cursor);
    const { time, from } = this.#segments[next - 1];
    // Half an epsilon makes up for rounding, so that a step lands on its event.
    return Math.min(
      from + cursor - time + EPSILON / 2,
      (this.#segments[next]?.from ?? Number.POSITIVE_INFINITY) - EPSILON,
    );
  }

  /** Real seconds since the start, as of a cursor on the lane's own clock. @param {number} cursor */
  secondsAt(cursor) {
    const { start, playedEvents, duration, finish } = this.timeline;
    const then = Date.parse((this.timeline.finishAt(cursor) ?? latest(playedEvents, cursor)?.event ?? start).at);
    return ((!finish && cursor >= duration ? Math.max(then, Date.now()) : then) - Date.parse(start.at)) / 1000;
  }

  /** @param {number} laneTime */
  #raceTime(laneTime) {
    const { time, from } = this.#segments.findLast((segment) => segment.from <= laneTime) ?? this.#segments[0];
    return time + (laneTime - from);
  }
}

/** To a playback it is one timeline, which has the events of all lanes and finishes with the last of them. */
export class RaceTimeline extends Timeline {
  /** The wall clock with its idle stretches cut out. */
  #present = 0;
  #latest;

  /** @param {RunStarted[]} starts @param {LaneResult[]} [all] given once a run has been deleted */
  constructor(starts, all = []) {
    super(starts[0]);
    const numberOf = (/** @type {string} */ id) => all.find(({ run }) => run === id)?.number;
    this.lanes = starts.map((start, index) => new Lane(start, numberOf(start.run) ?? index + 1));
    this.deleted = all.filter(({ deleted }) => deleted);
    this.#latest = Date.parse(starts[0].at);
  }

  /** Of every entrant, deleted or not. */
  get results() {
    return [...this.lanes.map(({ result }) => result), ...this.deleted].sort((a, b) => a.number - b.number);
  }

  /** Where a stream or a poll goes on from. */
  get place() {
    return this.lanes.map(({ timeline }) => timeline.timedEvents.length).join(",");
  }

  /** Where the race is now, for a viewer who comes in the middle. */
  get now() {
    return this.#present + Math.max(0, Date.now() - this.#latest);
  }

  /** Ignores an event that it already has. @param {RaceItem} item @param {number} notBefore what a viewer has watched */
  take({ run, event }, notBefore = 0) {
    const lane = this.lanes.find(({ timeline }) => timeline.start.run === run);
    if (!lane || event.seq <= lane.timeline.timedEvents.length) return;
    const waited = Math.max(0, Date.parse(event.at) - this.#latest);
    this.#latest += waited;
    this.#present = Math.min(this.duration, this.#present + waited);
    const timed = lane.add(event, Math.max(this.#present, notBefore));
    this.timedEvents.push(timed);
    this.playedEvents.splice(countStarted(this.playedEvents, timed.time), 0, timed);
    this.duration = Math.max(this.duration, lane.end);
    if (event.type === "run_finished" && this.lanes.every(({ timeline }) => timeline.finish))
      this.finish = { event, time: this.duration, length: 0 };
  }
}
