/** The rooms seen so far, and where their exits lead. */

import { fill, set, svg } from "../../lib/dom.js";
import { box, path } from "../geometry.js";

/** @type {MapCell} */
const NAME_CELL = { pitch: [100, 62], size: [80, 42], leastSpan: 2 };
/** The most letters in a name, and the most that fit without squeezing. */
const [LONGEST, MAX_UNSQUEEZED] = [10, 7];

/** @param {Cell} cell @param {MapCell} shape @returns {Point} */
export const centreOfCell = ([row, col], { pitch }) => [col * pitch[0], row * pitch[1]];

/** @param {string} name */
function shorten(name) {
  const bare = name.replace(/^the /i, "");
  // "Room" alone would not tell a reading room from a boot room.
  const short = bare.length > LONGEST ? bare.replace(/ room$/i, "").replace(/.* /, "") : bare;
  return short.length > LONGEST ? `${short.slice(0, LONGEST - 1)}…` : short;
}

/** @param {string} kind @param {Point} centre @param {Point} size @param {string} label @param {boolean} wayOut */
const drawCell = (kind, centre, [wide, tall], label, wayOut) =>
  svg(
    "g",
    { class: kind, transform: `translate(${centre})` },
    box("", -wide / 2, -tall / 2, wide, tall, 7),
    svg("text", label.length > MAX_UNSQUEEZED ? { textLength: wide - 8, lengthAdjust: "spacingAndGlyphs" } : {}, label),
    wayOut && path("way-out", `M${wide / 2 - 6} ${-tall / 2 + 8}v-16l14 5-14 5`),
  );

export function drawMap(shape = NAME_CELL) {
  const plan = svg("g");
  const element = svg("svg", { class: "floor-plan", role: "img" }, plan);
  const centre = (/** @type {Cell} */ cell) => centreOfCell(cell, shape);
  /** @param {EscapeScene} scene @param {Cell[]} [others] more rooms to leave a place for */
  const show = ({ rooms, room, things }, others = []) => {
    const exits = Object.values(things).flatMap(({ ends, lock, rooms }) => (ends ? { ends, lock, rooms } : []));
    const seen = Object.values(rooms).map(({ at }) => at);
    const cells = new Map(
      [...exits.flatMap(({ ends }) => ends), ...seen, ...others].map((cell) => [String(cell), cell]),
    );
    const unseen = [...cells.values()].filter((cell) => !seen.some((at) => String(at) === String(cell)));
    const [xs, ys] = [0, 1].map((axis) => [...cells.values()].map((cell) => centre(cell)[axis]));
    const [[left, width], [top, height]] = [xs, ys].map((places, axis) => {
      const [low, high, step] = [Math.min(...places), Math.max(...places), shape.pitch[axis]];
      const span = Math.max(high - low + step, shape.leastSpan * step);
      return [(low + high - span) / 2, span];
    });
    const names = Object.values(rooms).map(({ name }) => name);
    set(element, {
      viewBox: `${left} ${top} ${width} ${height}`,
      "aria-label": `Map. Seen: ${names.join(", ")}. Not yet entered: ${unseen.length}.`,
    });
    const leadsOut = (/** @type {string} */ id) => exits.some((way) => way.ends.length === 1 && way.rooms[0] === id);
    fill(
      plan,
      ...exits.map(({ ends, lock }) => path(lock ? "way locked" : "way", `M${ends.map(centre).join("L")}`)),
      ...unseen.map((cell) => drawCell("unknown", centre(cell), shape.size, "?", false)),
      ...Object.entries(rooms).map(([id, { at, name }]) =>
        drawCell(id === room ? "present" : "seen", centre(at), shape.size, shorten(name), leadsOut(id)),
      ),
    );
  };
  return { element, show };
}
