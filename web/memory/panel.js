/** What the lead had in memory at the cursor: its last turns, its working notes, and what lasts between runs. */

import { nameMove } from "../boards/board.js";
import { drawProblem, taskButton } from "../lib/actions.js";
import { fill, h, onChange } from "../lib/dom.js";
import { count, joinFacts } from "../lib/format.js";
import { withSheets } from "../lib/stylesheets.js";
import { countStarted } from "../run/timeline.js";
import { KINDS, sourceOf } from "./entries.js";

const [TURNS, NOTES, MOVES] = [3, 4, 8];
const NOTHING = { lesson: "No lessons at this point.", note: "No earlier run has left a note." };

/** A turn without its moves. @param {RunEvent} event */
function deedOf(event) {
  switch (event.type) {
    case "rejected":
      return `Refused: ${event.reason}`;
    case "checkpoint":
      return "Published a note.";
    case "remembered":
      return "Kept a lesson.";
    case "helper_started":
      return "Ran a helper.";
    default:
      return undefined;
  }
}

/**
 * The latest first. A model's turn begins with its prompt, and a plug-in's with its look at the board.
 * @param {Timeline} timeline @param {RunEvent[]} events the lead's
 */
function lastTurns(timeline, events) {
  /** @type {{number: number, events: RunEvent[]}[]} */
  const turns = [];
  for (const event of events) {
    const now = turns.at(-1)?.number ?? 0;
    const ofModel = event.type === "prompted" ? event.turn : now;
    const number = timeline.start.plugin ? now + Number(event.type === "observed") : ofModel;
    if (number > now) turns.push({ number, events: [] });
    turns.at(-1)?.events.push(event);
  }
  return turns
    .slice(-TURNS)
    .reverse()
    .map(({ number, events: own }) => {
      const moves = own.filter((event) => event.type === "moved");
      const names = moves.slice(0, MOVES).map((event) => nameMove(timeline.sceneAt(event), event.move));
      const played =
        moves.length > 0 &&
        `Played ${count(moves.length, "move")}: ${names.join(", ")}${moves.length > MOVES ? "…" : "."}`;
      const deeds = own.flatMap((event) => timeline.withNames(event, deedOf(event) ?? "") || []);
      return h(
        "li",
        {},
        h("b", {}, `Turn ${number} `),
        [played, ...new Set(deeds)].filter(Boolean).join(" ") || "No move.",
      );
    });
}

/** @param {Timeline} timeline @param {RunEvent[]} events */
function workingNotes(timeline, events) {
  const inherited = (timeline.start.fork?.notes ?? []).map((note) => [note, "From the run that it continues"]);
  const own = events
    .filter((event) => event.type === "checkpoint")
    .slice(-NOTES)
    .map((event) => {
      const facts = joinFacts(
        event.plan && `Plan: ${event.plan}`,
        event.hypothesis && `Hypothesis: ${event.hypothesis}`,
      );
      return [event.observation, facts].map((text) => timeline.withNames(event, text));
    });
  return [...inherited, ...own]
    .slice(-NOTES)
    .reverse()
    .map(([text, facts]) => h("li", {}, text, h("small", {}, facts)));
}

/** @param {string} title @param {HTMLElement[]} items @param {string} nothing */
const drawPart = (title, items, nothing) =>
  h("section", {}, h("h3", {}, title), items.length ? h("ul", {}, ...items) : h("p", "hint", nothing));

/** @param {MemoryEntry} entry @param {boolean} isNew */
const drawEntry = (entry, isNew) =>
  h("li", isNew ? "new" : "", entry.text, h("small", {}, isNew ? "New in this run" : sourceOf(entry)));

/** @param {Recall} recall @param {RunSummary} [run] */
function aboutOf({ name, inherited }, run) {
  if (inherited) return `A copy of “${name}”, from the run that this one continues. This run keeps nothing.`;
  return run?.sweep
    ? "The memory of this entry in its sweep, which began empty."
    : `The memory “${name}”, as this run had it.`;
}

/** @param {HTMLElement} element @param {Timeline} timeline @param {Recall} recall @param {RunSummary} [run] left out in an exported file */
export function fillMemoryPanel(element, timeline, recall, run) {
  const [parts, problem] = [h("div", "parts"), drawProblem()];
  const edit = async () => (await withSheets("memory/editor.js", import("./editor.js"))).openEditor(recall.name);
  const header = h("header", "flex-row spread", h("p", "hint", aboutOf(recall, run)));
  fill(element, header, problem, parts);
  if (run && !run.sweep && !run.imported && !recall.inherited)
    import("../api/memories.js")
      .then(({ ownsMemoryOf }) => ownsMemoryOf(run))
      .then((owns) => owns && header.append(taskButton("", problem, edit, "Edit or clear")))
      .catch(() => {});

  const draw = onChange((/** @type {number} */ passed) => {
    const events = timeline.lead.timedEvents.slice(0, passed).map(({ event }) => event);
    /** @type {MemoryEntry[]} */
    const written = events.flatMap((event) => {
      if (event.type === "run_finished") return event.kept?.filter(({ kind }) => kind === "note") ?? [];
      return event.type === "remembered" ? [{ kind: "lesson", text: event.lesson }] : [];
    });
    const [lessons, notes] = KINDS.map(([kind, title]) => {
      const entries = [...recall.entries, ...written].filter((entry) => entry.kind === kind).reverse();
      return drawPart(
        title,
        entries.map((entry) => drawEntry(entry, written.includes(entry))),
        NOTHING[kind],
      );
    });
    fill(
      parts,
      drawPart("Last turns", lastTurns(timeline, events), "No turn yet."),
      drawPart("Working notes", workingNotes(timeline, events), "No note at this point."),
      lessons,
      notes,
    );
  });
  return (/** @type {number} */ cursor) => draw(countStarted(timeline.lead.timedEvents, cursor));
}
