/** The search tree: a row for each depth, so that a broad search looks broad and a deep one deep. */

import { h, svg } from "../lib/dom.js";
import { formatNumber } from "../lib/format.js";
import { drawGraph, nearest } from "./graph.js";
import { isKnown } from "./search.js";

const SIDE = 1000;

/** Each row keeps its parents' order, so that no lines cross. @param {TimedSearch} search */
function rowsOf({ nodes }) {
  const rows = [];
  for (let row = [nodes[0]]; row.length; row = row.flatMap((node) => node.children)) rows.push(row);
  return rows;
}

/**
 * The trees share one scale, except in depth where one of them would flatten the rest.
 * @param {TimedSearch[]} searches
 * @returns {(rows: SearchNode[][]) => {breadth: number, depth: number}}
 */
export function sharedScale(searches) {
  const trees = searches.map(rowsOf);
  const breadth = Math.max(4, ...trees.flat().map((row) => row.length));
  const depths = trees.map((rows) => Math.max(1, rows.length - 1));
  const usual = Math.max(...depths.filter((depth) => depth <= 2 * Math.min(...depths)));
  return (rows) => ({ breadth, depth: Math.max(usual, rows.length - 1) });
}

/**
 * @param {TimedSearch} search
 * @param {ReturnType<typeof sharedScale>} scale
 * @param {(node: SearchNode) => void} inspect
 */
export function drawTree(search, scale, inspect) {
  const rows = rowsOf(search);
  const { breadth, depth } = scale(rows);
  const across = new Map(rows.flatMap((row) => row.map((node, index) => [node, index - (row.length - 1) / 2])));
  /** @param {SearchNode} node @returns {Point} */
  const place = (node) => [
    Math.round(SIDE * (0.5 + (across.get(node) ?? 0) / breadth)),
    Math.round((SIDE * node.depth) / depth),
  ];
  const graph = drawGraph(search, place);
  const picture = svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none" }, graph.element);
  picture.style.setProperty("--breadth", String(breadth));
  picture.style.setProperty("--depth", String(depth));

  let [step, subject] = [0, search.nodes[0]];
  const known = (/** @type {SearchNode[]} */ nodes) => nodes.filter((node) => isKnown(node, step));
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const row = known(rows[subject.depth]);
    /** @type {Record<string, SearchNode | null | undefined>} */
    const ways = {
      ArrowUp: subject.parent,
      ArrowDown: known(subject.children)[0],
      ArrowLeft: row[row.indexOf(subject) - 1],
      ArrowRight: row[row.indexOf(subject) + 1],
    };
    if (!(event.key in ways) || event.altKey) return;
    event.preventDefault();
    inspect(ways[event.key] ?? subject);
  };
  const element = h(
    "div",
    {
      class: "search-tree",
      role: "application",
      tabindex: 0,
      "aria-label": `${search.name}: the search tree. The arrow keys move between its positions.`,
      onkeydown,
      onclick: (event) => inspect(nearest(picture, event, known(search.nodes), place)),
    },
    h("div", "depths muted", h("span", {}, "depth 0"), h("span", {}, formatNumber(depth))),
    picture,
  );
  return {
    element,
    /** @param {SearchMoment} moment */
    show(moment) {
      ({ step, subject } = moment);
      graph.show(moment);
    },
  };
}
