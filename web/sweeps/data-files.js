/** The files that a sweep can be downloaded as, for analysis and for training. */

import { downloadLink } from "../api/download.js";
import { drawProblem } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { callsModel } from "../lib/format.js";

const TABLES = ["format=tables", "Tables", "Runs, branches, calls and moves, as four CSV files in a ZIP archive."];
const CONVERSATIONS = [
  ["format=training", "Solved conversations", "Chat-format JSON Lines, with tool calls and each turn’s grade."],
  ["format=training&outcome=all", "All conversations", "The same, however each run ended."],
];

/** @param {string} url @param {{agent: string}[]} entries */
export function drawDataFiles(url, entries) {
  const problem = drawProblem();
  const files = [TABLES, ...(entries.some(callsModel) ? CONVERSATIONS : [])].map(([query, title, about]) =>
    h("li", {}, downloadLink({ class: "button", href: `${url}?${query}` }, problem, title), h("small", {}, about)),
  );
  const note = h("small", {}, "A run’s moves are left out until every run of its board has ended.");
  const header = h("header", "wrap-row spread", h("h2", {}, "Download the data"), note);
  return h("section", "part stack", header, h("ul", "data-files panel", ...files), problem);
}
