/** The rooms seen so far, and where their exits lead. */

import { fill, set, svg } from "../../lib/dom.js";
import { box, path } from "../geometry.js";

/** A room's square on the map, and the room within it. */
const [ACROSS, DOWN, WIDE, TALL] = [100, 62, 80, 42];
/** The most letters in a name, and the most that fit without squeezing. */
const [LONGEST, MAX_UNSQUEEZED] = [10, 7];

/** @param {Cell} cell @returns {Point} */
const centre = ([row, col]) => [col * ACROSS, row * DOWN];

/** @param {string} name */
function shorten(name) {
  const bare = name.replace(/^the /i, "");
  const short = bare.length > LONGEST ? bare.slice(bare.lastIndexOf(" ") + 1) : bare;
  return short.length > LONGEST ? `${short.slice(0, LONGEST - 1)}…` : short;
}

/** @param {string} kind @param {Cell} cell @param {string} label @param {boolean} wayOut */
const drawCell = (kind, cell, label, wayOut) =>
  svg(
    "g",
    { class: kind, transform: `translate(${centre(cell)})` },
    box("", -WIDE / 2, -TALL / 2, WIDE, TALL, 7),
    svg("text", label.length > MAX_UNSQUEEZED ? { textLength: WIDE - 8, lengthAdjust: "spacingAndGlyphs" } : {}, label),
    wayOut && path("way-out", `M${WIDE / 2 - 6} ${-TALL / 2 + 8}v-16l14 5-14 5`),
  );

export function drawMap() {
  const element = svg("svg", { class: "floor-plan", role: "img" });
  /** @param {EscapeScene} scene */
  const show = ({ rooms, room, things }) => {
    const exits = Object.values(things).flatMap(({ ends, lock, rooms }) => (ends ? { ends, lock, rooms } : []));
    const seen = Object.values(rooms).map(({ at }) => at);
    const cells = new Map([...exits.flatMap(({ ends }) => ends), ...seen].map((cell) => [String(cell), cell]));
    const unseen = [...cells.values()].filter((cell) => !seen.some((at) => String(at) === String(cell)));
    const [xs, ys] = [0, 1].map((axis) => [...cells.values()].map((cell) => centre(cell)[axis]));
    // A lone room is drawn no larger than one of four.
    const [[left, width], [top, height]] = [xs, ys].map((places, axis) => {
      const [low, high, step] = [Math.min(...places), Math.max(...places), axis ? DOWN : ACROSS];
      const span = Math.max(high - low, step) + step;
      return [(low + high - span) / 2, span];
    });
    const names = Object.values(rooms).map(({ name }) => name);
    set(element, {
      viewBox: `${left} ${top} ${width} ${height}`,
      "aria-label": `Map. Seen: ${names.join(", ")}. Not yet entered: ${unseen.length}.`,
    });
    const leadsOut = (/** @type {string} */ id) => exits.some((way) => way.ends.length === 1 && way.rooms[0] === id);
    fill(
      element,
      ...exits.map(({ ends, lock }) => path(lock ? "way locked" : "way", `M${ends.map(centre).join("L")}`)),
      ...unseen.map((cell) => drawCell("unknown", cell, "?", false)),
      ...Object.entries(rooms).map(([id, { at, name }]) =>
        drawCell(id === room ? "present" : "seen", at, shorten(name), leadsOut(id)),
      ),
    );
  };
  return { element, show };
}
