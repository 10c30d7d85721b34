/** Each event in words. The journal, the explorers' cards and the trace all use these texts. */

import { explainRefusal, hasMoveNames, nameMove } from "../../boards/board.js";
import { h } from "../../lib/dom.js";
import {
  agentName,
  boardNoun,
  branchName,
  costName,
  count,
  descriptionText,
  dragName,
  duration,
  formatNumber,
  joinFacts,
  LEAD,
  lessonsName,
  modeName,
  moverName,
  OUTCOMES,
  percent,
} from "../../lib/format.js";
import { withSheets } from "../../lib/stylesheets.js";
import { costsAtMost } from "../costs.js";
import { drawPython } from "../python.js";
import { explorersName, ownPrompts, roleFacts } from "../roles.js";
import { HELPER_ENDS, NOTICES, REPORTS, toneOf } from "../status-text.js";
import { movesAt } from "../timeline.js";
import { searchableFold, textIn } from "./highlight.js";
import { observedText } from "./observed-text.js";

/** @typedef {{title: string, aside?: string, tone?: "good" | "bad" | "warn", body?: Child[]}} EventText */

const RESULTS = {
  ok: "Result",
  error: "Result, with an error",
  final: "Last result",
  invalid: "Bad call",
  not_run: "Call not run",
  unfinished: "Call cut short",
};
const CAUSES = {
  agent: "the agent",
  limit: "a limit of the run or the model",
  provider: "the provider, so this is not the agent’s loss",
  service: "the arcade, so this is not the agent’s loss",
  person: "a person",
};
const LOSSES = { retries: "to the provider’s failures", queues: "in queues", stops: "between attempts" };
/** @type {Record<string, EventText["tone"]>} */
const NOTICE_TONES = { info: undefined, wait: undefined, adoption: "good", error: "bad" };
const STOPS = {
  done: "",
  cut_off: ", cut off",
  context_full: ", context full",
  malformed: ", malformed",
  refusal: ", refusing",
};
/** @type {Record<string, string | undefined>} */
const SANDBOXES = { wasm: "WebAssembly", docker: "Docker", none: "no" };
const UNCHECKED = "This is the agent’s own word. Nothing has checked it, and it does not count as solved.";
const EXCERPT = { lines: 4, characters: 200 };

/** @param {string} text */
const prose = (text) => text.trim() !== "" && h("p", {}, text);

/** @param {string} name @param {string | false | null | undefined} text */
const labelled = (name, text) => !!text && h("p", {}, h("b", {}, `${name}: `), text);

/** @param {{cause: Cause | null}} ending */
const causeOf = ({ cause }) => labelled("Ended by", cause ? CAUSES[cause] : "unknown, since its trace does not say");

/** @param {RunFinished} end */
function timeTaken({ seconds, lost }) {
  const reasons = /** @type {(keyof typeof LOSSES)[]} */ (Object.keys(LOSSES));
  const parts = reasons.flatMap((why) => (lost && lost[why] >= 1 ? [`${duration(lost[why])} ${LOSSES[why]}`] : []));
  const text = `${duration(seconds ?? 0)} on the agent’s clock. Not counted: ${parts.join(", ")}.`;
  return parts.length > 0 && h("p", "hint", text);
}

/** A live world's description does not show how its move was written. @param {MoveDescription} description @param {Moved} event @param {Timeline} timeline */
export function drawMoveResult({ outcome, finds }, { move }, { start }) {
  const written = start.scene.live ? [h("code", {}, move), " "] : [];
  return h("span", "move-result", ...written, outcome, ...finds.map((find) => h("span", "find", find)));
}

/** @param {string} text */
const listing = (text) => h("pre", {}, text);

/** @param {string} summary @param {string[]} texts @param {() => Child[]} [content] */
const fold = (summary, texts, content = () => texts.map(listing)) =>
  searchableFold(summary, () => texts.join("\n"), content);

const loadDetails = () => withSheets("run/journal/detail-dialog.js", import("./detail-dialog.js"));

