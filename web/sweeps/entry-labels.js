/** What tells entries apart, in tables and plots alike: a letter, a colour, and a square for the baseline. */

import { h, svg } from "../lib/dom.js";
import { agentName, atHost, percent } from "../lib/format.js";
import { baseUrlOf, withOptionNames } from "./terms.js";

const COLOURS = 6;

/** A to Z, and then AA. @param {number} index @returns {string} */
const letterOf = (index) =>
  (index < 26 ? "" : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

/** The service's description is an agent as a suite writes it, and then notes in brackets. @param {string} description */
function describe(description, place = "") {
  const [agent, ...notes] = description.split(" (");
  return [agentName({ agent }) + place, ...notes.map(withOptionNames)].join(" (");
}

/** A variant's name is its author's text, and is left as it is. @param {EntryResult} entry */
export const entryName = ({ label, variant }) => (variant ? label : describe(label));

/** What its name leaves unsaid. Any server can answer to a model's name, so that includes an unusual address. @param {EntryResult} entry */
function aboutEntry({ variant, description, endpoint }) {
  const place = description.includes(`, ${endpoint}`) ? "" : atHost(baseUrlOf(endpoint));
  return variant ? describe(description, place) : place.trim();
}

/**
 * Those that play the family, or all without one.
 * @param {EntryResult[]} entries @param {string} family
 * @param {string[]} seen ids in order of first appearance, so that a letter outlasts a change of rank
 * @returns {LabelledEntry[]}
 */
export function labelEntries(entries, family, seen) {
  seen.push(...entries.map(({ id }) => id).filter((id) => !seen.includes(id)));
  const baselines = new Set(entries.filter(({ baseline }) => baseline).map(({ id }) => id));
  const coloured = seen.filter((id) => !baselines.has(id));
  return entries
    .map((entry) => {
      const tint = entry.baseline ? "who-6 baseline" : `who-${coloured.indexOf(entry.id) % COLOURS}`;
      return {
        ...entry,
        label: entryName(entry),
        about: aboutEntry(entry),
        letter: letterOf(seen.indexOf(entry.id)),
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

/** The line under an entry's row that says who plays it, and where. @param {LabelledEntry} one @param {number} colspan */
export const drawAbout = ({ about }, colspan) => (about ? [h("tr", "about", h("td", { colspan }, about))] : []);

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
