/** What is going on, in words for someone who has never met an agent. */

import { isWrongAnswer } from "../boards/board.js";
import { boardNoun, branchName, count, LEAD } from "../lib/format.js";
import { countStarted, lastGroup, latest, movesAt, reportAt } from "../run/timeline.js";

/** @type {Record<Outcome, string>} */
const ENDINGS = {
  solved: "solved the puzzle",
  claimed: "says that it is done. Nothing has checked that",
  gave_up: "gave up",
  out_of_budget: "ran out of budget",
  stopped: "was stopped",
  failed: "could not go on",
  interrupted: "was interrupted",
};

/** @param {Timeline} timeline @param {string} branch */
export function whoIs({ start }, branch) {
  if (branch !== LEAD) return branchName(branch);
  return { external: "The player", planner: "The planner", model: "The agent", plugin: "The plug-in agent" }[
    start.agent_kind
  ];
}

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

/** @param {RunEvent} event @param {Scene} scene */
function activityText(event, scene) {
  const board = boardNoun(scene);
  switch (event.type) {
    case "prompted":
      return "is thinking about what to do next.";
    case "replied":
      if (event.stop === "cut_off") return "ran out of room before it had finished its answer.";
      return event.stop === "refusal" ? "declines to answer." : "has decided what to do.";
    case "hint":
      return "gets a hint from a person.";
    case "checkpoint":
      return "says what it plans to do.";
    case "moved":
      if (event.adopted) return `plays ${branchName(event.adopted)}’s plan on the real board.`;
      return event.branch === LEAD ? "moves on the real board." : "tries moves on its own copy.";
    case "rejected":
      return scene.live ? "tried an action that was refused." : "tried a move that the rules do not allow.";
    case "rewound":
      return event.to ? "takes moves back." : "starts again.";
    case "helper_started":
      return "runs a small program, shut in a sandbox.";
    case "helper_finished":
      return event.status === "ok" ? "reads what its program printed." : "finds that its program failed.";
    case "branch_started":
      return `gets a question, and its own copy of the ${board}.`;
    case "branch_reported":
      if (event.status === "called_off") return "is called off: another explorer has solved it.";
      return scene.live
        ? "reports back. Its moves are tried again, to check them."
        : "reports back. The rules check its moves.";
    case "notice":
      if (event.kind === "differs") return "is told that its copy differs from the original.";
      if (event.kind === "cut_off") return "was cut off, and tries again.";
      if (event.kind === "adoption") return "cannot go on, so the arcade plays a solution that was checked.";
      return event.kind === "retry" ? "waits, and will try again." : "gets a note from the arcade.";
    default:
      return `looks at the ${board}.`;
  }
}

/** @param {Timeline} timeline @param {number} cursor @param {string} focus */
export function caption(timeline, cursor, focus) {
  const [finish, who] = [timeline.finishAt(cursor), whoIs(timeline, focus)];
  const { timedEvents, frames } = timeline.branch(focus);
  const { scene } = timeline.start;
  if (finish && focus === LEAD) {
    const moves = count(movesAt(frames[frames.length - 1]), "move");
    if (isWrongAnswer(timeline.lastScene))
      return `${who} gave a wrong answer at move ${movesAt(frames[frames.length - 1])}.`;
    if (finish.outcome === "claimed") return `${who} ${ENDINGS.claimed}.`;
    if (finish.outcome === "solved" && scene.live) return `${who} solved the task in ${moves}.`;
    return `${who} ${ENDINGS[finish.outcome]} ${finish.outcome === "solved" ? "in" : "after"} ${moves}.`;
  }
  const { event, time } = timedEvents[countStarted(timedEvents, cursor) - 1];
  const sent = focus === LEAD ? group(timeline, cursor).filter(({ frames: [first] }) => time <= first.time) : [];
  const description = timeline.describeMove(event);
  if (!sent.length) return description ? `${who}: ${description.action}` : `${who} ${activityText(event, scene)}`;
  if (timeline.external) return `${who} tries ideas on a copy of the ${boardNoun(scene)}.`;
  if (sent.every((explorer) => reportAt(explorer, cursor)))
    return `Every report is in, and checked${scene.live ? "" : " by the rules"}.`;
  if (sent.length === 1)
    return `${branchName(sent[0].id)} ${activityText(latest(sent[0].timedEvents, cursor)?.event ?? event, scene)}`;
  return `${sent.length} explorers try ideas, each on its own copy. The real ${boardNoun(scene)} stays as it is.`;
}