/** @param {string} output @returns {Child[]} */
function excerpt(output) {
  const text = output.trimEnd();
  const head = text.split("\n", EXCERPT.lines).join("\n").slice(0, EXCERPT.characters);
  if (!text) return [h("p", "hint", "It printed nothing.")];
  return head === text ? [listing(text)] : [listing(`${head}…`), fold("All output", [text])];
}

/** @param {PictureRef[]} pictures @param {PictureUrl} pictureUrl */
function gallery(pictures, pictureUrl) {
  const buttons = pictures.map((picture) =>
    h(
      "button",
      { title: "See it at full size", onclick: async () => (await loadDetails()).showPicture(picture, pictureUrl) },
      h("img", { src: pictureUrl(picture.hash), alt: picture.label || "Picture", loading: "lazy" }),
    ),
  );
  return buttons.length > 0 && h("div", "pictures wrap-row", ...buttons);
}

/**
 * What an explorer claimed, beside what the engine found when it replayed the moves.
 * @param {BranchReported} report
 */
export function drawClaim({ status, solves, replay }) {
  const moves = count(replay.moves.length, "move");
  let found = replay.moves.length ? `${moves}, not solved` : "no moves";
  if (replay.solved) found = `solved in ${moves}`;
  else if (replay.error) found = `refused after ${moves}`;
  const noClaim = status === "called_off" ? "none, called off" : "none";
  const claim = solves === null ? noClaim : solves ? "solves it" : "does not solve it";
  const tone = replay.solved ? "good" : solves || replay.error ? "bad" : "";
  return h(
    "dl",
    "verdict",
    h("dt", {}, "Claim"),
    h("dd", {}, claim),
    h("dt", {}, "Replay"),
    h("dd", tone, `${{ good: "✓ ", bad: "✗ ", "": "" }[tone]}${found}`),
  );
}

/** @param {BranchReported} report */
export const endedWell = ({ status }) => status === "reported" || status === "called_off";

/** @param {string} name */
const toolName = (name) => name.replaceAll("_", " ");

/** @param {{name: string, arguments: string}} call */
const callText = (call) => `${call.name} ${call.arguments}`;

/** @param {Replied} reply */
function replyCost(reply) {
  if (reply.price?.source === "free") return "free";
  if (reply.cost_usd !== null) return costName(reply.cost_usd, costsAtMost(reply));
  return reply.price ? "cost estimated" : "cost unknown";
}

/** @param {Fork} fork @returns {Child[]} */
function inheritance({ seq, branch, moves, notes }) {
  const board = branch === LEAD ? "the real board" : `${branchName(branch)}’s board`;
  return [
    prose(
      `Forked from event ${formatNumber(seq)} of another run, on ${board}, ${count(moves.length, "move")} into the level.`,
    ),
    notes.length > 0 && fold(`${count(notes.length, "note")} taken over`, notes),
  ];
}

/** @param {string} title @param {MemoryEntry[] | null} [entries] */
const memoryFold = (title, entries) =>
  !!entries?.length &&
  fold(
    `${title} (${entries.length})`,
    entries.map(({ text }) => text),
  );

/**
 * @param {RunEvent} event
 * @param {PictureUrl} pictureUrl
 * @param {Timeline} timeline
 * @returns {EventText}
 */
