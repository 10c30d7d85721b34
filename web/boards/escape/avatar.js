/** Where the robot stands: beside whatever it last touched. */

import { between, clamp, ease } from "../geometry.js";
import { subjectOf } from "./action-text.js";
import { HEIGHT, SKIRTING, WIDTH } from "./art/shapes.js";
import { boxOf, layOut, overlap } from "./layout.js";
import { placeNames } from "./room.js";

/** How far into a move's time the robot has arrived, and the action takes effect. */
export const DONE = 0.35;
/** The robot's width and height. */
export const AVATAR_SIZE = 96;
/** The most moves to look back over for one that touched something. */
const MAX_LOOKBACK = 20;

/** @param {EscapeScene} scene @param {string} move */
export function spotOf(scene, move) {
  const subject = subjectOf(scene, move);
  return layOut(scene).find(({ id }) => id === subject);
}

/** The nearest place where it hides little. @param {EscapeScene} scene @param {number} x @param {number} y @returns {Point} */
function freeSpot(scene, x, y) {
  const spots = layOut(scene);
  const boxes = [...spots.map(boxOf), ...placeNames(spots).map(({ place }) => place)];
  const tries = [20, 70, 130].flatMap((down) =>
    [0, -80, 80, -130, 130, -190, 190, -260, 260].map((across) => {
      const [left, foot] = [clamp(x + across, 55, WIDTH - 55), clamp(y + down, SKIRTING + 50, HEIGHT - 12)];
      const body = /** @type {Box} */ ([left - AVATAR_SIZE / 2, foot - AVATAR_SIZE, AVATAR_SIZE, AVATAR_SIZE]);
      const cost = boxes.reduce((sum, box) => sum + 500 * overlap(body, box), Math.abs(across) + down / 2);
      return { place: /** @type {Point} */ ([left, foot]), cost };
    }),
  );
  return tries.reduce((best, one) => (one.cost < best.cost ? one : best)).place;
}

/** @param {Frame<EscapeScene>[]} frames @param {number} index */
function findPlace(frames, index) {
  for (let i = index; i > Math.max(0, index - MAX_LOOKBACK); i--) {
    const [{ scene, move }, before] = [frames[i], frames[i - 1].scene];
    if (!move) break;
    const door = scene.room === before.room ? undefined : (spotOf(before, move) ?? spotOf(scene, `go ${before.room}`));
    // What was taken is no longer there to stand by.
    const spot = door ? spotOf(scene, `go ${door.id}`) : (spotOf(scene, move) ?? spotOf(before, move));
    if (spot) return freeSpot(scene, spot.x, spot.y);
  }
  return freeSpot(frames[index].scene, WIDTH / 2, HEIGHT);
}

/** @type {WeakMap<Frame, Point>} */
const places = new WeakMap();

/** @param {Frame<EscapeScene>[]} frames @param {number} index */
function restingPlace(frames, index) {
  const place = places.get(frames[index]) ?? findPlace(frames, index);
  places.set(frames[index], place);
  return place;
}

/** The scene on show in a pose, and the robot's feet in it. @param {Pose<EscapeScene>} pose */
export function avatarAt({ frames, index, progress }) {
  const { scene, move } = frames[index];
  if (progress >= DONE || !index || !move) return { scene, feet: restingPlace(frames, index) };
  const before = frames[index - 1].scene;
  const door = before.room !== scene.room && spotOf(before, move);
  const goal = door ? /** @type {Point} */ ([door.x, door.y + 8]) : restingPlace(frames, index);
  return { scene: before, feet: between(restingPlace(frames, index - 1), goal, ease(progress / DONE)) };
}
