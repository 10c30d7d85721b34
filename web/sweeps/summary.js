/** Results in words: who differs from whom, and how the runs that were not solved ended. */

import { h } from "../lib/dom.js";
import { count, formatNumber, OUTCOMES } from "../lib/format.js";
import { drawLetter, drawName, entryName } from "./entry-labels.js";
import { withOptionNames } from "./terms.js";

/** The first sentence ends with the solve rates' gap. */
const FIRST_SENTENCE = /^(.*? points (?:\(95%: [^)]*\)|of solve rate)\.) (.*)$/s;

/** With the page's names for entries and caps. A variant's name stays as it is. @param {string} text @param {EntryResult[]} entries @returns {string} */
function inPageWords(text, entries) {
  if (!entries.length) return withOptionNames(text);
  const [longest, ...rest] = entries.toSorted((a, b) => b.label.length - a.label.length);
  const parts = text.split(longest.label).map((part) => inPageWords(part, rest));
  return parts.join(entryName(longest));
}

/** @param {Results} results @param {Comparison[]} comparisons @param {LabelledEntry[]} everyone */
export function drawComparisons({ entries }, comparisons, everyone) {
  return comparisons.map(({ first, second, solve_rate: { verdict }, sentence }) => {
    const pair = entries.filter(({ id }) => id === first || id === second);
    const text = inPageWords(sentence, pair);
    const [, finding = text, details] = FIRST_SENTENCE.exec(text) ?? [];
    const [a, b] = [first, second].map((id) => everyone.filter((one) => one.id === id).map(drawLetter));
    const sign = { higher: ">", lower: "<", not_distinguishable: "?" }[verdict];
    return h(
      "li",
      verdict,
      h("span", { class: "pair", "aria-hidden": "true" }, ...a, sign, ...b),
      h("p", {}, finding, !!details && h("span", "details muted", ` ${details}`)),
    );
  });
}

/** @param {LabelledEntry} one */
function ownLosses({ figures: { endings } }) {
  const losses = Object.entries(endings).filter(([outcome, runs]) => outcome !== "solved" && runs);
  /** @type {Record<string, string>} */
  const names = { ...OUTCOMES, wrong_answer: "Wrong answer" };
  return losses.map(([ending, runs]) => `${names[ending]}: ${formatNumber(runs)}`);
}

/** The agent's own losses, and apart from them the service's failures. @param {LabelledEntry[]} everyone */
export function drawLosses(everyone) {
  /** @param {string} title @param {string} note @param {(one: LabelledEntry) => string[]} linesOf */
  const part = (title, note, linesOf) => {
    const items = everyone
      .filter((one) => linesOf(one).length)
      .map((one) => h("li", {}, drawName(one), ...linesOf(one).map((line) => h("p", {}, line))));
    const list = items.length ? h("ul", {}, ...items) : h("p", {}, "None.");
    return h("section", "losses panel", h("h3", {}, title), h("small", {}, note), list);
  };
  if (everyone.every((one) => !one.figures.failed && !ownLosses(one).length)) return [];
  return [
    part("The agents’ own losses", "These count against the solve rate.", (one) =>
      [ownLosses(one).join(" · ")].filter(Boolean),
    ),
    part("Service failures", "The provider or the arcade failed in these runs, so they are no agent’s loss.", (one) =>
      one.failures.map(({ message, runs }) => `${count(runs, "run")}: ${message}`),
    ),
  ];
}
