/** How each variant of a sweep fails: a count of each category of mistake, which opens the list of its moments. */

import { request } from "../api/client.js";
import { drawProblem, taskButton, trackNewest } from "../lib/actions.js";
import { definitionList, fold, h, write } from "../lib/dom.js";
import { showError } from "../lib/errors.js";
import { branchName, count, formatNumber, joinFacts, levelLabel } from "../lib/format.js";
import { update } from "../lib/reconcile.js";
import { table, tableRow } from "../lib/table.js";
import { drawName, labelEntries } from "./entry-labels.js";

/** @type {Record<CategoryCount["category"], string[]>} */
const CATEGORIES = {
  unsolved: ["Unsolved", "The run ended unsolved: at a limit, by giving up, or through the agent’s own failure."],
  fatal_move: ["Fatal moves", "The lead made a solvable board unsolvable. An explorer’s tries are not counted."],
  false_claim: ["False claims", "An explorer said that its moves solve the board, and their replay did not."],
  ignored_report: [
    "Good reports ignored",
    "An explorer’s moves solved the board or provably came nearer to the goal. The lead played on, and never came as near, or took more moves than that solution.",
  ],
  loop: [
    "Loops",
    "A player made the same move from the same board a third time, had it refused a third time, or took the same turn a third time without a move. A loop lasts until a move leads to a new board.",
  ],
  cut_off: ["Cut-offs", "A reply reached its limit of tokens, so none of it was run."],
};
const [FIRST_MOMENTS, MORE_MOMENTS] = [5, 50];
/** While a sweep plays, the counts are asked for again only after so many times as long as they took. */
const [REFRESH_FACTOR, MIN_REFRESH_MS] = [20, 5000];

/** @param {VariantFailures} variant */
const scopeOf = ({ reviewed, unfinished, withheld, unreviewed }) =>
  joinFacts(
    `${count(reviewed, "run")} reviewed`,
    !!unfinished && `${formatNumber(unfinished)} not finished`,
    !!withheld && `${formatNumber(withheld)} waiting for other runs of their board`,
    !!unreviewed && `${formatNumber(unreviewed)} not reviewed`,
  );

/** @param {Moment} moment */
const drawMoment = ({ run, seq, level, branch, text }) =>
  h(
    "li",
    {},
    h("a", { href: `/runs/${run}#e${seq}` }, joinFacts(levelLabel(level), branchName(branch))),
    h("span", {}, text),
  );

