/**
 * Every sentence of the narrator and of Present. One is made from its own events and the board that they were played
 * on, so it tells nothing that their player did not know. What a player only says is given as its word.
 */

import { describeMove, hasMoveNames, isWrongAnswer, nameMove } from "../boards/board.js";
import { boardNoun, branchName, count, LEAD } from "../lib/format.js";

/** @typedef {Scene & {shapes: unknown, goal?: {piece: string}}} SlidingScene */
/** @typedef {Scene & {things?: Record<string, {kind: string, name: string}>, last?: {old_names?: Record<string, string>}}} NamedScene */

/** Characters, of a quotation or of an action on a web page. */
const LONGEST = 120;
const LIST = new Intl.ListFormat("en-GB");

const PLAYERS = { external: "The player", planner: "The planner", model: "The agent", plugin: "The plug-in agent" };
/** @type {Record<string, string>} */
const DIRECTIONS = { l: "left", u: "up", r: "right", d: "down" };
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
/** @type {Record<string, string | undefined>} */
const FAULTS = { provider: "provider", service: "arcade" };
/** @type {Record<HelperFinished["status"], string>} */
const HELPER_ENDS = {
  ok: "reads what its program printed",
  error: "finds that its program failed",
  timeout: "finds that its program ran out of time",
  memory: "finds that its program ran out of memory",
  output_limit: "finds that its program printed too much",
  unavailable: "has no sandbox to run its program in",
};
/** @type {Record<BranchReported["status"], string>} */
const REPORTS = {
  reported: "reports back",
  called_off: "is called off",
  out_of_turns: "runs out of turns",
  out_of_budget: "runs out of budget",
  failed: "cannot go on",
};
const BAD_CALL = "makes no call that can be used, and is told why";
/** @type {Partial<Record<Notice["kind"], string>>} */
const NOTICES = {
  retry: "gets no answer from its provider, and will try again",
  wait: "has to wait for its turn",
  correction: BAD_CALL,
  new_conversation: "starts a new conversation",
  adoption: "cannot go on, so the arcade plays a solution that was checked",
  differs: "is told that its copy differs from the original",
};
/** The tools whose calls leave no event that says as much. @type {Record<string, (board: string) => string>} */
const TOOLS = { observe: (board) => `looks at the ${board}`, read_rules: () => "reads the rules" };
/** By the rules' reason, for a move that has no name. @type {[RegExp, string][]} */
const REFUSALS = [
  [/^you cannot go (left|right|up|down) .*/, "tries to go $1, but the way is blocked"],
  [/^the crate at .* a wall$/, "tries to push a crate into a wall"],
  [/^the crate at .*/, "tries to push one crate into another"],
  [/^(\w) cannot slide (left|right|up|down).*/, "tries to slide block $1 $2, but the way is blocked"],
  [/^\d+,\d+ is taken by .*/, "tries to put a tile where another lies"],
  [/^the drag missed.*/, "drags, but has hold of nothing"],
  [/^the (block|path) is blocked.*/, "drags a block, but the way is blocked"],
];
/** The same for one that has. With any other reason, the move may name what its player has not found. @type {[RegExp, string][]} */
const OBSTACLES = [
  [/^too far/, "it is too far away"],
  [/^not here/, "that cannot be done from here"],
  [/ is not the code of /, "that is the wrong code"],
  [/^needs a code.*no guess/, "a guess will not open it"],
  [/^needs a code/, "it needs a code"],
  [/^needs an item.* is locked/, "it is locked"],
  [/^needs an item.* does not fit /, "it does not fit"],
  [/^needs an item/, "it needs something else first"],
  [/^nothing to do/, "nothing comes of it"],
];
/** For a move that is not named, since its player may only have guessed the name. @type {[RegExp, string][]} */
const TOO_SOON = [
  [/^not discovered: you cannot leave/, "tries to leave, but there is still something to do"],
  [/^not discovered: .* is not among your lines/, "tries to ask something that it cannot ask"],
  [/^not discovered/, "names something that it has not found"],
];
/** What came of a move that the rules accepted, where its name does not say. @type {[RegExp, string][]} */
const RESULTS = [
  [/^Enter /, "it unlocks"],
  [/^Put forward a theory/, "it is right"],
];

/** @param {Timeline} timeline @param {string} branch */
export const whoIs = ({ start }, branch) => (branch === LEAD ? PLAYERS[start.agent_kind] : branchName(branch));

/** @param {string} text */
const lowerFirst = (text) => text.charAt(0).toLowerCase() + text.slice(1);

/** @param {string} text */
const clipped = (text) => (text.length > LONGEST ? `${text.slice(0, LONGEST).replace(/\s\S*$/, "")}…` : text);

