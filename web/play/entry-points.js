/** The ways into a game: a level, one's own run, or a position in someone else's. Each may give a screen to wait on instead. */

import { getPreview } from "../api/levels.js";
import { ownerToken } from "../api/owner-tokens.js";
import { poll } from "../api/poll.js";
import {
  getJournal,
  getReview,
  getRun,
  getSolvability,
  isForkable,
  picturesOf,
  publishesSeed,
  stopRun,
} from "../api/runs.js";
import { forkRun, startRun } from "../api/start-run.js";
import { drawBoard, drawPreview, isWrongAnswer, loadFamily, rendererOf } from "../boards/board.js";
import { lostText, takeOverUrl } from "../fork/lost-board.js";
import { baseId, familyOf, inFamily, is3d, playUrl, variantOf } from "../levels/ids.js";
import { drawProblem, startOnce, taskButton } from "../lib/actions.js";
import { liveTraits } from "../lib/config.js";
import { fill, h } from "../lib/dom.js";
import { isExternal, LEAD } from "../lib/format.js";
import { movesAt, timelineOf } from "../run/timeline.js";

const PERSON = { agent: "external" };
/** Milliseconds between checks of whether a run has ended. */
const POLL = 1000;

/** @param {string} href @param {string} label */
export const linkButton = (href, label, primary = false) =>
  h("a", { class: primary ? "button primary" : "button", href }, label);

/** @param {Child} picture @param {string} title @param {string} text @param {(problem: HTMLElement) => Child[]} actions */
function drawStartScreen(picture, title, text, actions) {
  const problem = drawProblem();
  const words = [h("h1", {}, title), h("p", {}, text), h("div", "actions", ...actions(problem)), problem];
  return h(
    "div",
    picture ? "start-screen centered" : "empty-state start-screen centered muted",
    picture && h("div", "board-frame", picture),
    ...words,
  );
}

/** For a place that cannot be taken over. @param {string} title @param {string} text @param {string} run @param {string} [hash] */
const drawCannotStart = (title, text, run, hash = "") =>
  drawStartScreen(null, title, text, () => [
    linkButton(`/play?from=${run}&at=1`, "Play from its start", true),
    linkButton(`/runs/${run}${hash}`, "Back to the run"),
  ]);

/** @param {string} id @param {Promise<Status>} status @returns {Promise<GameStart | HTMLElement>} */
export async function openLevel(id, status) {
  const preview = await getPreview(id);
  await loadFamily(preview.scene);
  const begin = () => startRun({ level: id, ...PERSON });
  const pictureUrl = (/** @type {string} */ hash) => preview.pictures[hash];
  const startPrompt = rendererOf(preview.scene).startPrompt;
  const { scene, starts_solved: startsSolved } = preview;
  if (!startPrompt) return { level: preview, scene, pictureUrl, inherited: 0, startsSolved, begin };
  const { families } = await status;
  const missing = families.find(({ name }) => name === scene.family)?.problem;
  if (missing)
    return drawStartScreen(await drawPreview(preview), preview.title, missing, () => [
      linkButton("/", "Choose another level"),
    ]);
  // Each run has its own secret seed, so the preview is not the board to play on.
  const open = () => startOnce(async () => `/play/${await begin()}`, "replace");
  return drawStartScreen(
    await drawPreview(preview),
    preview.title,
    `${scene.live ? preview.blurb : ""} ${startPrompt.note}`.trim(),
    (problem) => [taskButton("primary large", problem, open, startPrompt.action), linkToOtherView(families, id)],
  );
}

/** A level that can be played both illustrated and in 3D links to the other. @param {FamilyCard[]} families @param {string} id */
function linkToOtherView(families, id) {
  const variant = variantOf(families, familyOf(id))?.name ?? "";
  const link = (/** @type {string} */ level, /** @type {string} */ label) =>
    h("a", { class: "button large", href: playUrl(level) }, label);
  if (is3d(familyOf(id))) return link(baseId(id), "Play it illustrated");
  return is3d(variant) && link(inFamily(id, variant), "Play it in 3D");
}

/** @param {string} run @returns {Promise<GameStart | undefined>} nothing, for a run that is not this browser's to play */
export async function openOwn(run) {
  if (!ownerToken(run)) return undefined;
  const events = await getJournal(run);
  const start = /** @type {RunStarted} */ (events[0]);
  if (!isExternal(start)) return undefined;
  const { level, scene, fork } = start;
  await loadFamily(scene);
  const inherited = fork?.moves.length ?? 0;
  return {
    level,
    scene,
    pictureUrl: picturesOf(run),
    parent: fork && (await getRun(run)).parent_stored ? fork.run : undefined,
    inherited,
    run,
    events,
    warning: fork && !scene.live ? drawWarning(run, { at: 1, branch: LEAD }) : undefined,
    begin: async () => run,
  };
}

