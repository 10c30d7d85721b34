/** Every event of a run in the journal's own order, each at an anchor. */

import { getReview, getRun, getVerificationText, picturesOf } from "../api/runs.js";
import { fill, fold, h, onChange, write } from "../lib/dom.js";
import { errorMessage, showError } from "../lib/errors.js";
import { callsModel, count, isByHand } from "../lib/format.js";
import { setTitle } from "../lib/header.js";
import { authorBadge, colourClass } from "../lib/icons.js";
import { onWindow } from "../lib/lifecycle.js";
import { costByBranch, costByCall } from "../run/cost-tables.js";
import { drawExports } from "../run/exports.js";
import { drawHeading, originsOf } from "../run/heading.js";
import { drawEvent } from "../run/journal/event-text.js";
import { drawFilter } from "../run/journal/filter.js";
import { firstMatch, highlight, revealMatches } from "../run/journal/highlight.js";
import { loadTimeline } from "../run/load-timeline.js";
import { linksToMove } from "../run/permalink.js";
import { drawOutcome } from "../run/status-text.js";

/** Rows drawn at a time, as they come near the screen. */
const BLOCK = 80;
const NEAR = "600px";

/** @param {RunEvent} event @param {Timeline} timeline */
function drawRow(event, timeline) {
  const { start } = timeline;
  const { seq, branch, type } = event;
  const seconds = (Date.parse(event.at) - Date.parse(start.at)) / 1000;
  const json = fold(type, () => [
    h("pre", {}, JSON.stringify(event, null, 2)),
    h("a", { href: `/runs/${start.run}#e${seq}` }, "See the board at this event"),
  ]);
  json.classList.add("raw");
  return h(
    "li",
    { id: `e${seq}`, class: `row ${type} ${colourClass(branch)}`, "data-branch": branch },
    h("a", { class: "seq", href: `#e${seq}` }, `#${seq}`),
    h("small", "when", `${seconds.toFixed(2)} s`),
    authorBadge(event),
    drawEvent(event, timeline, picturesOf(start.run)),
    json,
  );
}

