/** A search drawn as lines and dots. The board and the tree differ only in where they put a node. */

import { path } from "../boards/geometry.js";
import { set, svg } from "../lib/dom.js";
import { lineTo } from "./search.js";

/**
 * Path data for the first so many visits, cut from one string.
 * @param {SearchNode[]} visits
 * @param {(node: SearchNode) => string} trace
 */
function growing(visits, trace) {
  const ends = [0];
  let whole = "";
  for (const node of visits) {
    whole += trace(node);
    ends.push(whole.length);
  }
  return (/** @type {number} */ step) => whole.slice(0, ends[step]);
}

/** @param {TimedSearch} search @param {(node: SearchNode) => Point} place */
export function drawGraph(search, place) {
  const spots = new Map(search.nodes.map((node) => [node, place(node).join(" ")]));
  const dot = (/** @type {SearchNode} */ node) => `M${spots.get(node)}h0`;
  const edge = (/** @type {SearchNode} */ node) => `M${spots.get(node.parent ?? node)} ${spots.get(node)}`;
  const edges = growing(search.visits, edge);
  const dots = growing(search.visits, (node) => (node.lost ? "" : dot(node)));
  const lost = growing(search.visits, (node) => (node.lost ? dot(node) : ""));
  const names = ["frontier-edges", "edges", "seen", "lost", "waiting", "waiting-core", "line"];
  const layers = [...names, "subject", "subject-core"].map((name) => path(name, ""));
  const element = svg("g", { class: "graph" }, ...layers);
  return {
    element,
    /** @param {SearchMoment} moment */
    show({ step, frontier, subject, solved }) {
      const [waiting, looked] = [frontier.map(dot).join(""), dot(subject)];
      const line = `M${lineTo(subject)
        .map((node) => spots.get(node))
        .join(" ")}`;
      const data = [frontier.map(edge).join(""), edges(step), dots(step), lost(step), waiting, waiting, line];
      for (const [index, d] of [...data, looked, looked].entries()) set(layers[index], { d });
      element.classList.toggle("found", solved);
    },
  };
}

/**
 * The node nearest to a pointer, on the screen.
 * @param {SVGSVGElement} picture
 * @param {MouseEvent} event
 * @param {SearchNode[]} nodes
 * @param {(node: SearchNode) => Point} place
 */
export function nearest(picture, { clientX, clientY }, nodes, place) {
  const { a, d, e, f } = picture.getScreenCTM() ?? new DOMMatrix();
  const gaps = nodes.map(place).map(([x, y]) => Math.hypot(a * x + e - clientX, d * y + f - clientY));
  return nodes[gaps.indexOf(Math.min(...gaps))];
}
