/** The report card: the run's figures, and how each branch played. */

import { fold, h, styled } from "../lib/dom.js";
import {
  branchName,
  callsModel,
  costName,
  count,
  duration,
  formatBounds,
  formatLength,
  formatNumber,
  LEAD,
  outOf,
  playerName,
} from "../lib/format.js";
import { badge, colourClass } from "../lib/icons.js";
import { table, tableRow } from "../lib/table.js";
import { isFree } from "../run/costs.js";
import { drawPromptsButton } from "../run/prompts.js";
import { ownExplorer, roleFacts } from "../run/roles.js";
import { drawOutcome } from "../run/status-text.js";

/** @type {[string, (card: BranchScorecard) => string][]} */
const COLUMNS = [
  ["Moves", ({ moves }) => formatNumber(moves)],
  ["Refused", ({ refused }) => formatNumber(refused)],
  ["Repeated positions", ({ repeated_positions }) => formatNumber(repeated_positions)],
  ["Needless steps", ({ needless_steps }) => formatNumber(needless_steps)],
  ["Tool calls", ({ tool_calls }) => (tool_calls === null ? "unknown" : formatNumber(tool_calls))],
  ["Model calls", ({ model_calls }) => formatNumber(model_calls)],
  ["Cut-offs", ({ cut_offs }) => formatNumber(cut_offs)],
  ["Bad calls", ({ bad_calls }) => formatNumber(bad_calls)],
  ["Tokens", ({ tokens }) => formatNumber(tokens)],
  ["From cache", ({ cache_share }) => (cache_share === null ? "–" : `${Math.round(100 * cache_share)}%`)],
  ["Time", ({ seconds }) => duration(seconds)],
];

const UNPROVED_MARKS = "A move marked ~ keeps the board solvable, and one marked ? may not.";

/** @type {Record<string, string>} */
const KIND_NAMES = { dead: "on a dead board", solvable: "still solvable" };

/** @param {string} name @param {Child} value @param {string} note */
const drawFigure = (name, value, note) => h("div", {}, h("dt", {}, name), h("dd", {}, value, h("small", {}, note)));

/** @param {Scorecard} card */
function drawScore({ score, score_at_least, score_note }) {
  const figure = score === null ? ["No score"] : [score_at_least && "at least ", h("b", {}, String(score)), " of 100"];
  return h("dl", "card-score", h("dt", {}, "Score"), h("dd", "points", ...figure), h("dd", "hint", score_note));
}

/** @param {BranchScorecard} card @param {ExplorerReview | undefined} explorer @param {Child} worstMove @param {boolean} graded */
function drawBranch(
  { branch, moves, refused, grades, dead_moves, solvable_moves: solvable },
  explorer,
  worstMove,
  graded,
) {
  const { best, exploring, wasted, fatal } = grades;
  const all = { best, exploring, solvable, wasted, fatal, dead: dead_moves, unknown: grades.unknown - solvable };
  const parts = Object.entries(all).filter(([, n]) => n);
  const bars = parts.map(([kind, number]) => styled(h("i", kind), { flexGrow: String(number) }));
  const counts = graded
    ? parts.map(([kind, number]) => `${formatNumber(number)} ${KIND_NAMES[kind] ?? kind}`)
    : [count(moves, "move")];
  if (refused) counts.push(`${formatNumber(refused)} refused`);
  const confirmed = explorer?.claim_held ?? null;
  const claim =
    confirmed !== null && h("small", confirmed ? "good" : "bad", confirmed ? "✓ claim held" : "✗ claim failed");
  const adopted = explorer?.adopted && h("small", {}, "adopted");
  return h(
    "li",
    colourClass(branch),
    h("p", "wrap-row", badge(branch), h("b", {}, branchName(branch)), adopted, claim),
    graded && moves > 0 && h("div", "grade-bar", ...bars),
    h("p", "wrap-row", h("small", {}, counts.join(" · ") || "No moves"), worstMove),
  );
}

/** @param {Discovered} discovered */
function drawDiscovered({ kind, found, missed }) {
  const pips = [...found.map(() => h("i", "got")), ...missed.map(() => h("i"))];
  const list = (/** @type {string} */ title, /** @type {string[]} */ names) =>
    names.length > 0 && h("p", "muted", h("b", {}, `${title}: `), names.join(" · "));
  return h(
    "li",
    {},
    h("h3", "flex-row", h("span", {}, kind), h("span", "pips wrap-row", ...pips), outOf(found.length, pips.length)),
    list("Found", found),
    list("Missed", missed),
  );
}

