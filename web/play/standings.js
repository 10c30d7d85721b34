/** A person's result beside the agents' and the par. Every count runs from the level's start, so that forks compare. */

import { getPar } from "../api/levels.js";
import { listVisible } from "../api/owner.js";
import { poll, withRetry } from "../api/poll.js";
import { getJournal, getReview, getRun } from "../api/runs.js";
import { forkRun, startRun } from "../api/start-run.js";
import { hasSecretLayout, hidesThings, isWrongAnswer, lengthOf, metricOf } from "../boards/board.js";
import { playUrl, presetOf } from "../levels/ids.js";
import { recordSkipped, recordSolved } from "../levels/progress.js";
import { drawProblem, taskButton } from "../lib/actions.js";
import { h, styled, write } from "../lib/dom.js";
import { showError } from "../lib/errors.js";
import {
  count,
  formatLength,
  formatNumber,
  isExternal,
  joinFacts,
  LEAD,
  MODES,
  OUTCOMES,
  playerName,
} from "../lib/format.js";
import { update } from "../lib/reconcile.js";
import { timelineOf } from "../run/timeline.js";
import { linkButton, playFrom } from "./entry-points.js";
import { findNext } from "./next-level.js";

const MAX_RIVALS = 3;
const [POLL, RIVAL_POLL] = [500, 2000];

/** @param {Record<string, string>} filter @returns {Promise<RunSummary[]>} */
const findRuns = (filter) => listVisible("runs", { ...filter, limit: "200" });

/** Whether no run but a fork has this one's board. @param {Pick<RunStarted, "level" | "scene">} start */
const hasOwnBoard = ({ level, scene }) => (scene.live ? !presetOf(level.id) : hasSecretLayout(scene));

/** In fog, an explorer or an undo scouts at no cost in real moves. Empty if none did. @param {string} run @param {number} moves */
async function scouting(run, moves) {
  const all = (await getJournal(run)).filter(({ type }) => type === "moved").length;
  return all > moves ? `${count(all, "move")} in all` : "";
}

/** What a run inherited, and what it added. @param {RunSummary} run @param {Scene} scene */
async function lengthsOf(run, scene) {
  const inMoves = metricOf(scene) === "moves";
  const events = run.parent || !inMoves ? await getJournal(run.id) : [];
  const start = /** @type {RunStarted | undefined} */ (events[0]);
  return [lengthOf(scene, start?.fork?.moves ?? []), inMoves ? run.moves : (await timelineOf(events)).lastLength];
}

/** @param {RunSummary} run @param {Scene} scene @param {string} role @param {boolean} [inFog] @returns {Promise<StandingRow>} */
async function standingOf(run, scene, role, inFog) {
  const [inherited, own] = await lengthsOf(run, scene);
  const note = joinFacts(
    role,
    MODES[run.mode].title,
    run.outcome ? OUTCOMES[run.outcome] : "In play",
    inFog && (await scouting(run.id, run.moves)),
  );
  const [moves, solved] = [inherited + own, run.outcome === "solved"];
  return {
    kind: "agent",
    name: playerName(run),
    note,
    moves,
    inherited,
    solved,
    href: `/runs/${run.id}`,
    inPlay: !run.outcome,
  };
}

/**
 * The run taken over, or else each agent's best in each mode; and any that were handed this game.
 * Where each run has a board of its own, only forks played the same one.
 * @param {RunStarted} start
 */
async function findRivals({ run, level, scene, fork }) {
  const byAgent = (/** @type {RunSummary} */ one) => !isExternal(one);
  const forks = (await findRuns({ parent: run })).filter(byAgent).slice(0, MAX_RIVALS);
  const ownBoard = hasOwnBoard({ level, scene });
  const handed = forks.map((child) =>
    standingOf(child, scene, ownBoard ? "On your board" : "Took over from you", ownBoard),
  );
  // An imported fork may name a parent that is not here.
  const parent = fork && (await getRun(fork.run).catch(() => null));
  if (parent && (byAgent(parent) || parent.agent_name))
    return Promise.all([standingOf(parent, scene, "The run you took over", ownBoard), ...handed]);
  if (ownBoard) return Promise.all(handed);
  const score = (/** @type {RunSummary} */ one) => (one.outcome === "solved" ? one.moves : Number.MAX_SAFE_INTEGER);
  const who = (/** @type {RunSummary} */ one) => `${playerName(one)} ${one.mode}`;
  const best = (await findRuns({ level: level.id, best: "true" }))
    .sort((a, b) => score(a) - score(b))
    .filter((one, i, all) => all.findIndex((other) => who(other) === who(one)) === i);
  const rows = await Promise.all(best.slice(0, MAX_RIVALS).map((one) => standingOf(one, scene, "")));
  // The fewest moves need not be the fewest actions.
  rows.sort((a, b) => Number(b.solved) - Number(a.solved) || (a.solved ? a.moves - b.moves : 0));
  return Promise.all([...rows, ...handed]);
}

