/** A race, live or replayed: every entrant side by side, on one clock and one connection. */

import { stopRun } from "../api/client.js";
import { ownerToken } from "../api/credentials.js";
import { follow } from "../api/event-stream.js";
import { getRaceJournal } from "../api/races.js";
import { loadFamily } from "../boards/board.js";
import { drawProblem } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { isModel } from "../lib/format.js";
import { totalCap } from "../race/cap.js";
import { drawDeletedLane, drawLane } from "../race/lane.js";
import { drawStandings, hasMixedModes } from "../race/standings.js";
import { Course } from "../race/timeline.js";
import { drawLiveCalls } from "../run/live-calls.js";
import { Playback } from "../run/playback.js";
import { bindPlaybackKeys, drawTransport } from "../run/playback-controls.js";
import { ProgressStore } from "../run/progress.js";
import { keepPlace } from "../run/saved-position.js";
import { drawStop } from "../run/stop.js";

/** Milliseconds between ticks of a waiting lane's clock. */
const TICK = 500;

/**
 * As they happened. A clock can be set back, so no event goes before an earlier one of its own run.
 * @param {RaceItem[]} items entrant by entrant
 */
function interleave(items) {
  let at = 0;
  const timed = items.map((item, index) => {
    at = Math.max(item.run === items[index - 1]?.run ? at : 0, Date.parse(item.event.at));
    return { item, at };
  });
  return timed.sort((a, b) => a.at - b.at).map(({ item }) => item);
}

/** @param {HTMLElement} main @param {string} id */
export async function show(main, id) {
  const items = await getRaceJournal(id);
  const starts = items.flatMap(({ event }) => (event.type === "run_started" ? [event] : []));
  await loadFamily(starts[0].scene);
  const course = new Course(starts, items[0].lanes);
  for (const item of interleave(items)) course.take(item);
  // It never hurries to catch up: one lane's long plan would make every other lane rush too.
  const playback = new Playback(course, false);
  const models = starts.filter(isModel);
  const live = models.length > 0 && !course.finish;
  // Not a seek, which would count as going back in time.
  if (keepPlace(playback, live) !== "restored" && live) playback.cursor = Math.min(course.now, course.duration);
  bindPlaybackKeys(playback);

  const { level } = course.start;
  document.title = `Race on ${level.title} · Agent Arcade`;
  const stores = course.lanes.map(() => new ProgressStore());
  const lanes = course.results.map((result) => {
    if (result.deleted) return drawDeletedLane(result, course);
    const index = course.lanes.findIndex(({ number }) => number === result.number);
    const lane = course.lanes[index];
    const calls = live
      ? drawLiveCalls(playback, stores[index], lane.timeline, (time) => lane.cursorAt(time))
      : undefined;
    return drawLane(lane, course, calls);
  });
  const standings = drawStandings(course);
  const [lamp, announcement] = [h("span", "lamp"), h("span", { class: "unseen", role: "status" })];
  const problem = drawProblem();
  playback.watch(() => {
    for (const lane of lanes) lane.show(playback.cursor, playback.gliding);
    standings.show();
    write(lamp, course.finish ? (playback.over ? "Ended" : "Playback") : "Live");
    lamp.classList.toggle("live", !course.finish);
    write(announcement, playback.over ? "The race has ended. The results are below the boards." : "");
  });
  const facts = [
    totalCap(models.map(({ price, limits }) => ({ free: price?.source === "free", unpriced: !price, limits }))),
    "Fewest moves wins, then least time.",
    hasMixedModes(course.lanes) && "Modes differ, so this does not compare models.",
  ];
  const runs = starts.map(({ run }) => run);
  const stopAll = runs.every(ownerToken) ? () => Promise.all(runs.map(stopRun)) : undefined;
  const header = h(
    "header",
    {},
    h("div", {}, h("h1", {}, `Race on ${level.title}`, lamp), h("p", "hint", facts.filter(Boolean).join(" "))),
    h(
      "div",
      "actions",
      h("a", { class: "button quiet", href: "#results" }, "Results"),
      h("a", { class: "button", href: `/race?${new URLSearchParams({ level: level.id })}` }, "New race"),
      drawStop(playback, "Stop all", stopAll, problem).element,
    ),
    announcement,
    problem,
  );
  const track = h("div", `track of-${lanes.length}`, ...lanes.map((lane) => lane.element), drawTransport(playback));
  fill(main, h("div", "race", header, track, standings.element));

  /** @type {import("../api/event-stream.js").Feed<RaceItem>} */
  const feed = {
    stream: () => `/api/races/${id}/events?after=${course.place}&progress=true`,
    poll: () => getRaceJournal(id, course.place).then(interleave),
    take(item) {
      course.take(item, playback.cursor);
      playback.wake();
    },
    ended: () => course.finish !== undefined,
    progress: {
      take: ({ run, progress }) => stores[runs.indexOf(run)]?.take(progress),
      clear() {
        for (const store of stores) store.clear();
      },
    },
  };
  const ticking = setInterval(() => playback.wake(), TICK);
  follow(feed).then(() => clearInterval(ticking));
}