/** @param {string} text */
const withStop = (text) => (/[.!?…]”?$/.test(text) ? text : `${text}.`);

/** "Search the desk" as "searches the desk". @param {string} order */
function thirdPerson(order) {
  if (order.startsWith("To ")) return `says ${lowerFirst(order)}`;
  return lowerFirst(order).replace(/^\w+/, (verb) => verb + (/(s|sh|ch|o)$/.test(verb) ? "es" : "s"));
}

/**
 * The scene with each label such as "Brass key" as "The brass key". People and "Jack's flag" need no article.
 * @param {NamedScene} scene
 * @returns {Scene}
 */
function withArticles(scene) {
  const { old_names = {}, ...last } = scene.last ?? {};
  const things = Object.entries(scene.things ?? {}).map(([id, thing]) => {
    const [{ kind }, name] = [thing, Object.hasOwn(old_names, id) ? old_names[id] : thing.name];
    if (kind === "character" || /^(The|An?|Some|Your) |['’]s\b|s['’] /i.test(name)) return [id, { ...thing, name }];
    return [id, { ...thing, name: `The ${/^.+\p{Lu}/u.test(name) ? name : lowerFirst(name)}` }];
  });
  return Object.assign({}, scene, { things: Object.fromEntries(things) }, scene.last && { last });
}

/** @param {string[]} names @param {number} most that are named, and not counted */
const listed = (names, most) =>
  names.length > most ? [count(names.length, "thing")] : names.map((name) => name.replace(/^(The|An?) /, lowerFirst));

/** @param {string[]} finds as a move's description has them @param {string} label */
const findsOf = (finds, label) => finds.flatMap((find) => (find.startsWith(label) ? find.slice(label.length) : []));

/** @param {MoveDescription} description @param {Scene} scene */
function described({ action, finds }, { live }) {
  // A live world tells of its own action, in the past tense.
  if (live) return clipped(lowerFirst(action));
  const [found, seen] = ["Found: ", "Seen: "].map((label) => listed(findsOf(finds, label), 2));
  const clues = findsOf(finds, "Clue: ");
  if (clues.length > 1) found.push(count(clues.length, "clue"));
  else if (clues.length)
    found.push(action.toLowerCase().includes(clues[0].toLowerCase()) ? "a clue" : `a clue, “${clues[0]}”`);
  if (action.startsWith("Search ") && !found.length) found.push("nothing new");
  const deed = thirdPerson(action);
  const result = RESULTS.find(([pattern]) => pattern.test(action));
  if (result) return `${deed}, and ${result[1]}`;
  if (seen.length) return `${deed}, and sees ${LIST.format(seen)}`;
  if (!found.length) return deed;
  return `${deed}${deed.endsWith("”") ? " It" : ", and"} finds ${LIST.format(found)}`;
}

/** Each stretch in one direction, such as `["right", 3]`. @param {string} steps */
const legsOf = (steps) =>
  (steps.toLowerCase().match(/([lurd])\1*/g) ?? []).map(
    (leg) => /** @type {const} */ ([DIRECTIONS[leg[0]], leg.length]),
  );

/** @param {Moved} event */
const placesOf = ({ patch }) => Object.entries(/** @type {PieceScene["pieces"]} */ (patch.pieces ?? {}));

/** @param {Moved[]} moves @param {GridScene} scene */
function walked(moves, { grid }) {
  const legs = legsOf(moves.map(({ move }) => move).join(""));
  const route = legs.map(([way, steps], index) => `${index ? steps : count(steps, "step")} ${way}`);
  const walk = `takes ${legs.length > 2 ? count(moves.length, "step") : route.join(" and ")}`;
  const crates = [...new Map(moves.flatMap(placesOf))].filter(([piece]) => piece !== "player");
  if (!crates.length) return moves.some(({ patch }) => patch.tiles) ? `${walk}, and uncovers more of the map` : walk;
  const home = crates.filter(([, [row, col]]) => grid[Number(row)][Number(col)] === ".").length;
  if (crates.length === 1) return `${walk}, pushing a crate${home ? " onto a goal" : ""}`;
  const where = home === crates.length ? " onto goals" : home ? `, ${home} of them onto a goal` : "";
  return `${walk}, pushing ${crates.length} crates${where}`;
}

/** @param {Moved[]} moves @param {SlidingScene} scene */
function slid(moves, { goal }) {
  const { move, drag } = moves[moves.length - 1];
  const [piece, steps = ""] = move.split(":");
  const ways = legsOf(steps).map(([way]) => way);
  const block = piece === goal?.piece ? "the goal block" : `block ${piece}`;
  const slide = `${block} ${ways.length > 2 ? "round the others" : ways.join(" and ")}`;
  if (moves.length === 1) return `${drag ? "drags" : "slides"} ${slide}`;
  return `makes ${count(moves.length, drag ? "drag" : "slide")}, the last taking ${slide}`;
}

