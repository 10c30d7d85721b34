/** The big board: the lead's, with its explorers and their plans as ghosts, or the one explorer in focus. */

import { drawBoard, explainRefusal, hasSecretLayout, hidesThings, isWrongAnswer, metricOf } from "../boards/board.js";
import { fill, h, onChange, write } from "../lib/dom.js";
import {
  boardNoun,
  branchName,
  count,
  duration,
  formatBounds,
  formatLength,
  formatNumber,
  LEAD,
  OUTCOMES,
  parName,
} from "../lib/format.js";
import { badge, colourClass, pixelText } from "../lib/icons.js";
import { faultName, saysDiffers, toneOf } from "./status-text.js";
import { lastGroup, latest, poseAt, reportAt } from "./timeline.js";

const CAPTIONED = ["run_finished", "checkpoint", "branch_started", "branch_reported"];

/**
 * The explorers that the lead has sent since it last moved.
 * @param {Timeline} timeline
 * @param {number} cursor
 */
function activeExplorers(timeline, cursor) {
  const moved = latest(timeline.lead.frames, cursor)?.time;
  return timeline.finishAt(cursor) ? [] : lastGroup(timeline.explorersAt(cursor, moved));
}

/**
 * The moves of an explorer's report that were legal. Only the engine knows what a drag moves, so a plan of drags goes as far
 * as the explorer played it.
 * @param {Branch} branch
 */
function planOf({ id, report, frames, revisions }) {
  const [{ scene }, accepted] = [frames[0], report?.event.replay.moves ?? []];
  if (!scene.screen) return { branch: id, scene, moves: accepted };
  const played = revisions.slice(revisions.findLastIndex(({ sinceRewind }) => sinceRewind === 0) + 1);
  const moves = [];
  for (const [index, { move, drag }] of played.entries()) {
    if (!move || accepted[index]?.replace(">", ",") !== String(drag)) break;
    moves.push(move);
  }
  return { branch: id, scene, moves };
}

/** The explorer whose plan the lead is in the middle of. @param {Timeline} timeline @param {number} cursor */
function followed(timeline, cursor) {
  const { event } = latest(timeline.lead.timedEvents, cursor) ?? {};
  return event?.type === "moved" && event.adopted ? [timeline.branch(event.adopted)] : [];
}

/** @param {number} moves @param {number | undefined} par @param {boolean} searching */
function againstPar(moves, par, searching) {
  if (par === undefined) return "";
  if (searching && moves > par) return ` · ${formatNumber(par)} would do, knowing where to look`;
  return moves === par ? " · on par" : ` · ${formatNumber(moves - par)} over the par of ${formatNumber(par)}`;
}

/** @param {Timeline} timeline @param {RunFinished} finish @param {Pars} par */
function drawResult(timeline, finish, par) {
  const [{ start }, { outcome, cause, moves, reason, seconds, at }] = [timeline, finish];
  const took = duration(seconds ?? (Date.parse(at) - Date.parse(start.at)) / 1000);
  const metric = metricOf(start.scene);
  const length = metric === "moves" ? moves : timeline.lastLength;
  const figures = `${formatLength(length, metric)} in ${took}${againstPar(length, par[metric], hidesThings(start.scene))}`;
  const title = h("h2", {}, pixelText(OUTCOMES[outcome]), h("span", "visually-hidden", OUTCOMES[outcome]));
  const fault = faultName(cause) && ` This is ${faultName(cause)}, and is not the agent’s loss.`;
  // The board shows a verdict itself.
  const isJudged = outcome === "solved" || (cause === "agent" && isWrongAnswer(timeline.lastScene));
  const text = isJudged ? figures : timeline.withNames(finish, reason) + fault;
  const words = outcome === "claimed" ? h("p", "line-clamp", `The agent’s own word: ${text}`) : h("p", {}, text);
  return h("div", `result ${toneOf(outcome)}`, title, words);
}

/** The dark panel that holds the big board and its controls. @param {Child[]} parts */
export const drawBoardPanel = (...parts) => h("section", { class: "board-panel", "aria-label": "Board" }, ...parts);

