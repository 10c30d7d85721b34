/** The shapes that rooms and things are drawn with. Each shape takes its colour first. */

import { svg } from "../../../lib/dom.js";
import { INK } from "./palette.js";

/** The room, and the line where its wall meets its floor. */
export const [WIDTH, HEIGHT, SKIRTING] = [1000, 620, 434];

/** @param {string} fill @param {number} x @param {number} y @param {number} width @param {number} height */
export const rect = (fill, x, y, width, height, rx = 3) => svg("rect", { fill, x, y, width, height, rx });

/** @param {string} fill @param {number} cx @param {number} cy @param {number} rx */
export const oval = (fill, cx, cy, rx, ry = rx) => svg("ellipse", { fill, cx, cy, rx, ry });

/** @param {string} fill @param {string} d */
export const shape = (fill, d) => svg("path", { fill, d });

/** @param {string} stroke @param {number} width @param {string} d */
export const line = (stroke, width, d) => svg("path", { fill: "none", stroke, "stroke-width": width, d });

/** A line with an outline, as shapes have. @param {string} colour @param {number} width @param {string} d */
export const rod = (colour, width, d) => svg("g", {}, line(INK, width + 5, d), line(colour, width, d));

/** Light, shade and patterns have no outline. @param {Child[]} shapes */
export const wash = (...shapes) => svg("g", { stroke: "none" }, ...shapes);

/** @param {string} transform @param {Child[]} shapes */
export const moved = (transform, ...shapes) => svg("g", { transform }, ...shapes);

/** @param {number} x @param {number} y @param {number} radius */
export const glow = (x, y, radius) => wash(...[1, 0.72, 0.46].map((ring) => oval("#ffd9741a", x, y, radius * ring)));

/** @param {number} from @param {number} to @param {number} step */
export const every = (from, to, step) => Array.from({ length: (to - from) / step + 1 }, (_, i) => from + i * step);

/** A stable hash, so that two people or paintings differ and each always looks the same. @param {string} name */
export function nameHash(name) {
  let hash = 2166136261;
  for (const letter of name) hash = Math.imul(hash ^ letter.charCodeAt(0), 16777619);
  return Math.imul(hash ^ (hash >>> 15), 2246822519) >>> 8;
}

/** @template T @param {number} number @param {T[]} options */
export const pick = (number, options) => options[Math.floor(number) % options.length];