/** @param {HTMLElement} main @param {string} id */
export async function show(main, id) {
  const run = await getRun(id);
  setTitle(`Trace of ${run.title}`);
  const { timeline, onEvents } = await loadTimeline(id);
  const [list, costs, eventCount] = [h("div", "rows panel"), h("div", "costs"), h("p", "event-count muted")];
  const problem = h("p", { class: "alert warn", role: "alert" });
  /** The events that pass, out of the first `filtered`. @type {RunEvent[]} */
  let listed = [];
  let filtered = 0;
  /** The review's grades of wasted and fatal moves, by seq. @type {Map<number, string>} */
  const mistakes = new Map();
  let reviewed = false;

  const target = () => listed.findIndex(({ seq }) => location.hash === `#e${seq}`);
  const rehighlight = () => highlight([...list.querySelectorAll(".row:target"), list], filter.pattern);
  list.addEventListener("toggle", () => filter.pattern && requestAnimationFrame(rehighlight), true);
  /** @param {number} seq of a row that may not be drawn */
  const showGrade = (seq) => {
    const grade = mistakes.get(seq);
    if (grade)
      list.querySelector(`#e${seq} .event-text b`)?.after(h("small", grade === "fatal" ? "bad" : "warn", grade));
  };
  /** @param {number} number */
  const drawBlock = (number) => {
    const block = list.children[number];
    if (!block) return;
    observer.unobserve(block);
    for (const event of listed.slice(number * BLOCK + block.children.length, (number + 1) * BLOCK)) {
      revealMatches(block.appendChild(drawRow(event, timeline)), filter.pattern, false);
      showGrade(event.seq);
    }
  };
  const observer = new IntersectionObserver(
    (seen) => {
      for (const one of seen) if (one.isIntersecting) drawBlock([...list.children].indexOf(one.target));
      rehighlight();
    },
    { rootMargin: NEAR },
  );
  /** Draws a row with its neighbours, so that nothing shifts it, and makes it the target. @param {number} index */
  const goTo = (index) => {
    for (const offset of [-1, 0, 1]) drawBlock(Math.floor(index / BLOCK) + offset);
    location.replace(`#e${listed[index].seq}`);
    filter.show(listed.length, index + 1);
  };
  /** @param {1 | -1} direction */
  const step = (direction) => {
    if (!listed.length) return;
    const [at, focused] = [target(), /** @type {HTMLElement} */ (document.activeElement)];
    goTo(at < 0 && direction < 0 ? listed.length - 1 : (at + direction + listed.length) % listed.length);
    // Going to an anchor takes the focus from the search.
    focused.focus({ preventScroll: true });
    const row = /** @type {Element} */ (list.querySelector(":target"));
    revealMatches(row, filter.pattern, true);
    rehighlight();
    const show = () => {
      const { top, bottom } = firstMatch(row, filter.pattern).getBoundingClientRect();
      if (bottom > innerHeight) scrollBy(0, top - innerHeight / 2);
    };
    row.addEventListener("toggle", () => requestAnimationFrame(show), { capture: true, once: true });
  };
  const change = () => {
    [listed, filtered] = [[], 0];
    observer.disconnect();
    fill(list);
    draw();
    rehighlight();
  };
  /** Lists the events again, and keeps the rows that are drawn, with their open folds and the focus. */
  const relist = () => {
    const drawn = new Map([...list.querySelectorAll(".row")].map((row) => [row.id, row]));
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    change();
    for (const [index, { seq }] of listed.entries()) {
      const row = drawn.get(`e${seq}`);
      if (!row) continue;
      drawBlock(Math.floor(index / BLOCK));
      list.querySelector(`#e${seq}`)?.replaceWith(row);
    }
    focused.focus({ preventScroll: true });
    rehighlight();
  };
  /** The review comes in its own time, so it leaves the reader's filter, folds and place alone. @param {Review} review */
  const showReview = ({ moves, explorers }) => {
    for (const { seq, grade, on_dead_board, needless_steps } of [...moves, ...explorers.flatMap((one) => one.moves)]) {
      // These two come in long runs, which would bury the rest.
      if (on_dead_board || needless_steps) continue;
      if (grade === "fatal" || grade === "wasted") mistakes.set(seq, grade);
    }
    if (filter.wantsGrades()) relist();
    else for (const { id } of list.querySelectorAll(".row.moved")) showGrade(Number(id.slice(1)));
  };
  /** @param {unknown} error */
  const unreviewed = (error) =>
    showError(problem, error, `Wasted and fatal moves are left out. ${errorMessage(error)}`);
  const filter = drawFilter(timeline, { change, step, isMistake: (seq) => mistakes.has(seq), listsCalls: true });
  const calls = h(
    "details",
    { class: "fold", ontoggle: () => showCosts(Number.NaN) },
    h("summary", {}, "Cost of each call"),
    h("div"),
  );
  const showCosts = onChange((/** @type {number} */ _revision) => {
    fill(costs, costByBranch(timeline));
    if (calls.open) calls.lastChild?.replaceWith(costByCall(timeline));
  });

  const files = drawExports(run, timeline, [
    { format: "jsonl", class: "button", label: ["Export JSON Lines"] },
    { format: "atif", class: "button", label: ["Export ATIF"] },
  ]);

  const caveat = h("p", "alert caveat");
  const showCaveat = onChange((/** @type {unknown} */ finish) => {
    if (!finish || !timeline.start.scene.live) return;
    getVerificationText(id).then(
      (text) => write(caveat, text),
      (error) => write(caveat, `This journal could not be verified. ${errorMessage(error)}`),
    );
  });

  const draw = () => {
    files.show();
    showCaveat(timeline.finish);
    const last = Math.floor(listed.length / BLOCK);
    for (const { event } of timeline.timedEvents.slice(filtered)) if (filter.passes(event)) listed.push(event);
    filtered = timeline.timedEvents.length;
    while (list.children.length * BLOCK < listed.length) observer.observe(list.appendChild(h("ol")));
    if (last === 0 || list.children[last]?.children.length) drawBlock(last);
    filter.show(listed.length, target() + 1);
    // The review may take seconds, so it is asked for only when problems are, or a link names a move.
    if ((filter.wantsGrades() || linksToMove(timeline)) && timeline.finish && !reviewed) {
      reviewed = true;
      getReview(id).then(showReview, unreviewed);
    }
    fill(
      eventCount,
      drawOutcome(timeline.finish?.event),
      ` ${count(filtered, "event")}`,
      timeline.external && !isByHand(timeline.player) && " · cost unknown",
    );
    showCosts(timeline.costs.revision);
  };
  draw();
  onEvents(draw);

  const watch = h("a", { class: "button primary", href: `/runs/${id}` }, "Watch this run");
  const heading = drawHeading(timeline, run.imported, originsOf(run, timeline.start.fork));
  fill(
    main,
    h(
      "div",
      "page trace",
      h("header", {}, heading, h("div", "actions", ...files.links, watch)),
      ...files.notes,
      caveat,
      callsModel(run) && h("section", { class: "panel cost-summary", "aria-label": "Cost" }, costs, calls),
      eventCount,
      filter.element,
      problem,
      list,
    ),
  );
  // The row may not have existed when the browser looked for the anchor.
  const goToAnchor = () => {
    if (!/^#e\d+$/.test(location.hash) || list.querySelector(":target")) return;
    if (target() < 0) filter.clear();
    if (target() >= 0) goTo(target());
  };
  onWindow("hashchange", goToAnchor);
  goToAnchor();
}
