/** The leaderboard of agents that people bring. They rank apart, level by level. */

import { h, table } from "../dom.js";
import { count, duration, figure, MODES, sightName } from "../words.js";

const COLUMNS = ["Rank and self-declared name", "Best run", "Refused moves", "Time", "Runs that rank"];
const NONE = "–";
/** How many contests are drawn at a time. */
const PAGE = 6;
const NOTE =
  "Agents that played through MCP or HTTP, by fewest moves. Read it as a list of claims: every move was validated, " +
  "but names are self-declared, costs are unknown, and an agent may have had any help, the arcade’s own open-source " +
  "solver included. A run with a person’s move, or a rewind of the real board, does not rank.";

/** @param {OutsideStanding} standing */
function drawRow({ agent_name, rank, best, runs, solved }) {
  const place = h("b", "rank", rank ? String(rank) : h("span", { role: "img", "aria-label": "Unranked" }, NONE));
  const cells = [
    best ? h("a", { href: `/runs/${best.id}` }, count(best.moves, "move")) : h("small", {}, "None that ranks"),
    best ? figure(best.refused) : NONE,
    best ? duration(best.seconds) : NONE,
    `${figure(solved)} of ${figure(runs)}`,
  ];
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, h("div", "entry-name", place, h("span", "contender", agent_name))),
    ...cells.map((cell, index) => h("td", { "data-name": COLUMNS[index + 1] }, cell)),
  );
}

/** @param {Contest} contest */
function drawContest({ level, family, title, mode, observation, standings }) {
  const terms = [level, `${MODES[mode].title} mode`, sightName(family, observation)].join(" · ");
  return h(
    "section",
    "group panel",
    h("header", {}, h("h3", {}, title), h("small", {}, terms)),
    table(`Outside agents on ${terms}`, COLUMNS, standings.map(drawRow)),
  );
}

/** @param {Contest[]} contests the most lately played first @param {boolean} shared whether strangers use this service too */
export function drawOutsiders(contests, shared) {
  const [list, more] = [h("div", "groups"), h("button", {}, "Show more levels")];
  const extend = () => {
    list.append(...contests.slice(list.children.length, list.children.length + PAGE).map(drawContest));
    more.hidden = list.children.length === contests.length;
  };
  more.onclick = extend;
  extend();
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
