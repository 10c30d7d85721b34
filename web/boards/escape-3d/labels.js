/** Names over the things in view. They are text in the page, so they are sharp at any size and can be pressed. */

import { h, set, styled, svg, write } from "../../lib/dom.js";
import { overlap } from "../escape/layout.js";
import { clamp } from "../geometry.js";

/** In pixels: round each label, and the strip at the top that the room's name and the compass keep. */
const [GAP, TOP] = [3, 32];
/** A crowded label tries these shifts, right by its width and up by its height. It is left out if none is free. */
const SHIFTS = [
  [0, 0],
  [-0.35, 0],
  [0.35, 0],
  [0, 1],
  [0, -1],
  [0, 2],
  [0, -2],
];

/** @typedef {{key: string, text: string, classes: string, thing?: string, anchor: Anchor | undefined, first: boolean}} Label */

export function drawLabels() {
  /** From a label that has had to stand off, down to its thing. */
  const pointers = svg("path");
  const element = h("div", "labels", svg("svg", { "aria-hidden": "true" }, pointers));
  /** @type {Map<string, {node: HTMLElement, size?: Point}>} */
  const drawn = new Map();

  /** Returns whether any is new. @param {Label[]} labels @param {number} width @param {number} height */
  const show = (labels, width, height) => {
    for (const [key, { node }] of drawn) {
      if (labels.some((label) => label.key === key)) continue;
      node.remove();
      drawn.delete(key);
    }
    const known = drawn.size;
    const nodes = labels.map((label) => {
      const one = drawn.get(label.key) ?? { node: element.appendChild(h("span", { "data-thing": label.thing })) };
      drawn.set(label.key, one);
      if (one.node.textContent !== label.text) one.size = undefined;
      write(one.node, label.text);
      one.node.className = label.classes;
      return { ...label, one };
    });
    // All are measured before any is moved, so the page is laid out once.
    for (const { one } of nodes) one.size ??= [one.node.offsetWidth + GAP, one.node.offsetHeight + GAP];
    /** @type {Box[]} */
    const taken = [];
    let lines = "";
    nodes.sort((a, b) => Number(b.first) - Number(a.first) || (a.anchor?.distance ?? 0) - (b.anchor?.distance ?? 0));
    for (const { anchor, one } of nodes) {
      const [wide, tall] = one.size ?? [0, 0];
      /** @type {Box[]} */
      const tries = !anchor
        ? []
        : SHIFTS.map(([right, up]) => [
            clamp(anchor.x + wide * (right - 0.5), GAP, width - wide),
            clamp(Math.max(TOP, anchor.y - GAP - tall) - tall * up, TOP, height - tall),
            wide,
            tall,
          ]);
      const free = tries.find((box) => taken.every((other) => overlap(box, other) < 0.001));
      if (free) taken.push(free);
      if (free && anchor && anchor.y > free[1] + 1.5 * tall)
        lines += `M${clamp(anchor.x, free[0] + 2 * GAP, free[0] + wide - 3 * GAP)} ${free[1] + tall - GAP}L${anchor.x} ${anchor.y}`;
      styled(one.node, {
        visibility: free ? "" : "hidden",
        translate: free ? `${Math.round(free[0])}px ${Math.round(free[1])}px` : "",
      });
    }
    set(pointers, { d: lines });
    return drawn.size > known;
  };
  const remeasure = () => {
    for (const one of drawn.values()) one.size = undefined;
  };
  return { element, show, remeasure };
}