/** Each role's model and cost, where explorers have a model of their own. @param {Timeline} timeline */
function drawRoles({ start, costs }) {
  const [lead, explorer] = [start.roles.lead, ownExplorer(start)];
  if (!lead || !explorer) return undefined;
  /** @param {string} title @param {ModelAddress} model @param {Role} role @param {Price | null} price */
  const line = (title, model, role, price) => {
    const own = [...costs.calls.values()].filter(({ prompt }) => (prompt.branch === LEAD) === (role === lead));
    const { cost, atMost, calls } = costs.sum(own);
    const spent = `${title}: ${isFree(price) ? "free" : costName(cost, atMost)}, ${count(calls, "call")}`;
    return h("li", {}, h("b", {}, spent), h("small", {}, [playerName(model), ...roleFacts(role)].join(", ")));
  };
  const theirs = line("Explorers", explorer, explorer, costs.explorerPrice ?? costs.price);
  return h("ul", "roles", line("Lead", start, lead, costs.price), theirs);
}

/** @param {Review} review @param {Timeline} timeline @param {(branch: string) => Child} worstMoveOf */
export function drawCard({ card, metric, explorers, complete, caveat }, timeline, worstMoveOf) {
  const prompts = drawPromptsButton(timeline.start);
  const { moves, par, length, cost_usd, estimated_usd, seconds, branches } = card;
  const { discoveries, wrong_attempts, cost_at_most } = card;
  const [searching, { live }] = [discoveries.length > 0, timeline.start.scene];
  const walksFree = metric === "actions";
  const against = (/** @type {string} */ best) => `par ${best || "unknown"}`;
  const bounds = formatBounds({ lower_bound: card.par_lower_bound, upper_bound: card.par_upper_bound });
  const parMoves = par !== null ? formatNumber(par) : metric === "moves" ? bounds : "";
  const total = (/** @type {"model_calls" | "cut_offs" | "bad_calls"} */ name) =>
    branches.reduce((sum, one) => sum + one[name], 0);
  const [calls, cutOffs, badCalls] = [total("model_calls"), total("cut_offs"), total("bad_calls")];
  const estimate = estimated_usd ? `and ${costName(estimated_usd, cost_at_most)} estimated` : count(calls, "call");
  const onSnapshots = wrong_attempts - branches[0].refused;
  const whereWrong = onSnapshots ? `${formatNumber(onSnapshots)} on snapshots` : "refused by the rules";
  const columns = COLUMNS.filter(([name]) => !live || name !== "Needless steps");
  const cellsOf = (/** @type {BranchScorecard} */ one) => columns.map(([, cell]) => cell(one));
  const rows = () => branches.map((one) => tableRow(branchName(one.branch), cellsOf(one)));
  const reviewed = new Map(explorers.map((explorer) => [explorer.branch, explorer]));
  return h(
    "section",
    "report-card",
    h("h2", {}, "Report card"),
    drawScore(card),
    h(
      "dl",
      "figures",
      drawFigure("Outcome", drawOutcome(card), `after ${duration(seconds)}`),
      drawFigure(
        "Length",
        count(moves, searching && !walksFree ? "action" : "move"),
        live ? "on the real screen" : walksFree && !parMoves ? "with the walking" : against(parMoves),
      ),
      searching && drawFigure("Wrong attempts", formatNumber(wrong_attempts), whereWrong),
      metric !== "moves" && drawFigure("Graded in", formatLength(length, metric), against(bounds)),
      callsModel(timeline.start) &&
        (timeline.costs.free
          ? drawFigure("Cost", "Free", "on a local server")
          : drawFigure("Cost", costName(cost_usd, cost_at_most), estimate)),
      !!card.differing_copies &&
        drawFigure("Copies that differed", formatNumber(card.differing_copies), "when rebuilt"),
      cutOffs > 0 && drawFigure("Cut-offs", formatNumber(cutOffs), "at the reply limit"),
      badCalls > 0 && drawFigure("Bad calls", formatNumber(badCalls), "that were corrected"),
    ),
    drawRoles(timeline),
    prompts && h("p", {}, prompts),
    (searching || branches.some(({ grades }) => grades.exploring)) &&
      h("p", "hint", "Par is for a player who knows where to look. Finding out takes more."),
    searching && h("ul", "discoveries stack", ...discoveries.map(drawDiscovered)),
    !!caveat && h("p", "alert caveat", caveat),
    !complete &&
      !live &&
      h(
        "p",
        "alert warn",
        `The search ran out of time on some moves, and does not guess their grades. ${UNPROVED_MARKS}`,
      ),
    h(
      "ul",
      "branch-grades stack",
      ...branches.map((one) => drawBranch(one, reviewed.get(one.branch), worstMoveOf(one.branch), !live)),
    ),
    fold("All figures", () => [table("Figures by branch", ["Branch", ...columns.map(([name]) => name)], rows())]),
  );
}
