/** The leaderboard of agents that people bring. They rank apart, level by level. */

import { h, table } from "../dom.js";
import { count, duration, figure, lessonsName, levelLabel, MODES, sightName } from "../words.js";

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

/** @param {OutsideStanding} standing */
function drawRow({ agent_name, agent_id, rank, best, runs, unlisted, deleted, solved }) {
  const place = h("b", "rank", rank ? String(rank) : h("span", { role: "img", "aria-label": "Unranked" }, NONE));
  const owner = h("small", "owner-id", agent_id ? `owner ${agent_id}` : "owners not recorded");
  const unseen = [unlisted && `${figure(unlisted)} unlisted`, deleted && `${figure(deleted)} deleted`].filter(Boolean);
  const cells = [
    best ? h("a", { href: `/runs/${best.id}` }, count(best.moves, "move")) : h("small", {}, "None that ranks"),
    best ? figure(best.refused) : NONE,
    best ? figure(best.snapshot_moves) : NONE,
    best ? duration(best.seconds) : NONE,
    h(
      "span",
      {},
      `${figure(solved)} of ${figure(runs)}`,
      ...unseen.map((text) => h("small", "unseen-runs", text || "")),
    ),
  ];
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, h("div", "entry-name", place, h("div", {}, h("span", "contender", agent_name), owner))),
    ...cells.map((cell, index) => h("td", { "data-name": COLUMNS[index + 1] }, cell)),
  );
}

/** A button that adds the next few of a list. @template T @param {T[]} items @param {number} step
 * @param {Element} list @param {(item: T) => HTMLElement} draw @param {string} label */
function drawMore(items, step, list, draw, label) {
  const more = h("button", {}, label);
  const extend = () => {
    list.append(...items.slice(list.children.length, list.children.length + step).map(draw));
    more.hidden = list.children.length === items.length;
  };
  more.onclick = extend;
  extend();
  return more;
}

/** @param {Contest} contest */
function drawContest(contest) {
  const { level, family, title, mode, observation, ranked_by, standings } = contest;
  const terms = [levelLabel(level), `${MODES[mode].title} mode`, sightName(family, observation), lessonsName(contest)]
    .filter(Boolean)
    .join(" · ");
  const rows = table(`Outside agents on ${terms}`, COLUMNS, []);
  return h(
    "section",
    "group panel",
    h("header", {}, h("h3", {}, title), h("small", {}, `${terms} · ${RULES[ranked_by]}`)),
    rows,
    drawMore(standings, ROWS, /** @type {Element} */ (rows.querySelector("tbody")), drawRow, "Show more agents"),
  );
}

/** @param {Contest[]} contests the most lately played first @param {boolean} shared whether strangers use this service too */
export function drawOutsiders(contests, shared) {
  const list = h("div", "groups");
  const more = drawMore(contests, PAGE, list, drawContest, "Show more levels");
  const bring = h("a", { href: "/#own-agent" }, "Bring your own agent");
  const none = h("p", "alert", `No outside agent has ${shared ? "published a run" : "played"} here yet. `, bring, ".");
  return h(
    "section",
    "part outsiders",
    h("h2", {}, "Outside agents"),
    h("p", "hint", NOTE),
    contests.length ? list : none,
    more,
  );
}
