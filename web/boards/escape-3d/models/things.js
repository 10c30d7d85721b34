/** A thing's model as it looks now, with its lock, its shadow and whatever holds it up. */

import { BRASS, HOLLOW, INK, OAK, PAPER, STEEL, WALNUT } from "../../escape/art/palette.js";
import { nameHash } from "../../escape/art/shapes.js";
import { isOpen, variantOf } from "../../escape/things.js";
import { FIXTURES } from "./fixtures.js";
import { FURNITURE } from "./furniture.js";
import { ITEMS } from "./items.js";
import { ball, block, boundsOf, bright, disc, haze, laid, moved, pair, panel, ring, rod, scaled, tube } from "./kit.js";
import { VARIANTS } from "./variants.js";

export const MODELS = { ...FIXTURES, ...FURNITURE, ...ITEMS };
/** The size of what fits in a hand, which is larger than life, and the height at which it is shown. */
export const [HAND_SIZE, HAND_HEIGHT] = [0.4, 0.78];
/** A hung thing's top stays below this. */
const HIGHEST = 2.7;

/** @param {Thing} thing */
export const modelOf = (thing) => VARIANTS[variantOf(thing)?.name ?? ""] ?? MODELS[thing.art] ?? MODELS.box;

/** @param {Thing["lock"]} lock */
const padlock = (lock) => [
  ring(STEEL, 0.065, 0.018, 0, 0.08, 0.03, 180),
  block(BRASS, 0.22, 0.17, 0.07, 0, -0.09, 0.03),
  lock === "code"
    ? [-0.06, 0, 0.06].map((x) => [
        panel(INK, 0.054, 0.1, x, -0.055, 0.067),
        panel(PAPER, 0.036, 0.07, x, -0.04, 0.069),
      ])
    : [disc(INK, 0.024, 0.01, 0, 0.01, 0.065), panel(INK, 0.018, 0.06, 0, -0.055, 0.069)],
];

/** About the middle of its foot, and no larger than `size`. @param {Parts} parts @param {number} size */
function fitted(parts, size) {
  const { min, max } = boundsOf(parts);
  const centred = moved(-(min.x + max.x) / 2, -min.y, -(min.z + max.z) / 2, parts);
  return scaled(size / Math.max(max.x - min.x, max.y - min.y, max.z - min.z), centred);
}

const stand = () => [
  tube(WALNUT, 0.18, 0.05, 0, 0, 0, 0.1),
  tube(WALNUT, 0.035, HAND_HEIGHT - 0.04),
  tube(OAK, 0.25, 0.04, 0, HAND_HEIGHT - 0.04),
];

/** @param {string} id @param {Thing} thing @param {Pick<Look, "lifted" | "byWall">} standing */
function build(id, thing, standing) {
  const model = modelOf(thing);
  const look = { open: isOpen(thing), locked: !!thing.lock, name: thing.name, hash: nameHash(id), ...standing };
  const parts = model.build(look);
  const body = model.small ? fitted(parts, HAND_SIZE) : parts;
  const { max } = boundsOf(body);
  const [x, y, z] = model.lock ?? [0, Math.max(0.1, Math.min(max.y / 2, 1)), max.z];
  return [body, thing.lock && moved(x, y, z, padlock(thing.lock))];
}

/** Whether it is shown at the size of a thing in the hand. @param {Thing} thing */
export const isSmall = (thing) => !!thing.inside || thing.kind === "item" || !!modelOf(thing).small;

/**
 * @param {string} id @param {Thing} thing @param {Placement} place
 * @param {number} toWall how far behind it the wall is
 * @returns {Parts}
 */
export function buildThing(id, thing, { lift }, toWall) {
  const byWall = toWall < 1;
  const parts = build(id, thing, { lifted: lift > 0, byWall });
  if (isSmall(thing)) {
    const held = [fitted(parts, HAND_SIZE), haze("#ffe9a8", 0.4, HAND_SIZE, 0, HAND_SIZE / 2, -0.12)];
    if (thing.inside) return held;
    const forward = Math.max(0, 0.3 - toWall);
    if (lift) return moved(0, lift, forward, held, block(OAK, 0.6, 0.04, 0.5, 0, -0.04, -0.05));
    // What can be taken floats over a pool of light, since no stand would be left behind.
    const under = thing.kind === "item" ? laid(0.045, haze("#ffe9a8", 0.6, 0.4)) : stand();
    return moved(0, 0, forward, under, moved(0, HAND_HEIGHT, 0, held));
  }
  if (lift) scaled(Math.min(1, (HIGHEST - lift) / boundsOf(parts).max.y), parts);
  const { min, max } = boundsOf(parts);
  const grounded = !lift && thing.kind !== "exit" && !modelOf(thing).flat;
  const shadow = grounded && laid(0.02, haze("#0a081c", 0.75, Math.max(max.x, -min.x, max.z) * 1.45));
  const held = lift > 0 && Object.hasOwn(FURNITURE, thing.art);
  const ledge =
    held && block(WALNUT, max.x - min.x + 0.2, 0.06, max.z - min.z, (min.x + max.x) / 2, -0.06, (min.z + max.z) / 2);
  // Furniture goes back against a wall that is just behind it, and nothing goes into one.
  return moved(0, lift, byWall ? -toWall - min.z : 0, parts, shadow, ledge);
}

/** An explorer, as the page's robot. @param {string} colour */
export const buildExplorer = (colour) => [
  laid(0.02, haze("#0a081c", 0.6, 0.4)),
  tube(colour, 0.1, 0.4, 0, 0.3, 0, 0.2),
  block(colour, 0.48, 0.38, 0.38, 0, 0.74),
  bright(
    panel(HOLLOW, 0.38, 0.24, 0, 0.81, 0.193),
    pair((side) => disc("#fff", 0.04, 0.01, side * 0.09, 0.93, 0.195)),
  ),
  pair((side) => rod(colour, 0.04, [side * 0.2, 0.66, 0], [side * 0.29, 0.42, 0.06])),
  tube(STEEL, 0.012, 0.14, 0, 1.12),
  bright(ball(colour, 0.045, 0, 1.29)),
];
