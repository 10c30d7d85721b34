/** Who is ahead, by the runs' real figures and never by the playback. */

import { metricOf } from "../boards/board.js";
import { h, onChange, write } from "../lib/dom.js";
import { callsModel, costName, duration, formatLength, formatNumber, playerName } from "../lib/format.js";
import { update } from "../lib/reconcile.js";
import { table, tableRow } from "../lib/table.js";
import { drawOutcome } from "../run/status-text.js";
import { movesAt } from "../run/timeline.js";
import { drawEntrantBadge, entrantName, entrantTerms, MIXED_MODES } from "./entrants.js";

/** @typedef {import("./timeline.js").Lane} Lane */

const PLACES = ["1st", "2nd", "3rd", "4th"];
const COLUMNS = ["Entrant", "Place", "Outcome", "Moves", "Time", "Cost", "Tokens", "Explorers", "Helpers", "Run"];
const RULE =
  "Those that solve the level are placed by fewest moves, then by least time. Time lost to a provider’s failures or " +
  "in the arcade’s queues is left out. The playback is slowed for watching, so the first board to finish on screen " +
  "need not be the winner.";
const WALKING = "Here turning and walking count as moves, though par is in actions, which leave them out.";
const UNKNOWN = "A deleted entrant’s result was not kept, so no places can be given.";

/** @param {LaneResult} result */
const score = ({ outcome, moves, seconds, hinted }) =>
  outcome === "solved" && !hinted ? { moves: Number(moves), seconds: Number(seconds) } : undefined;

/** @param {LaneResult[]} results */
const incomplete = (results) => results.some(({ deleted, outcome }) => deleted && !outcome);

/** From 0. Only a lane that has solved the level with no hint has one. @param {LaneResult} result @param {LaneResult[]} results */
function rank(result, results) {
  const own = incomplete(results) ? undefined : score(result);
  return (
    own &&
    results.map(score).filter((other) => other && (other.moves - own.moves || other.seconds - own.seconds) < 0).length
  );
}

/** @param {LaneResult} result @param {LaneResult[]} results */
export function placeOf(result, results) {
  const place = rank(result, results);
  if (place === undefined) return result.hinted ? "Hinted: no place" : "";
  return `${PLACES[place]}${results.every(({ outcome }) => outcome) ? "" : " so far"}`;
}

/** @param {Timeline} timeline */
function spendCells({ start, costs, finish }) {
  if (!callsModel(start)) return ["No model", "–"];
  const { cost, atMost, openCost, openAtMost, tokens } = costs.sum();
  const estimate = finish && openCost ? ` + ${costName(openCost, openAtMost)} estimated` : "";
  return [costs.free ? "Free" : costName(cost, atMost) + estimate, formatNumber(tokens)];
}

/** @param {number} number @param {Child} name @param {Child[]} cells */
const drawCells = (number, name, cells) =>
  tableRow(h("div", "flex-row", drawEntrantBadge(number), name), cells, number);

/** @param {LaneResult} result @param {LaneResult[]} results */
function drawDeletedRow(result, results) {
  const { number, outcome, moves, seconds } = result;
  const known = [
    placeOf(result, results) || "–",
    outcome ? drawOutcome(result) : "Unknown",
    moves === null ? "–" : formatNumber(moves),
    seconds === null ? "–" : duration(seconds),
  ];
  const cells = COLUMNS.slice(1).map((_, index) => known[index] ?? "–");
  return drawCells(number, h("span", {}, "Deleted"), cells);
}

/** @param {Lane} lane @param {import("./timeline.js").RaceTimeline} race */
function drawRow(lane, { lanes, results }) {
  const { timeline } = lane;
  const { start, finish, lead, timedEvents } = timeline;
  const name = h("span", {}, playerName(start), h("small", {}, entrantTerms(start, lanes)));
  const [moves, metric] = [formatNumber(movesAt(lead.frames[lead.frames.length - 1])), metricOf(start.scene)];
  const cells = [
    placeOf(lane.result, results) || "–",
    drawOutcome(finish?.event),
    metric === "moves" ? moves : `${moves} (${formatLength(timeline.lastLength, metric)})`,
    lane.result.seconds === null ? "–" : duration(lane.result.seconds),
    ...spendCells(timeline),
    formatNumber(timeline.explorers.length),
    formatNumber(timedEvents.filter(({ event }) => event.type === "helper_started").length),
    h("a", { href: `/runs/${start.run}`, "aria-label": `Open the run of ${entrantName(lane.number)}` }, "Open"),
  ];
  return drawCells(lane.number, name, cells);
}

/** @param {Lane[]} lanes */
export const hasMixedModes = (lanes) => new Set(lanes.map(({ timeline }) => timeline.start.mode)).size > 1;

/** It shows the race as of its latest event, wherever the cursor is. @param {import("./timeline.js").RaceTimeline} race */
export function drawStandings(race) {
  const { lanes } = race;
  const [title, holder] = [h("h2"), h("div")];
  const element = h(
    "section",
    { class: "standings stack panel", id: "results", "aria-label": "Results" },
    title,
    holder,
    hasMixedModes(lanes) && h("p", "alert warn", MIXED_MODES),
    incomplete(race.deleted) && h("p", "alert warn", UNKNOWN),
    h("p", "hint", RULE),
    metricOf(lanes[0].timeline.start.scene) !== "moves" && h("p", "hint", WALKING),
  );
  const redraw = onChange(() => {
    const { results } = race;
    const order = results.toSorted(
      (a, b) => (rank(a, results) ?? results.length) - (rank(b, results) ?? results.length),
    );
    const rows = order.map((result) => {
      const lane = lanes.find(({ number }) => number === result.number);
      return lane ? drawRow(lane, race) : drawDeletedRow(result, results);
    });
    write(title, race.finish ? "Results" : "Standings so far");
    update(holder, table("Each entrant’s figures", COLUMNS, rows));
  });
  return { element, show: () => redraw(race.timedEvents.length) };
}
