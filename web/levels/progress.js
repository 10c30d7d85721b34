/**
 * The levels that were solved in this browser, each with its fewest moves, and those that were skipped.
 * A room shares its record with its 3D form, where the same moves are called actions.
 */

import { onWindow } from "../lib/lifecycle.js";
import { baseId } from "./ids.js";

/** @param {string} id */
const item = (id) => `arcade.solved.${baseId(id)}`;

/** @param {string} id @returns {number | null} null for a level that was never solved */
export const bestOf = (id) => JSON.parse(localStorage.getItem(item(id)) ?? "null");

/** @param {string} id @param {number} moves */
export const recordSolved = (id, moves) => localStorage.setItem(item(id), String(Math.min(moves, bestOf(id) ?? moves)));

/** @param {string} id */
const skipItem = (id) => `arcade.skipped.${baseId(id)}`;

/** @param {string} id */
export const wasSkipped = (id) => localStorage.getItem(skipItem(id)) !== null;

/** @param {string} id */
export const recordSkipped = (id) => localStorage.setItem(skipItem(id), "true");

/** Draws again after a game in another tab, or one that the back button leaves. @param {Element} element @param {() => void} draw */
export function followProgress(element, draw) {
  for (const type of /** @type {const} */ (["storage", "pageshow"])) {
    const listener = () => (element.isConnected ? draw() : removeEventListener(type, listener));
    onWindow(type, listener);
  }
}
