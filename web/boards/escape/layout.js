/** Where each thing in a room is drawn. */

import { clamp } from "../geometry.js";
import { every, HEIGHT, nameHash, SKIRTING, WIDTH } from "./art/shapes.js";
import { artOf } from "./things.js";

/** How much of the smaller of two things an author may cover on purpose, as when a box stands on a bench. */
const ALLOWED_OVERLAP = 0.45;
/** What is in a container stands in rows of so many, so far apart. */
const [ROW, PITCH] = [4, 66];
/** Past so many things, a room's are drawn smaller. */
const MAX_FULL_SIZE = 12;

/** @param {Spot} spot @returns {Box} */
export function boxOf({ thing, x, y, scale }) {
  const [width, height] = artOf(thing).size.map((length) => length * scale);
  return [x - width / 2, y - height, width, height];
}

/** The share of the smaller box that the other covers. @param {Box} one @param {Box} other */
export function overlap([x, y, width, height], [left, top, across, down]) {
  const wide = Math.min(x + width, left + across) - Math.max(x, left);
  const tall = Math.min(y + height, top + down) - Math.max(y, top);
  return wide > 0 && tall > 0 ? (wide * tall) / Math.min(width * height, across * down) : 0;
}

/** The heights at which a thing's foot may be, the best first. @param {Thing} thing */
function baselines(thing) {
  const { hung, flat, size } = artOf(thing);
  if (thing.y !== undefined) return [(thing.y * HEIGHT) / 100];
  if (thing.kind === "exit" && !hung && !flat) return [SKIRTING];
  if (hung) return [290, 170];
  return flat || size[1] < 100 ? [575, 520, 470] : [490, 570];
}

/** The nearest place to its own where it covers no other. @param {string} id @param {Thing} thing @param {Box[]} taken @param {number} shrink */
function findSpot(id, thing, taken, shrink) {
  const [width, height] = artOf(thing).size;
  const preferredX = thing.x === undefined ? 100 + (nameHash(id) % (WIDTH - 200)) : (thing.x * WIDTH) / 100;
  const allowed = thing.x === undefined ? 0 : ALLOWED_OVERLAP;
  const tries = baselines(thing).flatMap((foot, rank) => {
    const scale = shrink * (1 + Math.max(0, foot - SKIRTING) / 1100);
    const [margin, y] = [(width * scale) / 2 + 8, clamp(foot, height * scale + 8, HEIGHT - 26)];
    return every(-WIDTH, WIDTH, 25).map((shift) => {
      const spot = { id, thing, x: clamp(preferredX + shift, margin, WIDTH - margin), y, scale };
      const box = boxOf(spot);
      const covered = taken.map((other) => overlap(box, other)).filter((share) => share > allowed);
      return { spot, cost: covered.reduce((sum, share) => sum + 1000 + 5000 * share, Math.abs(shift) + 200 * rank) };
    });
  });
  return tries.reduce((best, one) => (one.cost < best.cost ? one : best)).spot;
}

/** A container, and then all that is in it. @param {Spot} spot @param {[string, Thing][]} here @returns {Spot[]} */
function withContents(spot, here) {
  const inside = here.filter(([, thing]) => thing.inside === spot.id);
  const { mouth, size } = artOf(spot.thing);
  const contents = inside.flatMap(([id, thing], i) => {
    const row = Math.floor(i / ROW);
    const reach = ((Math.min(ROW, inside.length - row * ROW) - 1) / 2) * PITCH;
    const x = clamp(spot.x, reach + PITCH / 2, WIDTH - reach - PITCH / 2) - reach + (i % ROW) * PITCH;
    const y = Math.max(PITCH, spot.y - (mouth ?? size[1] * 0.4) * spot.scale - row * PITCH);
    return withContents({ id, thing, x, y, scale: 60 / Math.max(...artOf(thing).size) }, here);
  });
  return [spot, ...contents];
}

/** @type {WeakMap<EscapeScene, Spot[]>} */
const layouts = new WeakMap();

/** From the back to the front. @param {EscapeScene} scene */
export function layOut(scene) {
  const known = layouts.get(scene);
  if (known) return known;
  const here = Object.entries(scene.things).filter(([, { where }]) => where === "here");
  // What can be taken away is placed last, so that nothing else shifts when it goes.
  const turn = (/** @type {Thing} */ { kind, x }) =>
    (kind === "item" ? 4 : kind === "exit" ? 0 : 2) + Number(x === undefined);
  const loose = here.filter(([, { inside }]) => !inside).sort(([, a], [, b]) => turn(a) - turn(b));
  const shrink = Math.min(1, Math.sqrt(MAX_FULL_SIZE / loose.length));
  /** @type {Spot[]} */
  const placed = [];
  for (const [id, thing] of loose) placed.push(findSpot(id, thing, placed.map(boxOf), shrink));
  const depth = (/** @type {Spot} */ { thing, y }) => (artOf(thing).flat ? 0 : y);
  const spots = placed.sort((a, b) => depth(a) - depth(b)).flatMap((spot) => withContents(spot, here));
  layouts.set(scene, spots);
  return spots;
}
