/** A branch's own mouse cursor over its board, and the marks that its misses leave. */

import { fill, onChange, set, svg } from "../lib/dom.js";
import { between, clamp, ease, path } from "./geometry.js";

/** How far into a drag's time the cursor has arrived, has pressed, and lets go. */
const [ARRIVED, PRESSED, RELEASED] = [0.34, 0.44, 0.9];
const MISSES_SHOWN = 6;
const DRAG = /^(-?\d+),(-?\d+)>(-?\d+),(-?\d+)$/;

/** @param {number} progress @param {number} from @param {number} to */
const phase = (progress, from, to) => clamp((progress - from) / (to - from), 0, 1);

/**
 * The page lays a board out in its own way, so a point of the screenshot goes with the region nearest to it.
 * @param {Region[]} regions @param {keyof Region} from @param {keyof Region} to @param {number[]} point
 * @returns {Point}
 */
function mapPoint(regions, from, to, [x, y]) {
  const distance = (/** @type {Region} */ { [from]: [left, top, width, height] }) =>
    Math.hypot(x - clamp(x, left, left + width), y - clamp(y, top, top + height));
  const nearest = regions.reduce((best, region) => (distance(region) < distance(best) ? region : best));
  const [here, there] = [nearest[from], nearest[to]];
  return [there[0] + ((x - here[0]) * there[2]) / here[2], there[1] + ((y - here[1]) * there[3]) / here[3]];
}

/** @param {FamilyDrawing} drawing @param {PieceScene} scene @param {AgentScreen} screen @returns {FamilyDrawing} */
export function withCursor(drawing, { rows, cols }, { board, cell }) {
  const { element } = drawing;
  const view = element.viewBox.baseVal;
  const size = Math.max(view.width, view.height) / 400;
  /** @type {Region[]} */
  const regions = [
    { seen: [...board, cols * cell, rows * cell], drawn: [0, 0, cols * 100, rows * 100] },
    ...(drawing.regions ?? []),
  ];
  /** A point beyond the drawing stays at its edge. @param {number[]} point @returns {Point} */
  const locate = (point) => {
    const [[x, y], margin] = [mapPoint(regions, "seen", "drawn", point), size * 8];
    return [
      clamp(x, view.x + margin, view.x + view.width - margin),
      clamp(y, view.y + margin, view.y + view.height - margin),
    ];
  };
  const endsOf = (/** @type {number[]} */ drag) => [drag.slice(0, 2), drag.slice(2)].map(locate);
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
    ...drawing,
    arrows(scene, moves) {
      const drags = moves.map((move) => DRAG.exec(move)?.slice(1).map(Number)).filter((drag) => !!drag);
      return drags.length ? drags.map(endsOf) : drawing.arrows(scene, moves);
    },
    dragFor(scene, move) {
      const [arrow] = drawing.arrows(scene, [move]);
      const points = [arrow[0], arrow[arrow.length - 1]].flatMap((point) => mapPoint(regions, "drawn", "seen", point));
      return /** @type {Drag} */ (points.map(Math.round));
    },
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