/** A run in play has no forks, since one could find the answer for it. @param {RunSummary} run */
function drawWait(run) {
  poll(async () => (await getRun(run.id)).outcome, POLL).then((ended) => ended && location.reload());
  const watch = linkButton(`/runs/${run.id}`, "Keep watching");
  const why = "A run can be taken over only once it has ended, so that nobody can find the answer for it.";
  if (!ownerToken(run.id)) {
    const text = `${why} Only its owner can stop it. This page opens the board as soon as it ends.`;
    return drawStartScreen(null, "This run is still in play", text, () => [
      watch,
      linkButton(playUrl(run.level), "Play the level from its start"),
    ]);
  }
  const text = `Your run of ${run.title} is still in play. ${why} Its journal is kept.`;
  return drawStartScreen(null, "Stop this run and take over?", text, (problem) => [
    taskButton("danger", problem, () => stopRun(run.id), "Stop it and take over"),
    watch,
  ]);
}

/** @param {RunSummary} run one that has ended, and shares its seed with others that have not */
function drawSharedWait(run) {
  poll(() => isForkable(run.id, run.last_seq), POLL).then((ended) => ended && location.reload());
  const title = `Its ${run.race ? "race" : "sweep"} is still in play`;
  const text =
    "The others play with the same seed, so this board can be taken over only once they have ended. It then opens.";
  return drawStartScreen(null, title, text, () => [linkButton(`/runs/${run.id}`, "Back to the run")]);
}

/** Forks a run for a person, and goes to the game. @param {string} run @param {Place} place @param {"assign" | "replace"} [how] */
export const playFrom = (run, place, how) =>
  startOnce(async () => `/play/${await forkRun(run, { ...place, ...PERSON })}`, how);

/** A live world's copy may differ from the original, so it is played only once it exists. @param {RunSummary} run @param {Place} place @param {Scene} scene */
function drawRebuild({ id, title }, place, scene) {
  const picture = drawBoard(scene, picturesOf(id), `${title}, where you take over`).element;
  return drawStartScreen(
    picture,
    title,
    "This screen is rebuilt for you, by repeating the moves so far.",
    (problem) => [
      taskButton("primary large", problem, () => playFrom(id, place, "replace"), "Take over"),
      linkButton(`/runs/${id}#e${place.at}`, "Back to the run"),
    ],
  );
}

/** Empty, unless the board that is taken over turns out to be lost. @param {string} run @param {Place} place */
function drawWarning(run, place) {
  const warning = h("p", { class: "alert warn", role: "status" });
  getSolvability(run, place).then(
    (solvability) => {
      const back =
        solvability.before && h("a", { href: takeOverUrl(run, solvability.before) }, "Start before the fatal move");
      if (solvability.lost) fill(warning, `${lostText(solvability)} `, back);
    },
    () => {},
  );
  return warning;
}

/**
 * @param {string} parent
 * @param {string | null} asked an event's number, or `fatal`
 * @param {string | null} named the branch
 * @returns {Promise<GameStart | HTMLElement>}
 */
export async function openFork(parent, asked, named) {
  const run = await getRun(encodeURIComponent(parent));
  if (liveTraits(run.family)?.has_snapshots === false) {
    const why = "It was played in a world that cannot be copied, so no new run can start from it.";
    return drawStartScreen(null, "This run cannot be taken over", why, () => [
      linkButton(`/runs/${run.id}`, "Back to the run"),
    ]);
  }
  if (!run.outcome) return drawWait(run);
  const events = await getJournal(run.id);
  if (!publishesSeed(events[events.length - 1])) return drawSharedWait(run);
  const at = asked === "fatal" ? ((await getReview(run.id)).fatal?.seq ?? 0) - 1 : Number(asked ?? events.length);
  if (asked === "fatal" && at < 0)
    return drawCannotStart("No fatal move", "The review found no move that lost this run’s board.", run.id);
  if (!events[at - 1])
    throw new Error(`That run has no such event to take over at. Its events are 1 to ${events.length}.`);
  const timeline = await timelineOf(events.slice(0, at));
  const branch = named ?? (asked === "fatal" ? LEAD : events[at - 1].branch);
  const frame = timeline.branches.get(branch)?.frames.at(-1);
  if (!frame) throw new Error(`At event ${at} the branches are ${[...timeline.branches.keys()].join(", ")}.`);
  const { level, fork } = timeline.start;
  if (frame.solved) {
    const advice = "Take over at an earlier move, or try it all yourself.";
    return drawCannotStart("That board is already solved", advice, run.id, `#e${at}`);
  }
  if (isWrongAnswer(frame.scene))
    return drawCannotStart(
      "A wrong answer is final",
      "Take over at an earlier move, or try it all yourself.",
      run.id,
      `#e${at}`,
    );
  if (frame.scene.live) return drawRebuild(run, { at, branch }, frame.scene);
  // An explorer's own moves follow those that the lead had made when it was sent.
  const sent = events.findIndex((event) => event.type === "branch_started" && event.branch === branch);
  const revision = events.slice(0, Math.max(0, sent)).filter(changesLead).length;
  const inherited = (fork?.moves.length ?? 0) + movesAt(timeline.lead.revisions[revision]) + movesAt(frame);
  const request = { at, branch, ...PERSON };
  const begin = () => forkRun(run.id, request);
  const warning = drawWarning(run.id, { at, branch });
  return { level, scene: frame.scene, pictureUrl: picturesOf(run.id), parent: run.id, inherited, begin, warning };
}

/** @param {RunEvent} event */
const changesLead = ({ type, branch }) => branch === LEAD && (type === "moved" || type === "rewound");
