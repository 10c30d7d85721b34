/** A branch's cursor over its screenshot: it travels to where an action begins, and then clicks or drags. */

import { along, between, clamp, ease, path } from "../boards/geometry.js";
import { set, svg } from "../lib/dom.js";

/** How far into an action's time the cursor has arrived, and the action is done. One that uses no cursor is done sooner. */
const [ARRIVED, DONE, DONE_BY_KEY] = [0.36, 0.68, 0.3];

/** The points of the action that led to a frame. A rewind has none. @param {Frame<LiveScene>} frame */
const pathOf = ({ move, scene }) => (move && scene.action?.path) || [];

/** Whether a pose is past its action, so that the new screenshot is due. @param {Pose<LiveScene>} pose */
export const isDone = ({ frames, index, progress }) => progress >= (pathOf(frames[index]).length ? DONE : DONE_BY_KEY);

export function drawPointer() {
  const [trail, ripple] = [svg("polyline", { class: "drag-path" }), svg("circle", { class: "ripple" })];
  const pointer = svg("g", {}, path("arrow", "M0 0v27l6.5-6 4.5 10.5 5.5-2.5-4.5-10h9z"));
  const element = svg("g", {}, trail, ripple, pointer);

  /** @param {Pose<LiveScene>} pose */
  const show = ({ frames, index, progress }) => {
    const frame = frames[index];
    const { width, height, cursor } = frame.scene;
    const size = Math.max(width, height) / 520;
    /** @type {Point} */
    const corner = [width - size * 26, height - size * 36];
    const points = pathOf(frame);
    const pressed = clamp((progress - ARRIVED) / (DONE - ARRIVED), 0, 1);
    let place = cursor ?? corner;
    if (points.length && progress < ARRIVED)
      place = between(frames[index - 1].scene.cursor ?? corner, points[0], ease(progress / ARRIVED));
    else if (points.length) place = along(points, ease(pressed));

    const passed =
      points.length > 1 && pressed > 0 ? points.slice(0, Math.ceil(ease(pressed) * (points.length - 1))) : [];
    set(trail, { points: passed.length > 0 && [...passed, place].join(" "), "stroke-dasharray": `0 ${size * 9}` });
    const rippling = points.length === 1 && pressed > 0 && pressed < 1;
    set(ripple, { cx: place[0], cy: place[1], r: rippling ? size * (6 + 30 * pressed) : 0, opacity: 1 - pressed ** 3 });
    set(pointer, { transform: `translate(${place}) scale(${size})` });
    // A person at the board has a pointer of their own.
    const agents = cursor && frame.by !== "person";
    set(element, { class: agents ? "live-cursor" : "live-cursor idle", "stroke-width": size * 4.5 });
  };
  return { element, show };
}