/** @param {string} path of the sweep, in the API */
export function drawFailures(path) {
  const [body, problem] = [h("div", "panel"), drawProblem()];
  const startLoad = trackNewest();
  /** @type {string[]} */
  const seen = [];
  /** How many moments of a kind are shown, where more were asked for. @type {Map<string, number>} */
  const lengths = new Map();
  /** @type {LabelledEntry[]} */
  let entries = [];
  /** @type {FailureReport | undefined} */
  let report;
  let [opened, stamp, due] = ["", "", 0];

  /** @param {string} key @param {KindCount} kind @param {number} reviewed */
  const drawKind = (key, { kind, count: total, runs, moments }, reviewed) => {
    const length = Math.min(lengths.get(key) ?? FIRST_MOMENTS, moments.length);
    /** The button may go, so the focus moves to the first new link. @param {Event} event */
    const showMore = ({ target }) => {
      const list = /** @type {Element} */ (/** @type {Element} */ (target).previousElementSibling);
      const before = list.children.length;
      lengths.set(key, before + MORE_MOMENTS);
      draw();
      list.children[before]?.querySelector("a")?.focus();
    };
    return h(
      "section",
      { "data-key": key },
      h("h3", {}, kind, h("small", {}, `${formatNumber(total)} in ${formatNumber(runs)} of ${count(reviewed, "run")}`)),
      h("ol", {}, ...moments.slice(0, length).map(drawMoment)),
      length < moments.length
        ? h("button", { onclick: showMore }, `Show ${Math.min(MORE_MOMENTS, moments.length - length)} more`)
        : length < total && h("small", {}, `The command arcade review --all lists all ${formatNumber(total)}.`),
    );
  };
  /** @param {VariantFailures} variant @param {CategoryCount} counted */
  const drawCount = ({ id, reviewed }, { category, count: total, runs, undecided, kinds }) => {
    const key = `${id} ${category}`;
    const toggle = () => {
      opened = opened === key ? "" : key;
      draw();
    };
    const button = { onclick: toggle, "data-key": key, "aria-expanded": String(opened === key) };
    const name = h("span", "visually-hidden", `${CATEGORIES[category][0]}: `);
    return h(
      "div",
      "mistake-count",
      total
        ? h("button", button, name, h("b", {}, formatNumber(total)), " ", h("small", {}, `in ${count(runs, "run")}`))
        : h("span", "none", reviewed ? "0" : "–"),
      ...kinds.map((one) => h("small", "kind", h("span", {}, one.kind), h("span", {}, formatNumber(one.count)))),
      !!undecided && h("small", "warn", `The solver could not tell in ${count(undecided, "run")}`),
    );
  };
  /** @param {VariantFailures} variant @param {LabelledEntry} entry */
  const drawRows = (variant, entry) => {
    const { id, categories, reviewed } = variant;
    const cells = categories.map((one) => drawCount(variant, one));
    const row = tableRow([drawName(entry), h("small", {}, scopeOf(variant))], cells, id);
    const shown = categories.find(({ category }) => opened === `${id} ${category}`);
    if (!shown) return [row];
    const [title, meaning] = CATEGORIES[shown.category];
    const moments = h(
      "div",
      "moments",
      h("p", {}, h("b", {}, `${title}. `), meaning),
      ...shown.kinds.map((kind) => drawKind(`${opened} ${kind.kind}`, kind, reviewed)),
    );
    return [row, h("tr", { class: "opened", "data-key": opened }, h("td", { colspan: cells.length + 1 }, moments))];
  };
  const draw = () => {
    const variants = report?.variants ?? [];
    const rows = entries.flatMap((entry) =>
      variants.filter(({ id }) => id === entry.id).flatMap((variant) => drawRows(variant, entry)),
    );
    const columns = ["Variant", ...Object.values(CATEGORIES).map(([title]) => title)];
    update(body, report ? table("Mistakes of each variant", columns, rows) : h("p", "muted", "Counting…"));
    const unreviewed = variants.reduce((sum, one) => sum + one.unreviewed, 0);
    write(search, `Review ${count(unreviewed, "more run")}`);
    search.hidden = !unreviewed;
  };
  /** A search can take long, so only a press starts one. @param {boolean} mayReview */
  const load = async (mayReview) => {
    const [isNewest, asked] = [startLoad(), performance.now()];
    due = Number.POSITIVE_INFINITY;
    try {
      /** @type {FailureReport} */
      const fresh = await request(`${path}/failures?search=${mayReview}`);
      if (!isNewest()) return;
      report = fresh;
      write(problem, "");
      draw();
      if (mayReview && !search.hidden) write(problem, "Some runs cannot be replayed here, so they have no review.");
    } finally {
      due = performance.now() + Math.max(MIN_REFRESH_MS, REFRESH_FACTOR * (performance.now() - asked));
    }
  };
  const search = taskButton("", problem, () => load(true));
  const refresh = () =>
    load(false).catch((error) => {
      showError(problem, error);
      write(search, "Try again");
      search.hidden = false;
    });

  const about = h("small", {}, "From the solvers and the journal. A count opens its moments.");
  const terms = fold("What is counted", () => [definitionList("terms", Object.values(CATEGORIES))]);
  const header = h("header", "wrap-row spread", h("h2", {}, "How each variant fails"), about);
  return {
    element: h("section", "part stack failures", header, body, search, problem, h("footer", {}, terms)),
    /** @param {Results} results @param {SweepSummary} sweep @param {boolean} inPlay */
    show(results, sweep, inPlay) {
      entries = labelEntries(results.entries, "", seen);
      const latest = [sweep.done, sweep.failed, sweep.abandoned, inPlay, ...seen].join();
      if (latest === stamp || (inPlay && performance.now() < due)) return;
      stamp = latest;
      draw();
      refresh();
    },
  };
}