function describeEvent(event, pictureUrl, timeline) {
  const { external } = timeline;
  const named = (/** @type {string | null | undefined} */ text) => timeline.withNames(event, text ?? "");
  switch (event.type) {
    case "run_started": {
      const facts = roleFacts({ effort: event.effort, sampling: event.roles.lead?.sampling });
      const mode = modeName(timeline.player);
      const terms = mode ? ` ${[mode, ...facts, lessonsName(event) && "no lessons"].filter(Boolean).join(", ")}.` : "";
      const explorers = explorersName(event);
      const body = [
        prose(`${agentName(timeline.player)}.${terms}${explorers ? ` ${explorers}.` : ""}`),
        labelled("Goal", event.scene.live && /** @type {LiveScene} */ (event.scene).about.goal),
        memoryFold("Recalled", event.memory?.entries),
        ...ownPrompts(event).map(({ title, text }) => fold(`Own prompt: ${title}`, [text])),
      ];
      const made = `Arcade version ${event.version ?? "unknown"} · prompts ${event.prompts_hash ?? "unknown"}`;
      if (event.agent_kind === "model") body.push(h("p", "hint", made));
      if (event.plugin) body.push(h("p", "hint", `From ${event.plugin}`));
      return { title: `Started ${event.level.title}`, body: [...body, ...(event.fork ? inheritance(event.fork) : [])] };
    }
    case "prompted": {
      const sent = () => [
        event.system !== null && listing(event.system),
        ...event.messages.flatMap(({ text, pictures }) => [listing(text), gallery(pictures, pictureUrl)]),
      ];
      const texts = [event.system ?? "", ...event.messages.map(({ text }) => text)];
      const body = [event.messages.length > 0 && fold("Prompt", texts, sent)];
      return { title: "Asked the model", aside: `turn ${event.turn} · call ${event.call}`, body };
    }
    case "replied": {
      const { usage, tool_calls: calls } = event;
      const tokens = usage
        ? `${formatNumber(usage.input)} in · ${formatNumber(usage.output)} out · ` +
          `cache ${formatNumber(usage.cache_read)} read, ${formatNumber(usage.cache_write)} written`
        : "The server reported no usage";
      const details = [
        !!event.reasoning_tokens && `${formatNumber(event.reasoning_tokens)} of the output was reasoning`,
        event.first_token_seconds !== null && `first token after ${duration(event.first_token_seconds)}`,
      ];
      return {
        title: `Model replied${STOPS[event.stop]}`,
        aside: joinFacts(!!timeline.start.plugin && `call ${event.call}`, replyCost(event), duration(event.seconds)),
        tone: event.stop === "done" ? undefined : "warn",
        body: [
          prose(event.text),
          labelled("Category", event.refusal?.category?.replaceAll("_", " ")),
          labelled("Explanation", event.refusal?.explanation),
          calls.length > 0 &&
            fold(`Called ${calls.map((call) => toolName(call.name)).join(", ")}`, calls.map(callText)),
          h("p", "hint", joinFacts(tokens, ...details)),
        ],
      };
    }
    case "resumed":
      return {
        title: "Went on from an earlier attempt",
        body: [prose("The events above were played, and paid for, before this trial was cut short.")],
      };
    case "tool_called":
      return {
        title: `Called ${toolName(event.name)}`,
        aside: `tool call ${event.tool_call}`,
        body: [event.arguments !== "{}" && fold("Arguments", [event.arguments])],
      };
    case "tool_returned": {
      const tone = event.status === "ok" || event.status === "final" ? undefined : "warn";
      return { title: RESULTS[event.status], aside: `tool call ${event.tool_call}`, tone, body: excerpt(event.text) };
    }
    case "observed": {
      // A search looks at a large board once, and then only at what changed.
      const texts = event.edits?.map((edit) => edit.insert) ?? [event.text];
      const board = fold("Observation", texts, () => [listing(observedText(event, timeline))]);
      return {
        title: `Saw the ${boardNoun(timeline.start.scene)}`,
        body: [board, gallery(event.pictures, pictureUrl)],
      };
    }
    case "hint":
      return { title: "Hint from a person", aside: "the run no longer ranks", tone: "warn", body: [prose(event.text)] };
    case "remembered":
      return { title: "Kept a lesson", aside: "for later runs", body: [prose(event.lesson)] };
    case "checkpoint":
      return {
        title: "Plan",
        body: [
          event.observation !== "" && h("p", "seen muted", named(event.observation)),
          prose(named(event.plan)),
          labelled("Goal", named(event.goal)),
          labelled("Hypothesis", named(event.hypothesis)),
          labelled("Confidence", event.confidence != null && percent(event.confidence)),
        ],
      };
    case "moved": {
      const aside = joinFacts(
        event.drag && dragName(event.drag),
        event.adopted && `from ${branchName(event.adopted)}`,
        moverName(event.by, external),
        event.solved && "solves it",
      );
      return { title: `Moved ${event.move}`, aside };
    }
    case "rejected": {
      const [title, attempt] = event.drag ? ["Drag missed", dragName(event.drag)] : ["Move refused", event.move];
      const scene = timeline.sceneAt(event);
      const words = hasMoveNames(scene)
        ? [h("b", {}, `${nameMove(scene, event.move)}. `), explainRefusal(scene, event.move, event.reason)]
        : [h("code", {}, attempt), ` ${event.reason}`];
      return { title, tone: "bad", body: [h("p", {}, ...words)] };
    }
    case "rewound": {
      const moves = movesAt(timeline.branch(event.branch).revisions[event.to]);
      return { title: moves ? `Went back to move ${moves}` : "Went back to the start" };
    }
    case "branch_started": {
      const name = branchName(event.branch);
      return {
        title: external ? `Opened a snapshot as ${name}` : `${name} set out`,
        body: [prose(named(event.question))],
      };
    }
    case "branch_reported": {
      const { status, summary, replay, moves } = event;
      return {
        title: REPORTS[status],
        aside: status === "called_off" ? "another explorer solved it" : undefined,
        tone: endedWell(event) ? undefined : "warn",
        body: [
          prose(named(summary)),
          !endedWell(event) && causeOf(event),
          drawClaim(event),
          prose(named(replay.error)),
          moves !== "" && fold("Moves", [moves]),
        ],
      };
    }
    case "helper_started": {
      const lines = count(event.code.trimEnd().split("\n").length, "line");
      const code = fold(`Python, ${lines}`, [event.code], () => [drawPython(event.code)]);
      return {
        title: `Ran helper ${event.helper}`,
        aside: `${SANDBOXES[event.sandbox] ?? event.sandbox} sandbox`,
        body: [code],
      };
    }
    case "helper_finished": {
      const tone = event.status === "ok" ? undefined : "bad";
      return { title: HELPER_ENDS[event.status], aside: duration(event.seconds), tone, body: excerpt(event.output) };
    }
    case "notice": {
      const tone = event.kind in NOTICE_TONES ? NOTICE_TONES[event.kind] : "warn";
      return { title: NOTICES[event.kind], tone, body: [prose(named(event.text))] };
    }
    case "run_finished":
      return {
        title: OUTCOMES[event.outcome],
        aside: count(event.moves, "move"),
        tone: toneOf(event.outcome),
        body: [
          prose(named(event.reason)),
          event.outcome === "claimed" ? h("p", "hint", UNCHECKED) : event.outcome !== "solved" && causeOf(event),
          memoryFold("Kept in its memory", event.kept),
          timeTaken(event),
        ],
      };
  }
}

