/** The floor, walls and ceiling of each kind of room. Their patterns are flat, so that none is taken for a thing. */

import { BRASS, IRON, MOSS, PAPER } from "../../escape/art/palette.js";
import { pick } from "../../escape/art/shapes.js";
import {
  ball,
  block,
  bright,
  haze,
  laid,
  moved,
  panel,
  ring,
  scatter,
  shade,
  swung,
  times,
  tipped,
  tube,
} from "./kit.js";

export const CEILING = 3.4;
/** Between one layer of a pattern and the next. */
const LAYER = 0.006;

/** @typedef {(size: number) => Parts} Surface It faces the front, across from -size / 2 and up from 0. */

/** @param {string} colour @param {number} from @param {number} to @returns {Surface} */
const band = (colour, from, to) => (size) => panel(colour, size, to - from, 0, from);

/** @param {string} colour @param {number} y @returns {Surface} */
const rail =
  (colour, y, height = 0.07) =>
  (size) =>
    block(colour, size, height, 0.06, 0, y);

/** Shapes at even steps along a wall. @param {number} step @param {(x: number, index: number) => Parts} make @returns {Surface} */
const along = (step, make) => (size) => times(Math.round(size / step), (i) => make((i + 0.5) * step - size / 2, i));

/**
 * Rows of bricks, boards or tiles.
 * @param {string[]} colours @param {number} width @param {number} height
 * @param {{from?: number, to?: number, gap?: number, chequered?: boolean}} options
 * @returns {Surface}
 */
const courses =
  (colours, width, height, { from = 0, to, gap = 0.02, chequered = false }) =>
  (size) =>
    times(Math.round(((to ?? size) - from) / height), (row) =>
      times(Math.ceil(size / width) + 1, (col) => {
        const start = (col - (chequered ? 0 : (row % 2) / 2)) * width;
        const [left, right] = [Math.max(0, start), Math.min(size, start + width)];
        const colour = pick(chequered ? row + col : scatter(row * 31 + col) * 99, colours);
        return (
          right > left &&
          panel(colour, right - left - gap, height - gap, (left + right - size) / 2, from + row * height, gap && LAYER)
        );
      }),
    );

/** @param {string[]} colours @returns {Surface} */
const boards =
  (...colours) =>
  (size) => [panel("#2c1f22", size, size), courses(colours, 2, 0.25, { gap: 0.012 })(size)];

/** @param {string[]} colours */
const tiles = (...colours) => courses(colours, 1, 1, { gap: 0, chequered: true });

/** @param {string} colour @param {string} trim */
const wainscot = (colour, trim) => [
  band(colour, 0, 1),
  along(1, (x) => panel(trim, 0.76, 0.56, x, 0.28, LAYER)),
  rail(trim, 0.96),
  rail(trim, 0, 0.14),
];

/** @param {string} colour */
const stripes = (colour) => along(0.5, (x) => panel(colour, 0.2, CEILING - 1, x, 1, LAYER));

/** Lamps between the places where things hang. @type {Surface} */
const sconces = (size) =>
  [-1, 1].map((side) =>
    moved(
      side * (size / 2 - 1) * (size > 8 ? 0.5 : 1 / 3),
      2.5,
      0,
      haze("#ffd08a", 0.42, 0.95, 0, 0.12, 0.04),
      tube(BRASS, 0.02, 0.12, 0, -0.06, 0.12, 0.08),
      block(BRASS, 0.07, 0.2, 0.12, 0, -0.16, 0.04),
      bright(ball("#fff3c9", 0.09, 0, 0.15, 0.12, 1.25)),
    ),
  );

/** @type {Surface} */
const books = (size) => [
  along(0.125, (x, i) =>
    times(4, (row) => {
      const seed = scatter(i * 4 + row);
      const colour = pick(seed * 99, ["#6b3a44", "#35555c", "#6f5a3a", "#414573"]);
      return panel(colour, 0.11, 0.3 + seed * 0.14, x, 1.04 + row * 0.55, LAYER);
    }),
  )(size),
  times(4, (row) => rail("#66422f", 1.52 + row * 0.55)(size)),
  along(2, (x) => block("#66422f", 0.12, CEILING, 0.07, x))(size),
];

/** @param {number} size @returns {Parts} */
const sky = (size) => [
  bright(
    times(170, (i) =>
      swung(
        scatter(i) * 360,
        tipped(8 + scatter(i + 200) ** 1.5 * 70, panel("#fff7d6", size * 0.01, size * 0.01, 0, 0, -size * 2)),
      ),
    ),
    swung(-25, tipped(21, ball(PAPER, size * 0.1, 0, 0, -size * 1.9))),
  ),
  swung(-25, tipped(21, haze("#b9c4ff", 0.4, size * 0.45, 0, 0, -size * 1.95))),
];

