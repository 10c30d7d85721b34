/** A thing as it looks now: in a room, or as an icon. */

import { svg } from "../../lib/dom.js";
import { FIXTURES } from "./art/fixtures.js";
import { FURNITURE } from "./art/furniture.js";
import { ITEMS } from "./art/items.js";
import { BRASS, HOLLOW, INK, PAPER, STEEL } from "./art/palette.js";
import { line, moved, nameHash, oval, rect, rod, wash } from "./art/shapes.js";
import { VARIANTS } from "./art/variants.js";

export const ARTS = { ...FIXTURES, ...FURNITURE, ...ITEMS };

/** @param {Thing} thing */
export function variantOf(thing) {
  const found = VARIANTS.find(([, art, words]) => art === thing.art && words.test(thing.name));
  return found && { name: found[0], drawing: found[3] };
}

/** @param {Thing} thing */
export const artOf = (thing) => variantOf(thing)?.drawing ?? ARTS[thing.art] ?? ARTS.box;

/** An exit stands open unless it is locked. @param {Thing} thing */
export const isOpen = (thing) => (thing.kind === "exit" ? !thing.lock : !!thing.open);

/** @param {Thing["lock"]} lock @param {number} y */
const drawPadlock = (lock, y) =>
  moved(
    `translate(0 ${y})`,
    rod(STEEL, 5, "M-10-8v-9a10 10 0 0 1 20 0v9"),
    rect(BRASS, -19, -9, 38, 29, 5),
    ...(lock === "code"
      ? [-14, -4, 6].map((x) => rect(PAPER, x, -1, 8, 13, 1))
      : [oval(INK, 0, 2, 3), line(INK, 4, "M0 3v8")]),
  );

/** @param {string} id @param {Thing} thing */
export function drawThing(id, thing) {
  const { size, draw } = artOf(thing);
  return svg(
    "g",
    { class: "art", stroke: INK, "stroke-width": 2.5 },
    ...draw({ open: isOpen(thing), locked: !!thing.lock, name: thing.name, nameHash: nameHash(id) }),
    // Anything can be a container, though not everything has a lid.
    thing.open && !artOf(thing).opens && wash(oval(HOLLOW, 0, -size[1] / 2, size[0] / 3, size[1] / 6)),
    thing.lock && drawPadlock(thing.lock, -size[1] * 0.45),
  );
}

/** @param {string} id @param {Thing} thing */
export function drawIcon(id, thing) {
  const [width, height] = artOf(thing).size;
  const viewBox = `${-width / 2 - 5} ${-height - 5} ${width + 10} ${height + 10}`;
  return svg("svg", { class: "thing-icon", viewBox, "aria-hidden": "true" }, drawThing(id, thing));
}