/** @param {RunStarted} start @returns {Promise<StandingRow[]>} */
async function findPars({ run, level, scene, fork }) {
  if (scene.live) return [];
  const inReview = hasSecretLayout(scene) && !fork?.moves.length;
  const metric = metricOf(scene);
  const reviewedPar = async () => (await getReview(run)).card[metric === "moves" ? "par" : "par_length"];
  const ask = async () => (inReview ? reviewedPar() : (await getPar(level.id, metric)).par);
  const moves = level.par?.[metric] ?? (await ask().catch(() => null));
  const fewest = hidesThings(scene) ? "For a player who knows where to look" : "The fewest moves possible";
  /** @type {StandingRow[]} */
  const pars = moves ? [{ kind: "par", name: "Par", note: fewest, moves, solved: true }] : [];
  const inherited = lengthOf(scene, fork?.moves ?? []);
  const rest = inherited && (await reviewedPar());
  if (!inherited || !rest || inherited + rest === moves) return pars;
  const note = "The fewest possible after the moves you inherited";
  return [
    ...pars,
    { kind: "par", name: "Par from your start", note, moves: inherited + rest, inherited, solved: true },
  ];
}

/** @param {StandingRow} standing @param {number} longest @param {Metric} metric */
function drawStanding({ kind, name, note, moves, inherited = 0, solved, href }, longest, metric) {
  const bars = [inherited, moves - inherited].map((part) => styled(h("i"), { width: `${(100 * part) / longest}%` }));
  const split = inherited ? `${formatNumber(inherited)} inherited + ${formatNumber(moves - inherited)}` : "";
  return h(
    "li",
    solved ? kind : `${kind} unsolved`,
    href ? h("a", { href }, name) : h("b", {}, name),
    h("strong", solved ? "" : "muted", solved ? formatLength(moves, metric) : `Unsolved at ${formatNumber(moves)}`),
    h("span", { class: "bar", "aria-hidden": "true" }, ...bars),
    h("small", {}, note),
    h("small", {}, split),
  );
}

/** Who made the moves that were not undone. @param {RunStarted} start @param {Frame[]} frames */
function playersOf(start, frames) {
  const [person, agent] = ["person", "agent"].map((mover) => frames.some(({ by }) => by === mover));
  if (!agent && (person || !start.agent_name)) return "You";
  if (person) return "You and your agent";
  return start.agent_name ? playerName(start) : "Your agent";
}

/** @param {StandingRow} you @param {StandingRow[]} others @param {Metric} metric */
function verdict(you, others, metric) {
  if (!you.solved) return "";
  const [par, rival] = [others.findLast(({ kind }) => kind === "par"), others.find(({ kind }) => kind === "agent")];
  const over = par && you.moves - par.moves;
  const onPar = par ? `${over ? `${formatLength(over, metric)} over` : "Right on"} ${par.name.toLowerCase()}.` : "";
  if (!rival) return onPar;
  const lead = rival.moves - you.moves;
  const other = you.name === "You" ? "the agent" : "the other agent";
  if (!rival.solved) return `${onPar} You solved what ${other} did not.`;
  return `${onPar} ${lead ? `${formatLength(Math.abs(lead), metric)} ${lead > 0 ? "fewer" : "more"} than` : "Level with"} ${other}.`;
}

