/** A table that scrolls sideways, or is stacked where it is narrow. */

import { h, set } from "./dom.js";

/** A table with more columns than this is stacked where it is narrow, with a name over each figure. */
const MAX_NARROW_COLUMNS = 4;

/** @param {string} caption @param {string[]} columns @param {HTMLElement[]} rows */
export function table(caption, columns, rows) {
  for (const row of rows)
    for (const [index, cell] of [...row.children].entries()) set(cell, { "data-name": columns[index] });
  const stacks = columns.length > MAX_NARROW_COLUMNS;
  const head = h("thead", {}, h("tr", {}, ...columns.map((name) => h("th", { scope: "col" }, name))));
  const region = { class: stacks ? "table stacks" : "table", role: "region", tabindex: 0, "aria-label": caption };
  return h("div", region, h("table", {}, head, h("tbody", {}, ...rows)));
}

/** @param {Child | Child[]} head @param {Child[]} cells @param {string | number} [key] for `update` */
export const tableRow = (head, cells, key) =>
  h("tr", { "data-key": key }, h("th", { scope: "row" }, ...[head].flat()), ...cells.map((cell) => h("td", {}, cell)));
