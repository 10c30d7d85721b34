/** What dead squares are, and what knowing them saves each search. */

import { withRetry } from "../api/poll.js";
import { rendererOf } from "../boards/board.js";
import { fill, h } from "../lib/dom.js";
import { errorMessage } from "../lib/errors.js";
import { count, formatNumber } from "../lib/format.js";
import { table, tableRow } from "../lib/table.js";
import { getSearches } from "./search.js";

/** @param {Recording} search */
const work = ({ visits, status }) =>
  `${formatNumber(visits.length)}${status === "out_of_budget" ? ", unfinished" : ""}`;

/** @param {GridComparison} shown @param {boolean} prune whether `shown` keeps off them */
export function drawSavings(shown, prune) {
  const savings = h("div", {}, h("p", "hint", "Counting what that saves…"));
  withRetry(
    () => getSearches(shown.level, !prune),
    () => savings.isConnected,
  ).then(
    (other) => {
      const [pruned, unpruned] = prune ? [shown, other] : [other, shown];
      /** @param {string} name @param {GridComparison} comparison */
      const row = (name, { searches }) => tableRow(name, searches.map(work));
      const columns = ["Visited", ...shown.searches.map((search) => search.name)];
      const rows = [row("Skipping them", pruned), row("Not skipping", unpruned)];
      fill(savings, table("Positions visited, with and without skipping dead squares", columns, rows));
    },
    (error) => fill(savings, h("p", "alert bad", errorMessage(error))),
  );
  const why = `${rendererOf(shown.scene).deadSquares?.explanation ?? ""} A search with a guess avoids them anyway.`;
  const heading = h("h2", {}, count(shown.dead?.length ?? 0, "dead square"));
  return h("section", "savings panel", h("div", {}, heading, h("p", {}, why)), savings);
}
