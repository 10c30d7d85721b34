/** Shows a long list a page at a time. */

import { fill, h, write } from "../lib/dom.js";
import { formatNumber } from "../lib/format.js";

/**
 * @template T
 * @param {string} label what the items are
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {number} size of a page
 * @param {(item: T) => HTMLElement} draw
 * @param {number} [first] the index of an item on the page to show first
 * @returns {Child} the controls, when there is more than one page
 */
export function paginate(label, list, items, size, draw, first = 0) {
  const pages = Math.ceil(items.length / size);
  let page = 1;
  const range = h("span", { role: "status" });
  const number = h("input", { type: "number", min: 1, max: pages, "aria-label": `Page of ${label}` });
  const back = h("button", { "aria-label": `Previous ${label}`, onclick: () => turn(page - 1) }, "←");
  const next = h("button", { "aria-label": `Next ${label}`, onclick: () => turn(page + 1) }, "→");
  /** @param {number} wanted */
  const turn = (wanted) => {
    page = Math.max(1, Math.min(Math.round(wanted) || 1, pages));
    const [from, to] = [(page - 1) * size, Math.min(page * size, items.length)];
    fill(list, ...items.slice(from, to).map(draw));
    write(range, `${formatNumber(from + 1)}–${formatNumber(to)} of ${formatNumber(items.length)}`);
    number.valueAsNumber = page;
    back.disabled = page === 1;
    next.disabled = page === pages;
  };
  number.onchange = () => turn(number.valueAsNumber);
  turn(Math.floor(first / size) + 1);
  const group = { class: "pager wrap-row muted tabular", role: "group", "aria-label": `Pages of ${label}` };
  return pages > 1 && h("div", group, range, back, number, next);
}