/** @param {Timeline} timeline @param {PictureUrl} pictureUrl @param {(branch: string) => void} choose */
export function drawMainBoard(timeline, pictureUrl, choose) {
  const [title, moveCount] = [h("span", "board-title flex-row"), h("span", "move-count muted tabular")];
  const [holder, caption] = [h("div", "holder"), h("div", "subtitle centered")];
  const back = h("button", { onclick: () => choose(LEAD) }, "Back to the lead");
  // A fork starts mid-way, where the level's par does not apply.
  const { fork, level, scene } = timeline.start;
  const par = fork ? {} : { ...level.par };
  const [secret, metric] = [hasSecretLayout(scene), metricOf(scene)];
  const target = h(
    "span",
    { class: "chip target", hidden: !!fork || scene.live },
    secret ? "Par hidden" : parName(par),
  );
  const allMoves = h("span", { class: "all-moves muted tabular", title: "On every board, with any that were undone" });
  const header = h("header", "flex-row", title, back, h("span", "counts", moveCount, allMoves), target);
  const element = h("div", "main-board board-frame", header, holder, caption);
  /** @type {Drawing} */
  let board;
  const showBranch = onChange((/** @type {Branch} */ branch) => {
    const label = branch.id === LEAD ? `The real ${boardNoun(scene)}` : `${branchName(branch.id)}’s copy`;
    board = drawBoard(branch.frames[0].scene, pictureUrl, label);
    fill(holder, board.framed()).className = `holder ${colourClass(branch.id)}`;
    fill(title, badge(branch.id), label);
    back.hidden = branch.id === LEAD;
    overlaid = { plans: [] };
  });
  const showCaption = onChange((/** @type {RunEvent | undefined} */ event) => {
    if (event?.type === "run_finished") fill(caption, drawResult(timeline, event, par));
    else if (event?.type === "rejected")
      fill(caption, h("p", "bad", explainRefusal(timeline.sceneAt(event), event.move, event.reason)));
    else if (event?.type === "notice") fill(caption, h("p", "warn", event.text));
    else if (event?.type === "checkpoint") fill(caption, h("p", {}, timeline.withNames(event, event.plan)));
    else if (event?.type === "branch_reported") fill(caption, h("p", {}, timeline.withNames(event, event.summary)));
    else fill(caption, event?.type === "branch_started" && h("p", {}, timeline.withNames(event, event.question)));
  });

  /** @type {{plans: Branch[], better?: string[]}} */
  let overlaid;

  /**
   * @param {number} cursor @param {boolean} animating @param {string} focus
   * @param {string[]} [better] what to play in place of the last move
   */
  const show = (cursor, animating, focus, better) => {
    const branch = timeline.branch(focus);
    const pose = poseAt(branch, cursor, animating);
    const frame = branch.frames[pose.index];
    const { solved, time } = frame;
    showBranch(branch);
    board.show(pose);
    const active = focus === LEAD ? activeExplorers(timeline, cursor) : [];
    const reported = (/** @type {Branch} */ explorer) => reportAt(explorer, cursor);
    const ghosts = active.filter((explorer) => !reported(explorer));
    const plans = (focus === LEAD ? [...active, ...followed(timeline, cursor)] : [branch]).filter(reported);
    if (plans.length !== overlaid.plans.length || plans.some((plan, i) => plan !== overlaid.plans[i]))
      board.showPlans(plans.map(planOf));
    if (better !== overlaid.better) board.suggest(branch.frames[Math.max(0, pose.index - 1)].scene, better ?? []);
    overlaid = { plans, better };
    board.showGhosts?.(ghosts.map((ghost) => ({ branch: ghost.id, pose: poseAt(ghost, cursor, animating) })));
    const length = frame.counted ?? 0;
    write(moveCount, formatLength(length, metric));
    const all = timeline.movesInAllBranches(cursor);
    const total = metric === "moves" ? formatNumber(all) : count(all, "move");
    write(allMoves, focus === LEAD && all > length ? `${total} in all` : "");
    element.classList.toggle("solved", solved && pose.progress === 1);
    const said = branch.timedEvents.findLast(({ event, time: when }) => {
      if (when > cursor) return false;
      return event.type === "rejected" ? when >= time : CAPTIONED.includes(event.type) || saysDiffers(event);
    });
    showCaption(said?.event);
  };
  /** @param {Par} answer */
  const setPar = (answer) => {
    if (answer.par !== null) par.moves = answer.par;
    const bounds = !Object.keys(par).length && formatBounds(answer, answer.metric);
    const name = bounds ? `Par ${bounds}` : parName(par);
    write(target, answer.status === "unsolvable" ? "No solution" : `${fork ? "Fork: " : ""}${name}`);
    target.hidden = false;
    showCaption(undefined);
  };
  return { element, show, setPar };
}
