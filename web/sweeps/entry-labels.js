/** What tells entries apart, in tables and plots alike: a letter, a colour, and a square for the baseline. */

import { h, svg } from "../lib/dom.js";
import { agentName, percent } from "../lib/format.js";
import { withCapNames } from "./terms.js";

const COLOURS = 6;

/** A to Z, and then AA. @param {number} index @returns {string} */
const letterOf = (index) =>
  (index < 26 ? "" : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

/** The service's label is an agent as a suite writes it, and then notes in brackets. @param {{label: string}} entry */
export function entryName({ label }) {
  const [agent, ...notes] = label.split(" (");
  return [agentName({ agent }), ...notes.map(withCapNames)].join(" (");
}

/**
 * Those that play the family, or all without one.
 * @param {EntryResult[]} entries @param {string} family
 * @param {string[]} seen ids in order of first appearance, so that a letter outlasts a change of rank
 * @returns {LabelledEntry[]}
 */
export function labelEntries(entries, family, seen) {
  seen.push(...entries.map(({ id }) => id).filter((id) => !seen.includes(id)));
  return entries
    .map((entry) => {
      const index = seen.indexOf(entry.id);
      const tint = entry.baseline ? "who-6 baseline" : `who-${index % COLOURS}`;
      return {
        ...entry,
        label: entryName(entry),
        letter: letterOf(index),
        tint,
        figures: family ? entry.families[family] : entry.overall,
      };
    })
    .filter(({ figures }) => figures)
    .sort((a, b) => seen.indexOf(a.id) - seen.indexOf(b.id));
}

/** @param {LabelledEntry} one */
export const drawLetter = ({ letter, tint }) => h("span", `letter marker ${tint}`, letter);

/** @param {LabelledEntry} one */
export const drawName = (one) => h("span", "entry-label", drawLetter(one), h("span", {}, one.label));

/** @param {number | null} rank @param {Child[]} name */
export function drawRanked(rank, ...name) {
  const place = rank ? String(rank) : h("span", { role: "img", "aria-label": "Unranked" }, "–");
  return h("div", "entry-name", h("b", "rank", place), h("div", "wrap-row", ...name));
}

/** The letter, in a plot. @param {LabelledEntry} one @param {number} x @param {number} y @param {string} title */
export function drawPoint({ letter, baseline }, x, y, title) {
  return svg(
    "g",
    { class: "point", transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})` },
    svg("title", {}, title),
    svg("rect", { x: -8, y: -8, width: 16, height: 16, rx: baseline ? 2 : 8 }),
    svg("text", {}, letter),
  );
}

/** @param {Estimate} rate */
export const interval = ({ low, high }) => `${percent(low).slice(0, -1)}–${percent(high)}`;
