/** A live family's levels in the gallery. They are many, so they come a page at a time, with a filter. */

import { fill, h, write } from "../lib/dom.js";
import { drawCard } from "./card.js";
import { familyOf } from "./ids.js";
import { paginate } from "./pager.js";
import { drawPar } from "./par.js";

const LEVELS_A_PAGE = 10;

/** @param {Status} status @param {FamilyCard} family @param {Level[]} levels @param {(level: Level) => void} pick @returns {Child[]} */
export function drawLiveLevels(status, family, levels, pick) {
  const query = h("input", { type: "search", "aria-label": "Filter the levels", placeholder: "Filter, as in drag" });
  const [list, pager, none] = [h("ul", "levels"), h("div"), h("p", { class: "alert", role: "status" })];
  const show = () => {
    const words = query.value.toLowerCase().split(/\s+/);
    const found = levels.filter(({ id, title, blurb }) =>
      words.every((word) => `${id} ${title} ${blurb}`.toLowerCase().includes(word)),
    );
    const card = (/** @type {Level} */ level) =>
      drawCard(level, levels.indexOf(level) + 1, pick, drawPar(level, family));
    fill(pager, paginate("levels", list, found, LEVELS_A_PAGE, card));
    write(none, found.length ? "" : "No level has those words.");
  };
  query.oninput = show;
  show();
  // A public service refuses the extension.
  const pointsToExtension = family.name === familyOf(status.showcase.web_task) && !status.public;
  return [
    !!family.problem && h("p", "alert warn", family.problem),
    h("div", "level-filter wrap-row spread", query, pager),
    none,
    list,
    pointsToExtension &&
      h("p", "hint", "To let an agent work in a tab of your own browser, run ", h("code", {}, "arcade extension"), "."),
  ];
}
