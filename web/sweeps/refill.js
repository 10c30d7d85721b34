/** Draws live results afresh, without losing the reader's place in them. */

import { fill } from "../dom.js";

const PLACES = "a, .table, summary";

/** @param {Element} element */
const nameOf = (element) => element.getAttribute("href") ?? element.ariaLabel ?? element.localName;

/** @param {HTMLElement} element @param {Child[]} children */
export function refill(element, ...children) {
  const before = [...element.querySelectorAll(PLACES)];
  const focused = before.find((one) => one === document.activeElement);
  const scrolled = new Map(before.filter((one) => one.scrollLeft).map((one) => [nameOf(one), one.scrollLeft]));
  for (const one of fill(element, ...children).querySelectorAll(PLACES)) {
    const left = scrolled.get(nameOf(one));
    if (left) one.scrollLeft = left;
    if (focused && nameOf(one) === nameOf(focused)) /** @type {HTMLElement} */ (one).focus({ preventScroll: true });
  }
}
