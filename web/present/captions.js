/** What is going on, for someone who has never met an agent: the narrator's line, or a wait that it passes over. */

import { count, LEAD } from "../lib/format.js";
import { teamAtWork, thinking } from "../narrator/sentences.js";
import { lastGroup, latest, reportAt } from "../run/timeline.js";

/** What the rules found when they replayed an explorer's moves. @param {BranchReported} report */
export function reportText({ status, solves, replay }) {
  if (replay.solved) return `✓ Solved in ${count(replay.moves.length, "move")}`;
  if (status === "called_off") return "Called off";
  return solves ? "✗ Its claim was false" : "No solution";
}

/** The explorers that were sent last. @param {Timeline} timeline @param {number} cursor */
export function group(timeline, cursor) {
  const sent = timeline.explorersAt(cursor);
  return timeline.external ? sent.slice(-4) : lastGroup(sent);
}

/**
 * @param {import("../narrator/lines.js").Narration} narration @param {number} cursor @param {string} focus
 * @returns {Pick<NarratedLine, "text" | "spoken">}
 */
export function caption(narration, cursor, focus) {
  const { timeline } = narration;
  const [line] = narration.linesAt(cursor, focus);
  const { event, time = 0 } = latest(timeline.branch(focus).timedEvents, cursor) ?? {};
  const watched = focus === LEAD && !timeline.external ? group(timeline, cursor) : [];
  const sent = watched.filter(({ frames: [first] }) => time <= first.time && !timeline.finishAt(cursor));
  if (!sent.length) return event?.type === "prompted" ? { ...line, text: thinking(timeline, focus) } : line;
  if (sent.length === 1) return caption(narration, cursor, sent[0].id);
  const back = sent.every((explorer) => reportAt(explorer, cursor));
  // The explorers' cards show the reports that the voice reads.
  return { ...line, text: teamAtWork(sent.length, back, timeline.start.scene) };
}
