/** The room that the player is in, with its things and their names. */

import { fill, onChange, svg } from "../../lib/dom.js";
import { box, centreOf, clamp } from "../geometry.js";
import { subjectOf } from "./action-text.js";
import { drawBackdrop } from "./art/backdrops.js";
import { HEIGHT, oval, SKIRTING, WIDTH } from "./art/shapes.js";
import { boxOf, layOut, overlap } from "./layout.js";
import { artOf, drawThing } from "./things.js";

/** Of a name under its thing: the room's units for a letter and a line, and the most letters. */
const [LETTER, LINE, LONGEST] = [10.5, 24, 26];

/** @param {Spot} spot @param {string} marks classes */
function drawSpot({ id, thing, x, y, scale }, marks) {
  const { size, flat } = artOf(thing);
  const grounded = y > SKIRTING && !flat && !thing.inside;
  const [width, height] = size.map((length) => Math.max(length, thing.inside ? 0 : 84));
  return svg(
    "g",
    { class: `thing ${marks}`, "data-thing": id, transform: `translate(${x} ${y}) scale(${scale})` },
    grounded && oval("#0a081c44", 0, -2, size[0] * 0.56, 9),
    box("reach", -width / 2, -(height + size[1]) / 2, width, height, 10),
    drawThing(id, thing),
  );
}

/** Each goes under its thing or over it, wherever it hides least. @param {Spot[]} spots */
export function placeNames(spots) {
  const boxes = spots.map(boxOf);
  /** @type {Box[]} */
  const taken = [];
  return spots.map(({ id, thing, x, y }, i) => {
    const name = thing.name.length > LONGEST ? `${thing.name.slice(0, LONGEST - 1)}…` : thing.name;
    const [width, top] = [name.length * LETTER, boxes[i][1]];
    const left = clamp(x - width / 2, 6, WIDTH - width - 6);
    const [under, over] = [y + 3, top - LINE - 3];
    const heights = thing.kind === "exit" || thing.inside ? [over, over - LINE, under] : [under, over, under + LINE];
    const tries = heights.map((height, rank) => {
      const place = /** @type {Box} */ ([left, clamp(height, 2, HEIGHT - LINE), width, LINE]);
      const hiding = (/** @type {Box[]} */ others) => others.reduce((sum, other) => sum + overlap(place, other), 0);
      return { place, cost: rank * 0.3 + 20 * hiding(taken) + hiding(boxes.slice(i + 1)) };
    });
    const { place } = tries.reduce((best, one) => (one.cost < best.cost ? one : best));
    taken.push(place);
    return { id, name, place };
  });
}

export function drawRoom() {
  const [backdrop, things] = [svg("g"), svg("g")];
  const names = svg("g", { class: "names", "aria-hidden": "true" });
  const showBackdrop = onChange((/** @type {string} */ art) => fill(backdrop, drawBackdrop(art)));
  const show = onChange((/** @type {EscapeScene} */ scene) => {
    const { last, rooms, room } = scene;
    const touched = last && subjectOf(scene, last.move);
    const found = last && !last.found.includes(room) ? last.found : [];
    const marksOf = (/** @type {string} */ id) => (found.includes(id) ? "found" : id === touched ? "touched" : "");
    const spots = layOut(scene);
    showBackdrop(rooms[room].art);
    fill(things, ...spots.map((spot) => drawSpot(spot, marksOf(spot.id))));
    const written = placeNames(spots).map(({ id, name, place }) => {
      const [x, y] = centreOf(place);
      return svg("text", { class: marksOf(id), "data-name": id, x, y }, name);
    });
    fill(names, ...written);
  });
  return { backdrop, things, names, show };
}