/** @param {RunStarted} start @param {RunFinished} finish @param {import("./game.js").Game} game @param {Child} handOver */
export function drawStandings(start, { outcome, moves }, { rewinds, frames, scene }, handOver) {
  const { run, level, fork } = start;
  const [inherited, solved, metric] = [lengthOf(scene, fork?.moves ?? []), outcome === "solved", metricOf(scene)];
  const played = frames.flatMap(({ move }) => move ?? []);
  const own = metric === "moves" ? moves : lengthOf(scene, played);
  const note = `${OUTCOMES[outcome]}${rewinds ? ` · went back ${count(rewinds, "time")}` : ""}`;
  /** @type {StandingRow} */
  const you = { kind: "you", name: playersOf(start, frames), note, moves: inherited + own, inherited, solved };
  const [list, summary] = [h("ol"), h("p", { class: "verdict", role: "status" })];
  const [waiting, problem] = [h("p", "hint"), drawProblem()];
  /** @type {{rivals?: StandingRow[], pars?: StandingRow[]}} */
  const found = {};
  let otherPar = "No par is known for this level.";
  /** Where no par in moves is known, one in a metric that leaves out some moves may be. */
  const findAnyPar = async () => {
    const pars = await findPars(start);
    if (pars.length || !Object.keys(level.par ?? {}).length) return pars;
    const { metric: graded, card } = await getReview(run);
    if (card.par_length)
      otherPar = `That is ${formatLength(card.length, graded)}, against a par of ${card.par_length}.`;
    return pars;
  };
  const draw = () => {
    const all = [you, ...(found.rivals ?? []), ...(found.pars ?? [])];
    const longest = Math.max(1, ...all.map((one) => one.moves));
    update(list, ...all.map((one) => drawStanding(one, longest, metric)));
    write(summary, verdict(you, all, metric).trim());
    const noPar = found.pars ? otherPar : "Looking for the par…";
    write(waiting, start.scene.live || found.pars?.length ? "" : noPar);
    invite.hidden = found.rivals?.length !== 0;
  };
  /** @param {keyof typeof found} part @param {Promise<StandingRow[]>} search */
  const load = async (part, search) => {
    found[part] = await search.catch((error) => {
      showError(problem, error);
      return [];
    });
    draw();
  };
  const playPlanner = async () => {
    const rival = await (hasOwnBoard(start)
      ? forkRun(run, { agent: "planner", at: 1 })
      : startRun({ level: level.id, agent: "planner" }));
    write(waiting, "The planner is playing…");
    await poll(async () => (await getRun(rival)).outcome, POLL);
    await load("rivals", findRivals(start));
  };
  const invite = taskButton("", problem, playPlanner, "Let the planner try");

  const wrong = isWrongAnswer(scene);
  const again = fork
    ? `/play?${new URLSearchParams({ from: fork.run, at: String(fork.seq), branch: fork.branch })}`
    : playUrl(level.id);
  const actions = h(
    "div",
    "actions",
    wrong && taskButton("primary", problem, () => playFrom(run, { at: 1, branch: LEAD }), "Try again"),
    wrong && frames.length > 2 && linkButton(`/play?from=${run}&at=fatal`, "Go back one move"),
    !solved && !wrong && linkButton(`/play?from=${run}`, "Continue from here", true),
    linkButton(`/runs/${run}`, "Review my game"),
    !(wrong && (fork || !hasOwnBoard(start))) && linkButton(again, wrong ? "Play with a new seed" : "Play again"),
    !solved && !wrong && handOver,
  );
  if (solved && frames.some(({ by }) => by === "person")) recordSolved(level.id, you.moves);
  withRetry(() => findNext(level.id)).then(
    ({ next, collection }) => {
      const more = collection
        ? linkButton(`/?upload=${collection}`, "Back to the collection", solved && !next)
        : linkButton("/", "More levels", solved);
      const onward = next ? linkButton(playUrl(next), "Next level", solved) : more;
      if (next && collection && !solved) onward.addEventListener("click", () => recordSkipped(level.id));
      actions[solved ? "prepend" : "append"](onward);
      if (next && collection) actions.append(more);
    },
    (error) => showError(problem, error),
  );
  draw();
  const settled = () => !found.rivals?.some(({ inPlay }) => inPlay);
  const refreshRivals = async () => {
    found.rivals = await findRivals(start);
    draw();
    return settled();
  };
  load("rivals", findRivals(start))
    .then(() => settled() || poll(refreshRivals, RIVAL_POLL))
    .catch((error) => showError(problem, error));
  load("pars", findAnyPar());
  if (hasSecretLayout(start.scene))
    scouting(run, moves).then(
      (all) => {
        you.note = joinFacts(note, all);
        draw();
      },
      (error) => showError(problem, error),
    );
  const title = h("h2", { tabindex: -1 }, you.name === "You" ? "Your result" : "The result");
  return { title, element: h("section", "standings stack", title, summary, list, waiting, invite, problem, actions) };
}
