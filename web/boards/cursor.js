/** A branch's own mouse cursor over its board, and the marks that its misses leave. */

import { fill, onChange, set, svg } from "../dom.js";
import { between, ease, path } from "./geometry.js";

/** How far into a drag's time the cursor has arrived, has pressed, and lets go. */
const [ARRIVED, PRESSED, RELEASED] = [0.34, 0.44, 0.9];
const MISSES_SHOWN = 6;

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** @param {number} progress @param {number} from @param {number} to */
const phase = (progress, from, to) => clamp((progress - from) / (to - from), 0, 1);

/**
 * The page lays a board out in its own way, so a point of the screenshot goes with the region nearest to it.
 * A point beyond the drawing stays at its edge.
 * @param {Region[]} regions @param {DOMRect} view @param {number} margin @param {number[]} point
 * @returns {Point}
 */
function locate(regions, view, margin, [x, y]) {
  const distance = (/** @type {Region} */ { seen: [left, top, width, height] }) =>
    Math.hypot(x - clamp(x, left, left + width), y - clamp(y, top, top + height));
  const { seen, drawn } = regions.reduce((best, region) => (distance(region) < distance(best) ? region : best));
  return [
    clamp(drawn[0] + ((x - seen[0]) * drawn[2]) / seen[2], view.x + margin, view.x + view.width - margin),
    clamp(drawn[1] + ((y - seen[1]) * drawn[3]) / seen[3], view.y + margin, view.y + view.height - margin),
  ];
}

/** @param {Drawing} drawing @param {Scene} scene @param {AgentScreen} screen @returns {Drawing} */
export function withCursor(drawing, { rows, cols }, { board, cell }) {
  const { element } = drawing;
  const view = element.viewBox.baseVal;
  const size = Math.max(view.width, view.height) / 400;
  /** @type {Region[]} */
  const regions = [
    { seen: [...board, cols * cell, rows * cell], drawn: [0, 0, cols * 100, rows * 100] },
    ...(drawing.regions ?? []),
  ];
  const endsOf = (/** @type {Drag} */ drag) =>
    [drag.slice(0, 2), drag.slice(2)].map((point) => locate(regions, view, size * 8, point));
  const at = (/** @type {Point} */ [x, y]) => `translate(${x} ${y}) scale(${size})`;
  /** @type {Point} */
  const home = [view.x + view.width - size * 26, view.y + view.height - size * 36];

  const [misses, stroke] = [svg("g"), path("stroke", "")];
  const pointer = svg(
    "g",
    { class: "pointer" },
    svg("circle", { r: 13 }),
    path("arrow", "M0 0v27l6.5-6 4.5 10.5 5.5-2.5-4.5-10h9z"),
  );
  element.append(svg("g", { class: "cursor", "stroke-width": size * 2.5 }, misses, stroke, pointer));

  /** @param {Frame} frame @param {boolean} latest */
  const drawMiss = ({ drag }, latest) => {
    const [from, to] = endsOf(/** @type {Drag} */ (drag));
    return svg(
      "g",
      { class: latest ? "miss" : "miss old" },
      svg("path", { d: `M${from}L${to}`, "stroke-dasharray": size * 5 }),
      svg("circle", { cx: from[0], cy: from[1], r: size * 3.5 }),
      svg("g", { transform: at(to) }, svg("circle", { r: 10 }), path("cross", "M-4-4l8 8m0-8-8 8")),
    );
  };
  /** @type {Frame[]} */
  let frames = [];
  const showMisses = onChange((/** @type {number} */ done) => {
    const missed = frames.slice(0, done).filter((frame) => frame.drag && !frame.move);
    fill(misses, ...missed.slice(-MISSES_SHOWN).map((frame) => drawMiss(frame, frame === frames[done - 1])));
  });

  return {
    element,
    show(pose) {
      const { index, progress } = pose;
      frames = pose.frames;
      const { drag } = frames[index];
      const carried = { ...pose, progress: drag ? phase(progress, PRESSED, RELEASED) : progress };
      drawing.show(carried);
      const earlier = frames.findLast((frame, i) => i < index && frame.drag)?.drag;
      let place = earlier ? endsOf(earlier)[1] : home;
      const pressed = !!drag && progress >= ARRIVED && progress < RELEASED;
      let line = "";
      if (drag) {
        const [from, to] = endsOf(drag);
        const [x, y] = between(from, to, ease(carried.progress));
        const [dx, dy] = drawing.detour?.(carried) ?? [0, 0];
        place = progress < ARRIVED ? between(place, from, ease(progress / ARRIVED)) : [x + dx, y + dy];
        if (pressed) line = `M${from}L${place}`;
      }
      set(stroke, { d: line });
      set(pointer, { transform: at(place), class: pressed ? "pointer pressed" : "pointer" });
      showMisses(progress < RELEASED ? index : index + 1);
    },
  };
}
