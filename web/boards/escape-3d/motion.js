/** Where the player's eyes are, part of the way through a move. It follows from the two scenes, so it scrubs both ways. */

import { subjectOf } from "../escape/action-text.js";
import { between, clamp, ease } from "../geometry.js";
import { isMotion } from "./action-text.js";
import { advance, bearing, distance, route, turnBetween } from "./space.js";

/** A turn of so many degrees takes as long as a metre's walk. */
const DEGREES_PER_METRE = 55;
/** A shorter walk is a step to the side or back, made without turning to face it. */
const SIDESTEP = 1.3;
/** Shares of a move's time: to reach a door, for the dark to fall or lift, and to lean towards a thing. */
const [THROUGH, FADE, LEAN] = [0.6, 0.16, 0.2];

/** @typedef {Viewpoint & {cost: number}} Stop `cost` is the effort so far, in metres. */

/** A turn that is written has a side, which need not be the shorter way. @param {string} move */
function writtenTurn(move) {
  const [verb, side, degrees] = move.split(" ");
  return verb === "turn" ? Number(degrees) * (side === "left" ? -1 : 1) : undefined;
}

/** @param {Viewpoint} from @param {Viewpoint} to @param {Space} space @param {number} [lastTurn] */
function planWalk(from, to, space, lastTurn) {
  /** @type {Stop[]} */
  const stops = [{ at: from.at, heading: from.heading, cost: 0 }];
  /** @param {Point} at @param {number} heading @param {number} [turn] */
  const add = (at, heading, turn) => {
    const last = stops[stops.length - 1];
    turn ??= turnBetween(last.heading, heading);
    const effort = Math.max(distance(last.at, at), Math.abs(turn) / DEGREES_PER_METRE);
    if (effort) stops.push({ at, heading: last.heading + turn, cost: last.cost + effort });
  };
  if (distance(from.at, to.at) > SIDESTEP) {
    const corners = route(space, from.at, to.at);
    for (const [i, corner] of corners.slice(1).entries()) {
      const heading = bearing(corners[i], corner);
      // It turns as it sets off, and turns to its last heading as it arrives.
      add(between(corners[i], corner, 0.2), heading);
      add(between(corners[i], corner, corner === to.at ? 0.7 : 1), heading);
    }
  }
  add(to.at, to.heading, lastTurn);
  return stops;
}

/** @param {Stop[]} stops @param {number} share @returns {Viewpoint} */
function alongWalk(stops, share) {
  const cost = ease(clamp(share, 0, 1)) * stops[stops.length - 1].cost;
  const next = stops.findIndex((stop) => stop.cost >= cost);
  if (next < 1) return stops[0];
  const [from, to] = [stops[next - 1], stops[next]];
  const part = (cost - from.cost) / (to.cost - from.cost);
  return { at: between(from.at, to.at, part), heading: from.heading + (to.heading - from.heading) * part };
}

/** The walk of a move, and the share of its time after which it takes effect. @param {SpatialScene} before @param {SpatialScene} after @param {string} move */
function planMove(before, after, move) {
  if (before.room !== after.room || after.escaped) {
    const door = before.space.things[subjectOf(before, move) ?? ""];
    const goal = door ? { at: advance(door.at, door.facing, 0.6), heading: door.facing + 180 } : before.space;
    return { stops: planWalk(before.space, goal, before.space), done: THROUGH };
  }
  const stops = planWalk(before.space, after.space, after.space, writtenTurn(move));
  const { cost } = stops[stops.length - 1];
  return { stops, done: isMotion(move) ? clamp(0.3 + cost / 7, 0, 0.95) : clamp(0.12 + cost / 7, 0, 0.6) };
}

/** @type {WeakMap<Frame, ReturnType<typeof planMove>>} */
const plans = new WeakMap();

/** @param {Pose<SpatialScene>} pose @returns {MoveInstant} */
export function instantAt({ frames, index, progress }) {
  const { scene, move } = frames[index];
  const rest = { scene, viewpoint: scene.space, arrived: true, dark: 0 };
  if (progress >= 1 || !index || !move) return rest;
  const before = frames[index - 1].scene;
  const plan = plans.get(frames[index]) ?? planMove(before, scene, move);
  plans.set(frames[index], plan);
  const { stops, done } = plan;
  const moving = progress < done;
  const viewpoint = moving ? alongWalk(stops, progress / done) : scene.space;
  const pulse = (/** @type {number} */ width) => ease(clamp(1 - Math.abs(progress - done) / width, 0, 1));
  if (before.room !== scene.room || scene.escaped)
    return { scene: moving ? before : scene, viewpoint, arrived: !moving, dark: pulse(FADE) };
  // What will come into view is there from the start, so that nothing appears out of the air.
  if (isMotion(move)) return { ...rest, viewpoint, arrived: !moving };
  const touches = Object.hasOwn(before.space.things, subjectOf(before, move) ?? "");
  const at = advance(viewpoint.at, viewpoint.heading, touches ? 0.14 * pulse(Math.min(LEAN, done)) : 0);
  return { ...rest, scene: moving ? before : scene, viewpoint: { at, heading: viewpoint.heading }, arrived: !moving };
}
