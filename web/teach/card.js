/** One algorithm: its idea, its board and tree, and its counts. */

import { fill, h, onChange, set, write } from "../lib/dom.js";
import { formatLength, formatNumber } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { drawPosition } from "./position.js";
import { isKnown, isWaiting } from "./search.js";
import { drawTree } from "./tree.js";

/** A plan is called shortest only beside a proven par. @param {GridComparison} comparison @param {TimedSearch} search */
function verdict({ par, budget, searches }, { status, length }) {
  if (status === "unsolvable") return ["bad", "No plan exists: it tried everything"];
  if (length === null) return ["warn", `Stopped at its budget of ${formatNumber(budget)} positions found`];
  if (length === par) return ["good", "✓ Shortest"];
  if (par !== null) return ["warn", `${formatNumber(length - par)} over the shortest`];
  const beaten = searches.some((other) => other.length !== null && other.length < length);
  return beaten ? ["warn", "Not the shortest"] : ["", "Not known to be shortest"];
}

/** @param {GridComparison} comparison @param {SearchMoment} moment */
function caption({ metric }, { step, subject, solved }) {
  const state = subject.visited <= step ? `Visit ${formatNumber(subject.visited)}` : "Frontier";
  const solvability = subject.lost ? "dead square" : `guess ${formatNumber(subject.estimate)} more`;
  return `${state} · ${formatLength(subject.depth, metric)} in · ${solved ? "the goal" : solvability}`;
}

/**
 * @param {GridComparison} comparison
 * @param {TimedSearch} search
 * @param {{clock: import("./clock.js").Clock, scale: Parameters<typeof drawTree>[1], enlarge: () => void}} shared
 */
export function drawCard(comparison, search, { clock, scale, enlarge }) {
  const { visits, plan } = search;
  /** @type {SearchNode | null} */
  let picked = null;
  /** @type {(() => void) | null} */
  let stopPlan = null;
  /** @param {SearchNode} node */
  const inspect = (node) => {
    if (clock.playing) clock.toggle();
    picked = node;
    draw();
  };
  const position = drawPosition(comparison, search, inspect);
  const tree = drawTree(search, scale, inspect);
  const said = h("p", "search-caption muted tabular");
  const [visited, waiting, length] = [h("dd"), h("dd"), h("dd")];
  const [work, result] = [h("i"), h("p")];
  const size = h("button", { class: "quiet", onclick: enlarge });
  const walk = h("button");

  /** @param {boolean} playing */
  const labelWalk = (playing) => fill(walk, icon(playing ? "stop" : "play"), playing ? "Stop" : "Play plan");
  const endPlan = () => {
    stopPlan?.();
    if (stopPlan) labelWalk(false);
    stopPlan = null;
  };
  walk.onclick = () => {
    const wanted = !stopPlan;
    picked = null;
    draw();
    if (!wanted) return;
    const onMove = (/** @type {number} */ move) =>
      write(said, `Move ${formatNumber(move)} of ${formatNumber(plan?.length ?? 0)}`);
    set(said, { "aria-live": null });
    stopPlan = position.play(onMove, endPlan);
    labelWalk(true);
  };
  labelWalk(false);

  function draw() {
    endPlan();
    const step = Math.min(clock.step, visits.length);
    const over = step === visits.length;
    if (picked && !isKnown(picked, step)) picked = null;
    const latest = visits[Math.max(0, step - 1)];
    const frontier = search.nodes.filter((node) => isWaiting(node, step));
    const subject = picked ?? latest;
    const moment = { step, frontier, subject, solved: over && search.status === "solved" && subject === latest };
    position.show(moment);
    tree.show(moment);
    write(set(said, { "aria-live": picked && "polite" }), caption(comparison, moment));
    write(visited, formatNumber(step));
    write(waiting, formatNumber(frontier.length));
    write(length, over && search.length !== null ? formatNumber(search.length) : "–");
    work.style.width = `${(100 * step) / clock.last}%`;
    const [tone, text] = over ? verdict(comparison, search) : ["", step ? "Searching…" : "Ready"];
    write(set(result, { class: tone }), text);
    walk.hidden = !over || !plan?.length;
  }
  const showStep = onChange(() => {
    picked = null;
    draw();
  });
  clock.watch(() => showStep(Math.min(clock.step, visits.length)));

  /** @param {string} name @param {HTMLElement} value */
  const figure = (name, value) => h("div", {}, h("dt", "muted", name), value);
  const element = h(
    "section",
    { class: `search-card panel ${search.key}`, "aria-label": search.name },
    h("header", "flex-row spread", h("h2", {}, search.name), size),
    h("p", "idea muted", search.idea),
    h("div", "board-frame", position.element, tree.element, said),
    h("div", "work", work),
    h("dl", {}, figure("Visited", visited), figure("Frontier", waiting), figure(`Plan, ${comparison.metric}`, length)),
    h("footer", "flex-row spread", result, walk),
  );
  return {
    element,
    halt: endPlan,
    /** @param {string | null} focus the key of the enlarged search */
    arrange(focus) {
      const large = focus === search.key;
      element.classList.toggle("enlarged", large);
      const label = large ? "Show all four" : `Enlarge ${search.name}`;
      fill(set(size, { "aria-label": label, title: label }), large ? label : icon("enlarge"));
    },
  };
}
