/**
 * A person's walking. The camera moves at once, and the service is told with `move to`: at a pause, before an action,
 * and when the camera is about to show a part of the room that the service has not yet been asked about.
 */

import { clamp } from "../geometry.js";
import { advance, CAMERA_ANGLE, distance, keepClear, offCentre, turnBetween, wrap } from "./space.js";

/** Milliseconds of stillness that make a pause. */
const PAUSE = 500;
/** In degrees: how far beyond the screen's edge must be known, and how far ahead of a turn a report looks. */
const [MARGIN, LOOK_AHEAD] = [6, 40];
/** In metres: the spacing of the points that stand for a room's floor, and the longest step between two collision checks. */
const [GRID, STRIDE] = [0.5, 0.1];
/** The service rounds a place. It has overruled one that it moves further than this. */
const TOLERANCE = 0.2;
const MOST_TILT = 35;

/** @param {number} size @returns {Point[]} */
function floorPoints(size) {
  const steps = Array.from({ length: size / GRID + 1 }, (_, i) => i * GRID);
  return steps.flatMap((x) => steps.map((y) => /** @type {Point} */ ([x, y])));
}

/** @param {import("./view.js").View} view @param {Player} player @param {() => void} told called when the service has answered */
export function createWalker({ state, redraw, instant }, player, told) {
  const scene = () => /** @type {SpatialScene} */ (player.scene());
  /** The points that have not been in view, by room. @type {Map<string, Point[]>} */
  const unseen = new Map();
  /** @type {Promise<void> | undefined} */
  let report;
  let [known, untold, timer, acting] = [scene(), false, 0, 0];

  /** @param {Viewpoint | undefined} viewpoint */
  const steer = (viewpoint) => {
    state.steered = viewpoint;
    redraw();
  };
  const stillUnseen = () => {
    const { room, space } = scene();
    const points = space.surveyed.includes(room) ? [] : (unseen.get(room) ?? floorPoints(space.size));
    unseen.set(
      room,
      points.filter((point) => offCentre(space, point) > space.view / 2),
    );
    return unseen.get(room) ?? [];
  };
  /** @param {Viewpoint} viewpoint */
  const showsUnseen = (viewpoint) =>
    stillUnseen().some(
      (point) => distance(viewpoint.at, point) > 2 * GRID && offCentre(viewpoint, point) < CAMERA_ANGLE / 2 + MARGIN,
    );

  /** @param {Viewpoint} viewpoint */
  const tell = async ({ at, heading }) => {
    const [[x, y], facing, { space }] = [
      at.map((metres) => Number(metres.toFixed(1))),
      wrap(Math.round(heading)),
      scene(),
    ];
    if (report || x !== space.at[0] || y !== space.at[1] || facing !== space.heading)
      await player.play([`move to ${x} ${y} facing ${facing}`], true);
    known = scene();
    stillUnseen();
    told();
  };
  /** It joins the game's queue at once, so that an undo which follows stays behind it. @param {Viewpoint} viewpoint */
  const send = (viewpoint) => {
    const sent = tell(viewpoint).finally(() => {
      if (report === sent) report = undefined;
    });
    report = sent;
    return sent;
  };
  /** Settles once the service knows where the person is. */
  const finish = async () => {
    clearTimeout(timer);
    const { steered } = state;
    if (!untold || !steered) return report;
    untold = false;
    await send(steered);
    const { at, heading } = scene().space;
    const overruled = distance(at, steered.at) > TOLERANCE || Math.abs(turnBetween(heading, steered.heading)) > 1;
    if (overruled && state.steered === steered) steer(undefined);
    return undefined;
  };
  /** The camera goes back to following the scene. */
  const letGo = () => {
    clearTimeout(timer);
    [known, untold] = [scene(), false];
    steer(undefined);
  };

  return {
    finish,
    letGo,
    /** Runs a task that plays other moves. The person stands still meanwhile. @param {() => unknown} task */
    async standFor(task) {
      acting++;
      await finish();
      await task();
      acting--;
      if (scene() !== known) letGo();
    },
    /** After an undo, a restart or another client's move, what has been seen is no longer known. */
    refresh() {
      if (report || scene() === known) return;
      if (!acting) unseen.clear();
      letGo();
    },
    /** Returns whether the person could move. @param {{ahead?: number, right?: number, turn?: number, tilt?: number}} by in metres and degrees */
    move({ ahead = 0, right = 0, turn = 0, tilt = 0 }) {
      const { space } = scene();
      const settled = instant().scene === scene() && instant().arrived;
      if (acting || !(state.steered || settled)) return false;
      /** @type {Viewpoint} */
      const from = state.steered ?? space;
      const [heading, metres] = [from.heading + turn, Math.hypot(ahead, right)];
      const steps = Math.ceil(metres / STRIDE);
      let { at } = from;
      for (let step = 0; step < steps; step++)
        at = keepClear(space, advance(advance(at, heading, ahead / steps), heading + 90, right / steps));
      // The head comes level again as the person walks.
      const next = { at, heading, tilt: clamp(((from.tilt ?? 0) + tilt) * Math.exp(-metres), -MOST_TILT, MOST_TILT) };
      steer(next);
      untold = true;
      clearTimeout(timer);
      timer = setTimeout(finish, PAUSE);
      if (!report && showsUnseen(next)) send({ at, heading: heading + Math.sign(turn) * LOOK_AHEAD });
      return true;
    },
  };
}
