/** Bearings, and the ways round furniture. It only draws and predicts: the service decides where a player is. */

import { clamp } from "../geometry.js";

const COMPASS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
export const DEGREE = Math.PI / 180;
/** The widest that the camera sees. It is less than the scene's `view`, so that a thing is known before it is on the screen. */
export const CAMERA_ANGLE = 96;
/** How many places round each obstacle a route may pass through. */
const CORNERS = 8;

/** @param {Point} from @param {Point} to */
export const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

/** @param {Point} from @param {Point} to */
export const bearing = ([x0, y0], [x1, y1]) => Math.atan2(x1 - x0, y1 - y0) / DEGREE;

/** From 0 up to 360. @param {number} degrees */
export const wrap = (degrees) => ((degrees % 360) + 360) % 360;

/** The shorter turn, positive to the right. @param {number} from @param {number} to */
export const turnBetween = (from, to) => wrap(to - from + 180) - 180;

/** How far a point is from straight ahead, in degrees. @param {Viewpoint} viewpoint @param {Point} point */
export const offCentre = ({ at, heading }, point) => Math.abs(turnBetween(heading, bearing(at, point)));

/** @param {Point} from @param {number} heading @param {number} metres @returns {Point} */
export const advance = ([x, y], heading, metres) => [
  x + Math.sin(heading * DEGREE) * metres,
  y + Math.cos(heading * DEGREE) * metres,
];

/** @param {number} heading */
export const compassPoint = (heading) => COMPASS[Math.round(wrap(heading) / 45) % COMPASS.length];

/** The circles that the player's centre stays out of. @param {Space} space */
const obstacles = ({ things, body }) =>
  Object.values(things).flatMap(({ at, radius }) => (radius ? { at, radius: radius + body } : []));

/** A point moved out of the walls and furniture, so that a player slides along them. @param {Space} space @param {Point} point */
export function keepClear(space, point) {
  const pushed = obstacles(space).reduce(
    (place, { at, radius }) => (distance(at, place) < radius ? advance(at, bearing(at, place), radius) : place),
    point,
  );
  return /** @type {Point} */ (pushed.map((one) => clamp(one, space.body, space.size - space.body)));
}

/** @param {Point} point @param {Point} from @param {Point} to */
function distanceToLine(point, from, to) {
  const heading = bearing(from, to);
  const ahead = distance(from, point) * Math.cos((bearing(from, point) - heading) * DEGREE);
  return distance(point, advance(from, heading, clamp(ahead, 0, distance(from, to))));
}

/** The corners of the shortest walk, by Dijkstra's search. It is straight if there is no way round. @param {Space} space @param {Point} from @param {Point} to */
export function route(space, from, to) {
  const circles = obstacles(space).filter(({ at, radius }) => distance(at, from) > radius - space.body);
  /** @param {Point} one @param {Point} other */
  const isClear = (one, other) => circles.every(({ at, radius }) => distanceToLine(at, one, other) > radius - 0.1);
  const corners = circles
    .flatMap(({ at, radius }) =>
      Array.from({ length: CORNERS }, (_, i) => advance(at, (i * 360) / CORNERS, radius + 0.15)),
    )
    .filter((corner) => corner.every((one) => one >= space.body && one <= space.size - space.body));
  const open = [to, ...corners].map((point) => ({ point, length: Infinity, path: [from, point] }));
  let last = { point: from, length: 0, path: [from] };
  while (last.point !== to) {
    for (const next of open) {
      const length = last.length + distance(last.point, next.point);
      if (length < next.length && isClear(last.point, next.point))
        Object.assign(next, { length, path: [...last.path, next.point] });
    }
    [last] = open.sort((a, b) => a.length - b.length || 0).splice(0, 1);
    if (last.length === Infinity) return [from, to];
  }
  return last.path;
}