/** @type {Record<string, {floor: Surface, wall: Surface[], ceiling?: string, above?: Surface, light?: string}>} */
export const ROOMS = {
  study: {
    floor: boards("#8a5d3f", "#7a5238", "#936645"),
    wall: [
      band("#3c736c", 1, CEILING),
      stripes("#447f77"),
      ...wainscot("#5a3a2b", "#74492f"),
      rail("#b08d4e", 3.1),
      sconces,
    ],
    ceiling: "#b8ab92",
  },
  hall: {
    floor: tiles("#b7afbd", "#57506d"),
    wall: [
      band("#7f4062", 1, CEILING),
      stripes("#8b4a6b"),
      ...wainscot("#9d8d96", "#b9a9a8"),
      rail("#b9a9a8", 3.1),
      sconces,
    ],
    ceiling: "#b9a9a8",
  },
  cellar: {
    floor: (size) => [
      panel("#33324a", size, size),
      courses(["#67607a", "#5c556e", "#6f6880"], 1, 0.8, { gap: 0.04 })(size),
    ],
    wall: [
      band("#33324a", 0, CEILING),
      courses(["#5a5978", "#51506d", "#646383"], 0.8, 0.34, { to: CEILING, gap: 0.035 }),
      sconces,
    ],
    ceiling: "#464560",
  },
  workshop: {
    floor: boards("#716672", "#665b67", "#7a6f78"),
    wall: [
      band("#4d3526", 0, CEILING),
      along(0.4, (x, i) => panel(pick(scatter(i) * 99, ["#8a6749", "#806044", "#937050"]), 0.38, CEILING, x, 0, LAYER)),
      along(2, (x) => block("#4d3526", 0.16, CEILING, 0.07, x)),
      rail("#4d3526", 0, 0.16),
      rail("#4d3526", 2.95, 0.16),
      sconces,
    ],
    ceiling: "#77583f",
  },
  library: {
    floor: (size) => [
      panel("#66422f", size, size),
      panel("#b08d4e", size - 1.4, size - 1.4, 0, 0.7, LAYER),
      panel("#3d685c", size - 1.6, size - 1.6, 0, 0.8, 2 * LAYER),
    ],
    wall: [band("#2a1d22", 1, CEILING), books, ...wainscot("#4a2f27", "#66422f"), sconces],
    ceiling: "#6f5a4a",
  },
  kitchen: {
    floor: tiles("#ad674e", "#96553f"),
    wall: [
      band("#c7a572", 1.5, CEILING),
      band("#5f8488", 0, 1.5),
      courses(["#8fb8b6", "#86aeae"], 0.5, 0.25, { to: 1.5 }),
      rail("#47707c", 1.5),
      sconces,
    ],
    ceiling: "#d6c6a6",
  },
  gallery: {
    floor: boards("#ab835a", "#9a7550", "#b58d62"),
    wall: [
      band("#4c5f9a", 0, CEILING),
      rail("#c9c3d6", 0, 0.22),
      rail("#c9c3d6", 3.05, 0.12),
      along(0.25, (x) => panel("#c9c3d6", 0.12, 0.1, x, 2.95, LAYER)),
      sconces,
    ],
    ceiling: "#c9c3d6",
  },
  garden: {
    floor: (size) => [
      courses(["#468860", "#3f7d58"], size, 1, { gap: 0, chequered: true })(size),
      laidOut(size, 60, (x, y, i) => ball(i % 4 ? "#5fa872" : "#f3c6dc", 0.035, x, y, 0.02)),
    ],
    wall: [
      band("#4a3c54", 0, 2.5),
      courses(["#80667c", "#745d74", "#8a6e80"], 0.5, 0.25, { to: 2.5 }),
      (size) => block("#a9a5bb", size, 0.1, 0.2, 0, 2.5),
      along(1, (x, i) => ball(i % 2 ? MOSS : "#2b6e50", 0.7 + scatter(i) * 0.45, x, 2.5 + scatter(i + 7) * 0.5, -1.3)),
      (size) => moved(0, -0.35, 0, sconces(size)),
    ],
    above: sky,
    light: "#dfe4ff",
  },
  observatory: {
    floor: (size) => [
      boards("#5c557c", "#524b71")(size),
      [0.2, 0.3].map((share) => ring("#a68d55", size * share, 0.02, 0, size / 2, 0)),
    ],
    wall: [
      band("#505b8c", 0, 2.7),
      along(0.4, (x) => [0.3, 2.45].map((y) => panel("#8b95c4", 0.04, 0.04, x, y, LAYER))),
      along(2, (x) => block("#414a72", 0.14, 2.7, 0.06, x)),
      rail("#a68d55", 0.95, 0.05),
      rail("#a68d55", 2.66, 0.12),
      (size) => moved(0, -0.3, 0, sconces(size)),
    ],
    above: (size) => [sky(size), times(4, (i) => swung(i * 45, ring("#a68d55", size * 0.72, 0.07, 0, 1, 0, 180)))],
    light: "#e6e4ff",
  },
};

/** So many shapes at scattered places on a floor. @param {number} size @param {number} count @param {(x: number, y: number, index: number) => Parts} make */
const laidOut = (size, count, make) =>
  times(count, (i) => make((scatter(i) - 0.5) * size, scatter(i + count) * size, i));

/** @param {string} colour @param {number} size */
const ceilingOf = (colour, size) => [
  moved(0, CEILING, -size / 2, tipped(90, panel(colour, size, size))),
  along(2, (x) => block("#54372b", 0.18, 0.16, size, x, CEILING - 0.16))(size),
  tube(IRON, 0.012, 0.4, 0, CEILING - 0.4),
  tube(BRASS, 0.34, 0.18, 0, CEILING - 0.55, 0, 0.06),
  bright(ball("#fff3c9", 0.12, 0, CEILING - 0.56)),
];

/** About the middle of its floor. @param {string} art @param {number} size */
export function buildRoom(art, size) {
  const { floor, wall, ceiling, above } = ROOMS[art] ?? ROOMS.study;
  const side = () => [
    wall.map((surface) => surface(size)),
    shade(size, 0.6, 0.35, 0.035),
    tipped(90, swung(180, moved(0, 0, 0.018, shade(size, 0.9, 0.45)))),
  ];
  return [
    moved(0, 0, size / 2, laid(0, floor(size))),
    times(4, (i) => swung(i * 90, moved(0, 0, -size / 2, side()))),
    ceiling ? ceilingOf(ceiling, size) : above?.(size),
  ];
}
