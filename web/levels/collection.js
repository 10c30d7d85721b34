/** One uploaded file: its levels, the visitor's progress, and the levels that cannot be played. */

import { fill, h } from "../lib/dom.js";
import { count, formatNumber } from "../lib/format.js";
import { drawCard } from "./card.js";
import { playUrl } from "./ids.js";
import { paginate } from "./pager.js";
import { drawPar } from "./par.js";
import { bestOf, followProgress, wasSkipped } from "./progress.js";
import { fullTitle, playOrder } from "./stored-uploads.js";

const LEVELS_A_PAGE = 12;
const PROBLEMS_A_PAGE = 5;

/** @param {string} warning */
const drawWarning = (warning) => h("p", "alert warn", warning);

/** @param {Problem[]} problems */
function drawProblems(problems) {
  const list = h("ul");
  const pager = paginate("problems", list, problems, PROBLEMS_A_PAGE, ({ number, line, title, cause }) =>
    h(
      "li",
      "wrap-row",
      h("code", "muted", `#${number}, line ${formatNumber(line)}`),
      h("span", {}, title !== "" && h("b", {}, `${title}: `), cause),
    ),
  );
  const title = h("h4", "bad", `${count(problems.length, "level")} cannot be played`);
  return h("div", "problems", h("header", "wrap-row", title, pager), list);
}

/** Those that were skipped come after all the others. @param {StoredUpload} upload */
function firstUnsolved(upload) {
  const unsolved = playOrder(upload).filter((id) => bestOf(id) === null);
  return unsolved.find((id) => !wasSkipped(id)) ?? unsolved[0];
}

/** How many levels are solved, and the way to the first that is not. @param {StoredUpload} upload */
function drawProgress(upload) {
  const element = h("div", "collection-progress wrap-row muted");
  const show = () => {
    const { levels } = upload;
    const solved = levels.filter(({ id }) => bestOf(id) !== null).length;
    const id = firstUnsolved(upload);
    const next = levels.find((level) => level.id === id);
    const href = playUrl(id ?? "");
    fill(
      element,
      next && h("a", { class: "button primary", href }, `${solved ? "Go on with" : "Play from"} level ${next.number}`),
      h("progress", { max: levels.length, value: solved, "aria-label": "Levels solved" }),
      h("span", {}, `${formatNumber(solved)} of ${formatNumber(levels.length)} solved`),
    );
  };
  followProgress(element, show);
  show();
  return element;
}

/** @param {StoredUpload} upload @param {FamilyCard} family @param {(level: Level) => void} pick @param {Child[]} controls */
export function drawCollection(upload, family, pick, ...controls) {
  const { name, levels, problems } = upload;
  const shared =
    levels.length > 1
      ? (levels[0].warnings ?? []).filter((one) => levels.every(({ warnings }) => warnings?.includes(one)))
      : [];
  /** @param {StoredUpload["levels"][number]} level */
  const drawLevel = (level) =>
    drawCard(
      level,
      level.number,
      () => pick({ ...level, title: fullTitle(level.title, upload) }),
      ...(level.warnings ?? []).filter((one) => !shared.includes(one)).map(drawWarning),
      drawPar(level, family),
    );
  const [list, next] = [h("ul", "levels"), firstUnsolved(upload)];
  const first = Math.max(
    0,
    levels.findIndex(({ id }) => id === next),
  );
  const pager = paginate("levels", list, levels, LEVELS_A_PAGE, drawLevel, first);
  const size = count(levels.length, `${family.title} level`);
  const title = h("div", "about", h("h3", {}, name || "Untitled"), h("p", {}, size));
  return h(
    "div",
    "collection stack",
    h("header", "wrap-row", title, pager, ...controls),
    levels.length > 1 && drawProgress(upload),
    ...shared.map(drawWarning),
    problems.length > 0 && drawProblems(problems),
    list,
  );
}