/** Whether a tile belongs there is never said: the player is not told. @param {Moved[]} moves @param {PieceScene} scene */
function laid(moves, { rows, cols }) {
  const places = moves.flatMap(placesOf).map(([, place]) => place);
  const back = places.filter((place) => place === "tray").length;
  const tiles = (/** @type {number} */ number) => (number === 1 ? "a tile" : count(number, "tile"));
  const taken = `takes ${tiles(back)} back to the tray`;
  if (back === places.length) return taken;
  if (places.length > 1) return `lays ${tiles(places.length - back)}${back ? `, and ${taken}` : ""}`;
  const [row, col] = /** @type {Cell} */ (places[0]);
  const sides = [row ? row === rows - 1 && "bottom" : "top", col ? col === cols - 1 && "right" : "left"].filter(
    Boolean,
  );
  return `lays a tile ${["in the middle", `on the ${sides[0]} edge`, `in the ${sides.join(" ")} corner`][sides.length]}`;
}

/** Moves that their family does not describe are told by what the board has on it. @param {Moved[]} moves @param {Timeline} timeline */
function played(moves, timeline) {
  const { scene } = timeline.start;
  const [{ branch, revision }] = moves;
  const after = timeline.branch(branch).revisions[revision];
  const description = timeline.describeMove(moves[0]) && describeMove(withArticles(after.scene));
  if (description) return described(description, scene);
  if (!scene.text_lines && "pieces" in scene) {
    if ("shapes" in scene) return slid(moves, scene);
    if ("sheet" in scene) return laid(moves, /** @type {PieceScene} */ (timeline.start.scene));
    return walked(moves, /** @type {GridScene} */ (scene));
  }
  return moves.length === 1 ? "makes a move" : `makes ${count(moves.length, "move")}`;
}

/** @param {Rejected} event @param {Scene} scene */
function refused({ move, reason, drag }, scene) {
  if (scene.live) return "tries an action, which is refused";
  const among = (/** @type {[RegExp, string][]} */ table) => table.find(([pattern]) => pattern.test(reason));
  const [obstacle, refusal] = [hasMoveNames(scene) && among(OBSTACLES), !scene.text_lines && among(REFUSALS)];
  if (refusal) return reason.replace(...refusal);
  if (move.startsWith("theory ") && hasMoveNames(scene)) return "puts forward a theory, which is not accepted";
  const name = obstacle ? nameMove(withArticles(scene), move) : "";
  // An id that got no name is of nothing that the player has found.
  const hasId = move.split(" ").some((word) => /[-_]/.test(word) && name.includes(word));
  if (obstacle && !hasId && !name.startsWith("To ")) return `tries to ${clipped(lowerFirst(name))}, but ${obstacle[1]}`;
  return (
    among(TOO_SOON)?.[1] ?? (drag ? "makes a drag that moves nothing" : "tries a move that the rules do not allow")
  );
}

/** @param {BranchReported} report */
function reported({ status, solves, replay }) {
  const solution = `a solution in ${count(replay.moves.length, "move")}`;
  if (replay.solved)
    return solves
      ? `reports ${solution}, and a replay confirms it`
      : `${REPORTS[status]}, but a replay finds ${solution}`;
  if (solves) return "claims a solution, but a replay shows that it is wrong";
  return status === "reported" ? `${REPORTS[status]}, with no solution` : REPORTS[status];
}

/** @param {RunFinished} end @param {Timeline} timeline */
function ended({ outcome, cause, moves }, { lastScene }) {
  const length = count(moves, "move");
  if (isWrongAnswer(lastScene)) return `gave a wrong answer at move ${moves}`;
  if (outcome === "claimed") return ENDINGS.claimed;
  if (outcome === "solved") return `${lastScene.live ? "solved the task" : ENDINGS.solved} in ${length}`;
  const fault = FAULTS[cause ?? ""];
  return `${ENDINGS[outcome]} after ${length}${fault ? `. That is the ${fault}’s fault, and no loss` : ""}`;
}

/** @param {RunStarted} start */
function started({ fork, level, memory }) {
  const start = fork
    ? `takes over another run, ${count(fork.moves.length, "move")} in`
    : `starts on “${clipped(level.title)}”`;
  if (!memory) return start;
  return `${start}, ${memory.entries.length ? `recalling ${count(memory.entries.length, "note")} from earlier runs` : "with an empty memory"}`;
}

