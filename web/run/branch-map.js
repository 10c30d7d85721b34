/** A map of the run in time: the lead's line, explorers leaving it, and adopted plans coming back to it. */

import { fill, h, onChange, set, svg } from "../lib/dom.js";
import { branchName, LEAD } from "../lib/format.js";
import { colourClass } from "../lib/icons.js";
import { latest } from "./timeline.js";

/** The map's width, the distance between lanes, and how far a line runs while it changes lanes. */
const [WIDTH, GAP, BEND] = [1000, 10, 22];
const MIN_LANES = 4;

/** @param {Branch} branch */
function endOf({ timedEvents, adoptedAt }) {
  return Math.max(timedEvents[timedEvents.length - 1].time, adoptedAt ?? 0);
}

/** Each explorer takes the first lane that is free. @param {Branch[]} explorers */
function lanesOf(explorers) {
  /** @type {number[]} */
  const busyUntil = [];
  const lanes = new Map([[LEAD, 0]]);
  for (const branch of explorers) {
    const free = busyUntil.findIndex((time) => time < branch.frames[0].time);
    const lane = free < 0 ? busyUntil.length : free;
    busyUntil[lane] = endOf(branch);
    lanes.set(branch.id, lane + 1);
  }
  return lanes;
}

/** It repeats what the cards and the scrubber offer, so it is for pointers only. @param {Playback} playback */
export function drawBranchMap(playback) {
  const { timeline } = playback;
  const map = svg("svg", { preserveAspectRatio: "none" });
  const element = h("div", { class: "branch-map", "aria-hidden": "true" }, map);
  element.onclick = ({ target, clientX }) => {
    const { left, width } = element.getBoundingClientRect();
    const time = ((clientX - left) / width) * timeline.duration;
    const branch = timeline.branch(/** @type {Element} */ (target).closest("g")?.dataset.branch ?? LEAD);
    playback.goTo(
      latest(branch.id === LEAD ? timeline.playedEvents : branch.timedEvents, time) ?? branch.timedEvents[0],
      branch.id,
    );
  };

  const redraw = onChange(() => {
    const lanes = lanesOf(timeline.explorers);
    const x = (/** @type {number} */ time) => (WIDTH * time) / timeline.duration;
    const y = (/** @type {string} */ branch) => GAP * (lanes.get(branch) ?? 0);
    /** @param {string} name @param {string} d */
    const line = (name, d) => svg("path", { class: name, d });
    const branches = timeline.explorers.map(({ id, timedEvents, adoptedAt }) => {
      const [{ event, time }, level] = [timedEvents[0], y(id)];
      const [from, to] = [x(time), x(timedEvents[timedEvents.length - 1].time)];
      const bend = Math.min(BEND, to - from);
      const parent = y(event.type === "branch_started" ? event.parent : LEAD);
      const work = `M${from} ${parent}V${level - GAP / 2}Q${from} ${level} ${from + bend} ${level}H${to}`;
      const back = x(adoptedAt ?? 0);
      return svg(
        "g",
        { class: colourClass(id), "data-branch": id },
        svg("title", {}, branchName(id)),
        line("reach", work),
        line("work", work),
        adoptedAt !== undefined &&
          line("return", `M${to} ${level}H${Math.max(to, back - BEND)}Q${back} ${level} ${back} ${level - GAP / 2}V0`),
        line("stop", `M${to} ${level}h0`),
      );
    });
    const adopted = timeline.lead.timedEvents.flatMap(({ event, time, length }) =>
      event.type === "moved" && event.adopted ? [{ from: event.adopted, d: `M${x(time)} 0H${x(time + length)}` }] : [],
    );
    const taken = [...new Set(adopted.map(({ from }) => from))].map((id) =>
      line(`taken ${colourClass(id)}`, adopted.map(({ from, d }) => (from === id ? d : "")).join("")),
    );
    const depth = Math.max(MIN_LANES, ...lanes.values());
    set(map, { viewBox: `0 ${-GAP / 2} ${WIDTH} ${(depth + 1) * GAP}` });
    fill(map, ...branches, line("main", `M0 0H${WIDTH}`), ...taken);
  });
  const show = () => {
    redraw(timeline.timedEvents.length);
    // Not a custom property, which every line of the map would inherit and be styled afresh for.
    map.style.clipPath = `inset(-4px ${100 - (100 * playback.cursor) / timeline.duration}% -4px -4px)`;
  };
  return { element, show };
}
