/** What tells entrants apart. Explorers have numbers, so entrants get letters. */

import { h } from "../lib/dom.js";

/** @param {number} number from 1 */
export const entrantName = (number) => `Entrant ${"ABCD"[number - 1]}`;

/** @param {number} number from 1 */
export const drawEntrantBadge = (number) =>
  h(
    "span",
    { class: `entrant-badge lane-${number}`, role: "img", "aria-label": entrantName(number) },
    "ABCD"[number - 1],
  );

export const MIXED_MODES =
  "These entrants play in different modes, so their results do not compare models: a short search script solves " +
  "most levels, and only some modes may run one.";
