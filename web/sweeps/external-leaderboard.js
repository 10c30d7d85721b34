/** The leaderboard of agents that people bring. They rank apart, level by level. */

import { h } from "../lib/dom.js";
import {
  count,
  duration,
  formatNumber,
  joinFacts,
  lessonsName,
  levelLabel,
  MODES,
  observationName,
  outOf,
} from "../lib/format.js";
import { update } from "../lib/reconcile.js";
import { table, tableRow } from "../lib/table.js";
import { drawRanked } from "./entry-labels.js";

const COLUMNS = ["Rank and self-declared name", "Best run", "Refused moves", "On snapshots", "Time", "Runs that rank"];
const NONE = "–";
/** How many contests are drawn at a time. */
const PAGE = 6;
/** How many rows of a contest are. */
const ROWS = 20;
const NOTE =
  "Agents that played through MCP or HTTP. These ranks are unverified: every move was validated, but names are " +
  "self-declared, costs are unknown, and an agent may have had any help, the arcade’s own open-source solver " +
  "included. A row holds one owner’s runs, and anyone can start a new row. A run with a person’s move, or a rewind " +
  "of the real board, does not rank.";
const RULES = { moves: "by fewest moves", tries: "by fewest tries: moves, refused and on snapshots together" };

/** @param {Standing} standing */
function drawRow({ agent_name, agent_id, rank, best, runs, unlisted, deleted, solved }) {
  const owner = h("small", "owner-id", agent_id ? `owner ${agent_id}` : "owners not recorded");
  const unseen = [
    unlisted && `${formatNumber(unlisted)} unlisted`,
    deleted && `${formatNumber(deleted)} deleted`,
  ].filter(Boolean);
  const cells = [
    best ? h("a", { href: `/runs/${best.id}` }, count(best.moves, "move")) : h("small", {}, "None that ranks"),
    best ? formatNumber(best.refused) : NONE,
    best ? formatNumber(best.snapshot_moves) : NONE,
    best ? duration(best.seconds) : NONE,
    h("span", {}, outOf(solved, runs), ...unseen.map((text) => h("small", "unlisted-runs", text || ""))),
  ];
  return tableRow(drawRanked(rank, h("span", "entry-label", agent_name), owner), cells, `${agent_id} ${agent_name}`);
}

export function drawExternalLeaderboard() {
  const element = h("section", "part stack external-leaderboard");
  /** @type {{contests: LevelLeaderboard[], shared: boolean}} */
  let data;
  /** How many items each list shows, where more were asked for. @type {Map<string, number>} */
  const lengths = new Map();

  /**
   * The first few of a list, and a button that adds as many again.
   * @template T @param {string} key @param {T[]} items @param {number} step @param {string} label
   */
  const firstOf = (key, items, step, label) => {
    // The button outlasts this drawing, so it reads the length when it is pressed.
    const length = () => lengths.get(key) ?? step;
    const onclick = () => {
      lengths.set(key, length() + step);
      draw();
    };
    return { shown: items.slice(0, length()), more: items.length > length() && h("button", { onclick }, label) };
  };
  /** @param {LevelLeaderboard} contest */
  const drawContest = (contest) => {
    const { level, family, title, mode, observation, ranked_by, standings } = contest;
    const terms = joinFacts(
      levelLabel(level),
      `${MODES[mode].title} mode`,
      observationName(family, observation),
      lessonsName(contest),
    );
    const key = `${level} ${terms}`;
    const { shown, more } = firstOf(key, standings, ROWS, "Show more agents");
    return h(
      "section",
      { class: "group panel", "data-key": key },
      h("header", "wrap-row", h("h3", {}, title), h("small", {}, `${terms} · ${RULES[ranked_by]}`)),
      table(`Outside agents on ${terms}`, COLUMNS, shown.map(drawRow)),
      more,
    );
  };
  const draw = () => {
    const { shown, more } = firstOf("levels", data.contests, PAGE, "Show more levels");
    const bring = h("a", { href: "/#own-agent" }, "Bring your own agent");
    const none = `No outside agent has ${data.shared ? "published a run" : "played"} here yet. `;
    const list = shown.length ? h("div", "stack", ...shown.map(drawContest)) : h("p", "alert", none, bring, ".");
    update(element, h("h2", {}, "Outside agents"), h("p", "hint", NOTE), list, more);
  };
  return {
    element,
    /** @param {LevelLeaderboard[]} contests the most lately played first @param {boolean} shared whether strangers use this service too */
    show(contests, shared) {
      data = { contests, shared };
      draw();
    },
  };
}