/** @param {EventText} text */
export function drawEventText({ title, aside, tone, body = [] }) {
  const head = h("p", "head wrap-row spread", h("b", tone ?? {}, title), !!aside && h("small", {}, aside));
  return h("div", "event-text", head, ...body);
}

/** @type {Partial<Record<RunEvent["type"], string>>} */
const DETAIL_BUTTONS = { prompted: "What the model saw", observed: "Full size", helper_started: "Beside its output" };

/**
 * An event's text, with the button that opens it at full size.
 * @param {RunEvent} event @param {Timeline} timeline @param {PictureUrl} pictureUrl
 */
export function drawEvent(event, timeline, pictureUrl) {
  const text = describeEvent(event, pictureUrl, timeline);
  const name = DETAIL_BUTTONS[event.type];
  const onclick = async () => (await loadDetails()).showEvent(event, timeline, pictureUrl);
  const description = timeline.describeMove(event);
  if (description && event.type === "moved")
    return drawEventText({
      ...text,
      title: description.action,
      body: [h("p", {}, drawMoveResult(description, event, timeline))],
    });
  if (!name) return drawEventText(text);
  const [first, ...rest] = text.body ?? [];
  return drawEventText({ ...text, body: [h("div", "with-detail", h("button", { onclick }, name), first), ...rest] });
}

/** @type {WeakMap<RunEvent, string>} */
const words = new WeakMap();

/** An event's whole text, folded or not, so a search finds just what it can show. @param {RunEvent} event @param {Timeline} timeline */
export function searchText(event, timeline) {
  let text = words.get(event);
  if (text === undefined) {
    const { title, aside, body = [] } = describeEvent(event, () => "data:,", timeline);
    const description = timeline.describeMove(event);
    text = [title, aside, description && descriptionText(description), ...body.map(textIn)].join("\n");
    words.set(event, text);
  }
  return text;
}
