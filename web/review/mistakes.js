/** Where a run went wrong, with a link to each moment. */

import { h } from "../lib/dom.js";
import { branchName, formatNumber, joinFacts } from "../lib/format.js";
import { linkTo } from "../run/permalink.js";

const MOST_OF_A_KIND = 3;

/** @param {Review["mistakes"]} mistakes */
export function drawMistakes(mistakes) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const shown = mistakes.filter(({ kind }) => {
    const place = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, place);
    return place <= MOST_OF_A_KIND;
  });
  const items = shown.map(({ seq, branch, category, text }) =>
    h("li", {}, linkTo(seq, {}, joinFacts(branchName(branch), category.replace("_", " "))), " ", text),
  );
  const others = mistakes.length - shown.length;
  return h(
    "section",
    "run-mistakes",
    h("h2", {}, "What went wrong"),
    h("ol", {}, ...items),
    !!others && h("small", {}, `The command arcade review --all lists ${formatNumber(others)} more of these kinds.`),
  );
}
