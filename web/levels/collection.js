/** What one file held: its levels, and those that cannot be played. */

import { h } from "../dom.js";
import { count, figure } from "../words.js";
import { drawCard } from "./card.js";
import { paginate } from "./pager.js";
import { drawPar } from "./par.js";

const LEVELS_A_PAGE = 12;
const PROBLEMS_A_PAGE = 5;

/** @param {Problem[]} problems */
function drawProblems(problems) {
  const list = h("ul");
  const pager = paginate("problems", list, problems, PROBLEMS_A_PAGE, ({ number, line, title, cause }) =>
    h(
      "li",
      {},
      h("code", {}, line === null ? `#${number}` : `#${number}, line ${figure(line)}`),
      h("span", {}, title !== "" && h("b", {}, `${title}: `), cause),
    ),
  );
  const title = h("h4", "bad", `${count(problems.length, "level")} cannot be played`);
  return h("div", "problems", h("header", {}, title, pager), list);
}

/** @param {string} name @param {Upload} upload @param {Family} family @param {(level: Level) => void} pick @param {Child[]} controls */
export function drawCollection(name, { levels, problems }, family, pick, ...controls) {
  const list = h("ul", "levels");
  const pager = paginate("levels", list, levels, LEVELS_A_PAGE, (level) =>
    drawCard(
      level,
      level.number,
      pick,
      ...(level.warnings ?? []).map((warning) => h("p", "alert warn", warning)),
      drawPar(level, family.metrics),
    ),
  );
  const title = h("div", "about", h("h3", {}, name), h("p", {}, count(levels.length, `${family.title} level`)));
  return h(
    "div",
    "collection",
    h("header", {}, title, pager, ...controls),
    problems.length > 0 && drawProblems(problems),
    list,
  );
}