/** What follows the player's name. Nothing, for an event that is not worth a line. @param {RunEvent} event @param {Timeline} timeline */
export function deedOf(event, timeline) {
  const { scene } = timeline.start;
  switch (event.type) {
    case "run_started":
      return started(event);
    case "remembered":
      return "writes down a lesson for later runs";
    case "resumed":
      return "goes on from an earlier attempt";
    case "replied":
      if (event.stop === "cut_off") return "runs out of room before it has finished its answer";
      return event.stop === "refusal" ? "declines to answer" : undefined;
    case "tool_called":
      return Object.hasOwn(TOOLS, event.name) ? TOOLS[event.name](boardNoun(scene)) : undefined;
    case "tool_returned":
      return event.status === "error" || event.status === "invalid" ? BAD_CALL : undefined;
    case "hint":
      return "is sent a hint by a person";
    case "checkpoint":
      return "says what it plans to do";
    case "rejected":
      return refused(event, timeline.sceneAt(event));
    case "rewound":
      return event.to ? "takes moves back" : "starts again";
    case "helper_started":
      return "runs a small program, shut in a sandbox";
    case "helper_finished":
      return HELPER_ENDS[event.status];
    case "branch_reported":
      return reported(event);
    case "notice":
      return NOTICES[event.kind];
    case "run_finished":
      return ended(event, timeline);
    default:
      return undefined;
  }
}

/** The first sentence of a plan, a lesson or a hint, if it is short and in plain words. @param {RunEvent} event @param {Timeline} timeline */
function quotation(event, timeline) {
  const words =
    "plan" in event ? event.plan : "lesson" in event ? event.lesson : event.type === "hint" ? event.text : "";
  const [first] = timeline.withNames(event, words.trim().slice(0, 4 * LONGEST)).split(/(?<=[.!?])\s|\n/);
  const isPlain = /^[\p{L}\d ,.;!?'’]+$/u.test(first) && !/\d,\d|\b[lurd]{2,}\b|\b[lurd] [lurd]\b/i.test(first);
  return isPlain && first.length <= LONGEST ? `“${withStop(first)}”` : "";
}

/** @param {RunEvent[]} sent @param {Timeline} timeline */
function sentOut(sent, timeline) {
  const [who, board] = [whoIs(timeline, LEAD), boardNoun(timeline.start.scene)];
  if (timeline.external) return `${who} opens a copy of the ${board}, to try ideas on.`;
  const [whom, each] = sent.length > 1 ? [count(sent.length, "explorer"), "each "] : [branchName(sent[0].branch), ""];
  return `${who} sends out ${whom}, ${each}with a question and its own copy of the ${board}.`;
}

/**
 * @param {Beat} beat
 * @param {number} begun how many of its events the cursor has reached
 * @param {Timeline} timeline
 * @returns {NarratedLine}
 */
export function lineOf(beat, begun, timeline) {
  const events = beat.timedEvents.slice(0, begun).map(({ event }) => event);
  const [event] = events;
  const line = (/** @type {string} */ text, full = text, spoken = begun === beat.timedEvents.length ? full : "") => ({
    beat,
    text,
    full,
    spoken,
  });
  if (event.type === "branch_started") return line(sentOut(events, timeline));
  let who = beat.byArcade ? "The arcade" : whoIs(timeline, timeline.external ? LEAD : event.branch);
  if (event.branch !== LEAD && ["moved", "rejected", "rewound"].includes(event.type))
    who += timeline.external ? ", on a copy," : ", on its copy,";
  if (event.type !== "moved") {
    const [text, quoted] = [`${who} ${deedOf(event, timeline)}`, quotation(event, timeline)];
    return line(withStop(text), quoted ? `${text}: ${quoted}` : undefined);
  }
  const deed = withStop(played(/** @type {Moved[]} */ (events), timeline));
  if (!beat.adopts) return line(`${who} ${deed}`);
  const plan = timeline.external ? "the moves from a copy" : `${branchName(event.adopted ?? "")}’s plan`;
  const opening = `${who} plays ${plan} on the real ${boardNoun(timeline.start.scene)}.`;
  const full = `${opening} It ${deed}`;
  return timeline.describeMove(event) ? line(full) : line(opening, full, opening);
}

/** @param {Timeline} timeline @param {string} branch */
export const thinking = (timeline, branch) => `${whoIs(timeline, branch)} is thinking about what to do next.`;

/** While several explorers are out, and once they are back. @param {number} explorers @param {boolean} back @param {Scene} scene */
export function teamAtWork(explorers, back, scene) {
  if (back) return `Every report is in, and checked${scene.live ? "" : " by the rules"}.`;
  return `${explorers} explorers try ideas, each on its own copy. The real ${boardNoun(scene)} stays as it is.`;
}
