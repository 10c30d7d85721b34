/** What a branch is doing, or how a run ended, in a few words. */

import { canFork } from "../lib/config.js";
import { h } from "../lib/dom.js";
import { boardNoun, branchName, LEAD, OUTCOMES } from "../lib/format.js";

export const REPORTS = {
  reported: "Reported back",
  called_off: "Called off",
  out_of_turns: "Ran out of turns",
  out_of_budget: "Ran out of budget",
  failed: "Failed",
};
export const NOTICES = {
  info: "Note",
  retry: "Retrying",
  wait: "Waiting",
  correction: "Bad call",
  cut_off: "Cut off at the reply limit",
  adoption: "Playing a verified solution",
  new_conversation: "New conversation",
  differs: "The rebuilt copy differs",
  error: "Error",
};

/** Whether it says that a live world, rebuilt for a branch, did not come out the same. @param {RunEvent} event */
export const saysDiffers = (event) => event.type === "notice" && event.kind === "differs";

/** @param {Outcome} outcome */
export const toneOf = (outcome) => (outcome === "solved" ? "good" : outcome === "failed" ? "bad" : "warn");

/** Empty unless the ending is another's fault. @param {Cause | null | undefined} cause */
export const faultName = (cause) =>
  cause === "provider" ? "due to the provider" : cause === "service" ? "due to the arcade" : "";

/** How a run ended, or that it has not. @param {{outcome: Outcome | null, cause?: Cause | null} | undefined} run */
export function drawOutcome(run) {
  if (!run?.outcome) return h("span", "status-tag live", "Live");
  return h("b", toneOf(run.outcome), [OUTCOMES[run.outcome], faultName(run.cause)].filter(Boolean).join(", "));
}

/** What a branch is busy with, given its latest event. @param {RunEvent} event @param {Timeline} timeline */
export function activity(event, { start }) {
  switch (event.type) {
    case "prompted":
      return `Waiting for the model, turn ${event.turn}`;
    case "moved":
      if (event.adopted) return `Playing ${branchName(event.adopted)}’s plan`;
      return event.branch === LEAD ? "Moving" : "Trying moves";
    case "checkpoint":
      return "Sharing a plan";
    case "helper_started":
      return "Running a helper";
    case "helper_finished":
      return "Reading the helper’s output";
    case "replied":
      // What cannot be copied is real, and a person approves each action on it.
      return canFork(start) ? "Acting on the reply" : "Acting, or waiting for approval";
    case "tool_returned":
      return "A call was not run";
    case "resumed":
      return "Going on from an earlier attempt";
    case "rejected":
      return event.drag ? "A drag missed" : "A move was refused";
    case "rewound":
      return event.to ? "Going back" : "Starting over";
    case "notice":
      if (event.kind === "retry") return "Waiting to retry";
      if (event.kind === "wait") return "Waiting for its turn";
      return ["cut_off", "adoption", "differs"].includes(event.kind) ? NOTICES[event.kind] : "Reading a notice";
    case "branch_reported":
      return REPORTS[event.status];
    case "run_finished":
      return OUTCOMES[event.outcome];
    default:
      return `Looking at the ${boardNoun(start.scene)}`;
  }
}

export const HELPER_ENDS = {
  ok: "Helper answered",
  error: "Helper raised an error",
  timeout: "Helper ran out of time",
  memory: "Helper ran out of memory",
  output_limit: "Helper printed too much",
  unavailable: "No sandbox for the helper",
};
