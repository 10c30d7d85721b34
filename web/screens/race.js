/** A race, live or replayed: every entrant side by side, on one clock and one connection. */

import { follow } from "../api/event-stream.js";
import { ownerToken } from "../api/owner-tokens.js";
import { getRaceJournal } from "../api/races.js";
import { stopRun } from "../api/runs.js";
import { loadFamily } from "../boards/board.js";
import { drawProblem } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { callsModel } from "../lib/format.js";
import { setTitle } from "../lib/header.js";
import { totalCap } from "../race/entrants.js";
import { drawDeletedLane, drawLane } from "../race/lane.js";
import { drawStandings, hasMixedModes } from "../race/standings.js";
import { RaceTimeline } from "../race/timeline.js";
import { drawLiveCalls } from "../run/live-calls.js";
import { Playback } from "../run/playback.js";
import { bindPlaybackKeys, drawPlaybackControls } from "../run/playback-controls.js";
import { ProgressStore } from "../run/progress.js";
import { persistPosition } from "../run/saved-position.js";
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
  const race = new RaceTimeline(starts, items[0].lanes);
  for (const item of interleave(items)) race.take(item);
  // It never speeds up to catch up: one lane's long plan would speed up every other lane too.
  const playback = new Playback(race, false);
  const live = starts.some(callsModel) && !race.finish;
  // Not a seek, which would count as going back in time.
  if (persistPosition(playback, live) !== "restored" && live) playback.cursor = Math.min(race.now, race.duration);
  bindPlaybackKeys(playback);

  const { level } = race.start;
  setTitle(`Race on ${level.title}`);
  const stores = race.lanes.map(() => new ProgressStore());
  const lanes = race.results.map((result) => {
    if (result.deleted) return drawDeletedLane(result, race);
    const index = race.lanes.findIndex(({ number }) => number === result.number);
    const lane = race.lanes[index];
    const calls = live
      ? drawLiveCalls(playback, stores[index], lane.timeline, (time) => lane.cursorAt(time))
      : undefined;
    return drawLane(lane, race, calls);
  });
  const standings = drawStandings(race);
  const [tag, announcement] = [h("span", "status-tag"), h("span", { class: "visually-hidden", role: "status" })];
  const problem = drawProblem();
  playback.watch(() => {
    for (const lane of lanes) lane.show(playback.cursor, playback.animating);
    standings.show();
    write(tag, race.finish ? (playback.over ? "Ended" : "Playback") : "Live");
    tag.classList.toggle("live", !race.finish);
    write(announcement, playback.over ? "The race has ended. The results are below the boards." : "");
  });
  const spenders = race.lanes.flatMap(({ timeline: { start, costs } }) =>
    callsModel(start) ? { free: costs.free, unpriced: !start.price, limits: start.limits } : [],
  );
  const facts = [
    totalCap(spenders),
    "Fewest moves wins, then least time.",
    hasMixedModes(race.lanes) && "Modes differ, so this does not compare models.",
  ];
  const runs = starts.map(({ run }) => run);
  const stopAll = runs.every(ownerToken) ? () => Promise.all(runs.map(stopRun)) : undefined;
  const header = h(
    "header",
    "wrap-row spread",
    h("div", {}, h("h1", "flex-row", `Race on ${level.title}`, tag), h("p", "hint", facts.filter(Boolean).join(" "))),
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
  const laneGrid = h("div", `race-lanes of-${lanes.length}`, ...lanes.map((lane) => lane.element));
  laneGrid.append(drawPlaybackControls(playback));
  fill(main, h("div", "race stack", header, laneGrid, standings.element));

  /** @type {import("../api/event-stream.js").Feed<RaceItem>} */
  const feed = {
    stream: () => `/api/races/${id}/events?after=${race.place}&progress=true`,
    poll: () => getRaceJournal(id, race.place).then(interleave),
    take(item) {
      race.take(item, playback.cursor);
      playback.requestRender();
    },
    ended: () => race.finish !== undefined,
    progress: {
      take: ({ run, progress }) => stores[runs.indexOf(run)]?.take(progress),
      clear() {
        for (const store of stores) store.clear();
      },
    },
  };
  const ticking = setInterval(() => playback.requestRender(), TICK);
  follow(feed).then(() => clearInterval(ticking));
}
