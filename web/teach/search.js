/** Puts a recorded search on the clock. Nothing here searches: every node and visit comes from the service. */

import { request } from "../api/client.js";

const NEVER = Number.POSITIVE_INFINITY;

/** @param {string} level @param {boolean} prune @returns {Promise<GridComparison>} */
export const getSearches = (level, prune) =>
  request(`/searches?${new URLSearchParams({ level, prune: String(prune) })}`);

/** @param {Recording} recorded @returns {TimedSearch} */
export function timed(recorded) {
  const steps = new Map(recorded.visits.map((node, index) => [node, index + 1]));
  /** @type {SearchNode[]} */
  const nodes = [];
  for (const one of recorded.nodes) {
    const parent = one.parent === null ? null : nodes[one.parent];
    const [joins, visited] = [parent?.visited ?? 0, steps.get(nodes.length) ?? NEVER];
    const node = {
      ...one,
      parent,
      children: [],
      depth: parent ? parent.depth + 1 : 0,
      joins,
      leaves: visited,
      visited,
    };
    if (one.replaces !== null) nodes[one.replaces].leaves = joins;
    parent?.children.push(node);
    nodes.push(node);
  }
  return { ...recorded, nodes, visits: recorded.visits.map((node) => nodes[node]) };
}

/** @param {SearchNode} node @param {number} step */
export const isWaiting = (node, step) => node.joins <= step && step < node.leaves;

/** @param {SearchNode} node @param {number} step */
export const isKnown = (node, step) => node.visited <= step || isWaiting(node, step);

/** From the start to a node. @param {SearchNode} node */
export function lineTo(node) {
  const line = [node];
  for (let above = node.parent; above; above = above.parent) line.push(above);
  return line.reverse();
}

/** @param {GridScene} scene @param {RecordedNode["pieces"]} pieces */
export const withPieces = (scene, pieces) =>
  /** @type {GridScene} */ ({ ...scene, pieces: { ...scene.pieces, ...pieces } });

/** @param {GridScene} start @param {SearchNode} node */
export const sceneAt = (start, node) => withPieces(start, Object.assign({}, ...lineTo(node).map((one) => one.pieces)));
