/** What stands on the floor, about the middle of its foot. `mouth` is where its contents show. */

import {
  BLUE,
  BRASS,
  FLAME,
  GLASS,
  HOLLOW,
  INK,
  IRON,
  LEAF,
  MOSS,
  OAK,
  PAPER,
  PINE,
  RED,
  STEEL,
  STONE,
  TEAL,
  WALNUT,
} from "../../escape/art/palette.js";
import { pick } from "../../escape/art/shapes.js";
import {
  ball,
  block,
  bright,
  disc,
  haze,
  laid,
  leant,
  moved,
  pair,
  panel,
  ring,
  rod,
  scatter,
  slab,
  swung,
  times,
  tipped,
  tube,
  turning,
} from "./kit.js";

/** @param {string} colour @param {number} x @param {number} z @param {number} height */
const legs = (colour, x, z, height, thick = 0.08) =>
  pair((across) => pair((along) => block(colour, thick, height, thick, across * x, 0, along * z)));

/** A case that is open at the front. @param {string} colour @param {number} width @param {number} height @param {number} depth */
export const carcass = (colour, width, height, depth, shelves = [0]) => [
  block(HOLLOW, width - 0.02, height - 0.02, 0.04, 0, 0, 0.03 - depth / 2),
  pair((side) => block(colour, 0.06, height, depth, side * (width / 2 - 0.03))),
  shelves.map((y) => block(colour, width - 0.1, 0.06, depth - 0.02, 0, y)),
  block(colour, width + 0.08, 0.07, depth + 0.06, 0, height - 0.06),
];

/** A box without its lid. @param {string} colour @param {number} width @param {number} height @param {number} depth */
const tray = (colour, width, height, depth) => [
  block(colour, width, height, depth),
  laid(height + 0.003, bright(panel(HOLLOW, width - 0.1, depth - 0.1, 0, 0.05 - depth / 2))),
];

/** @param {number} size */
const flames = (size) => [
  bright(
    [-1, 0, 1].map((i) => tube(FLAME, size * 0.26, size * (i ? 0.7 : 1), i * size * 0.32, 0, 0, 0)),
    tube("#ffe08a", size * 0.2, size * 0.55, 0, 0, size * 0.14, 0),
  ),
  haze(FLAME, 0.55, size * 1.2, 0, size * 0.35, size * 0.36),
];

/** @param {string} colour @param {number} radius @param {number} x @param {number} y @param {number} z */
const cog = (colour, radius, x, y, z) =>
  moved(
    x,
    y,
    z,
    disc(colour, radius, 0.05),
    disc(INK, radius * 0.25, 0.06),
    times(5, (i) => leant(i * 36, block(colour, radius * 0.32, radius * 2.5, 0.045, 0, -radius * 1.25))),
  );

/** @type {Record<string, Model>} */
export const FURNITURE = {
  desk: {
    mouth: [0.74, 0.96],
    lock: [0, 0.62, 0.4],
    build: ({ open }) => [
      block(OAK, 1.5, 0.07, 0.76, 0, 0.74),
      block(MOSS, 0.7, 0.01, 0.46, 0, 0.81, 0.06),
      pair((side) => [
        block(WALNUT, 0.42, 0.74, 0.68, side * 0.5),
        times(3, (i) => [
          block(PINE, 0.34, 0.18, 0.02, side * 0.5, 0.06 + i * 0.225, 0.345),
          ball(BRASS, 0.026, side * 0.5, 0.15 + i * 0.225, 0.37),
        ]),
      ]),
      moved(0, 0.57, open ? 0.44 : 0.06, tray(PINE, 0.56, 0.16, 0.58), ball(BRASS, 0.03, 0, 0.08, 0.31)),
      tube(INK, 0.045, 0.07, 0.55, 0.81, -0.15),
      rod(PAPER, 0.006, [0.55, 0.86, -0.15], [0.64, 1.14, -0.2], 0.03),
      block(WALNUT, 1.5, 0.16, 0.05, 0, 0.8, -0.36),
    ],
  },
  table: {
    build: () => [
      block(PINE, 1.4, 0.08, 0.84, 0, 0.74),
      block(WALNUT, 1.22, 0.12, 0.68, 0, 0.62),
      legs(OAK, 0.6, 0.33, 0.74, 0.09),
      block(OAK, 1.2, 0.04, 0.6, 0, 0.18),
    ],
  },
  chair: {
    build({ hash }) {
      const cloth = pick(hash, [RED, TEAL, BLUE]);
      return [
        legs(WALNUT, 0.27, 0.25, 0.4, 0.06),
        block(WALNUT, 0.62, 0.06, 0.58, 0, 0.36),
        block(cloth, 0.54, 0.1, 0.54, 0, 0.42, 0.01),
        block(WALNUT, 0.62, 0.72, 0.06, 0, 0.42, -0.27),
        block(cloth, 0.5, 0.52, 0.08, 0, 0.56, -0.22),
        pair((side) => [
          block(OAK, 0.07, 0.05, 0.54, side * 0.3, 0.66),
          block(WALNUT, 0.05, 0.26, 0.05, side * 0.3, 0.4, 0.23),
        ]),
      ];
    },
  },
  bed: {
    build: ({ hash }) => [
      block(WALNUT, 1.84, 0.2, 1, 0, 0.16),
      block(PAPER, 1.78, 0.18, 0.94, 0, 0.36),
      block(pick(hash, [BLUE, RED, TEAL]), 1.26, 0.28, 1.02, 0.26, 0.29),
      ball("#fff", 0.22, -0.62, 0.58, 0, 0.45, 1.6),
      block(OAK, 0.08, 1.05, 1.04, -0.93),
      block(OAK, 0.08, 0.72, 1.04, 0.93),
    ],
  },
  shelf: {
    mouth: [1.05, 0.64],
    build: ({ hash }) => [
      carcass(OAK, 1.24, 2.05, 0.42, [0, 0.5, 1, 1.5]),
      times(4, (row) =>
        times(9, (i) => {
          const seed = scatter((hash % 97) + row * 9 + i);
          const colour = pick(seed * 60, [RED, TEAL, BLUE, BRASS, PAPER, MOSS]);
          return seed > 0.12 && block(colour, 0.1, 0.26 + seed * 0.13, 0.26, i * 0.12 - 0.48, row * 0.5 + 0.06, 0.03);
        }),
      ),
    ],
  },
  cabinet: {
    mouth: [0.96, 0.42],
    lock: [0, 0.95, 0.32],
    build: ({ open, hash }) => [
      carcass(WALNUT, 1.14, 1.75, 0.5, [0, 0.08, 0.88]),
      pair((side) =>
        moved(
          side * 0.53,
          0.14,
          0.27,
          swung(
            open ? side * 125 : 0,
            block(pick(hash, [OAK, TEAL, "#6f8fb8"]), 0.52, 1.54, 0.04, -side * 0.265),
            [0.1, 0.84].map((y) => block(PINE, 0.32, 0.6, 0.056, -side * 0.25, y)),
            ball(BRASS, 0.03, -side * 0.47, 0.78, 0.04),
          ),
        ),
      ),
    ],
  },
  chest: {
    mouth: [0.55, 0.58],
    lock: [0, 0.4, 0.34],
    build: ({ open }) => [
      tray(OAK, 1, 0.5, 0.6),
      pair((side) => block(BRASS, 0.08, 0.49, 0.62, side * 0.34)),
      block(WALNUT, 1.04, 0.07, 0.64),
      moved(
        0,
        0.5,
        -0.3,
        tipped(
          open ? -105 : 0,
          [-0.5, -0.38, 0.3].map((x, i) => {
            const [radius, length] = i ? [0.312, 0.08] : [0.3, 1];
            const curve = times(7, (k) => [
              radius * Math.cos((k * Math.PI) / 6),
              radius * 0.7 * Math.sin((k * Math.PI) / 6),
            ]);
            return moved(x, 0, 0.3, swung(90, slab(i ? BRASS : WALNUT, curve.flat(), length)));
          }),
        ),
      ),
    ],
  },
  safe: {
    mouth: [0.62, 0.62],
    lock: [0.24, 0.95, 0.44],
    build: ({ open }) => [
      legs(INK, 0.36, 0.26, 0.12, 0.12),
      moved(0, 0.12, 0, carcass(IRON, 0.92, 1.1, 0.7, [0, 0.42])),
      moved(
        -0.41,
        0.18,
        0.36,
        swung(
          open ? -115 : 0,
          block("#76809f", 0.82, 0.98, 0.08, 0.41),
          disc(STEEL, 0.14, 0.12, 0.32, 0.6),
          disc(INK, 0.05, 0.16, 0.32, 0.6),
          times(3, (i) => moved(0.5, 0.25, 0.07, leant(i * 60, block(BRASS, 0.03, 0.28, 0.03, 0, -0.14)))),
        ),
      ),
    ],
  },
  box: {
    mouth: [0.6, 0.58],
    lock: [0, 0.4, 0.32],
    build: ({ open, hash }) => [
      tray(pick(hash, [PINE, "#c98a5a", "#c9b078"]), 0.72, 0.56, 0.56),
      legs(OAK, 0.335, 0.255, 0.555),
      block(OAK, 0.74, 0.08, 0.58),
      rod(OAK, 0.03, [-0.32, 0.08, 0.28], [0.32, 0.52, 0.28]),
      moved(0, 0.565, -0.29, tipped(open ? -110 : 0, block(OAK, 0.78, 0.06, 0.62, 0, 0, 0.29))),
    ],
  },
  barrel: {
    mouth: [0.98, 0.41],
    lock: [0, 0.66, 0.43],
    build: ({ open }) => [
      turning(OAK, [0.31, 0, 0.38, 0.22, 0.41, 0.47, 0.38, 0.72, 0.31, 0.94, 0, 0.94]),
      [0.06, 0.3, 0.64, 0.9].map((y, i) => laid(y, ring(IRON, i % 3 ? 0.39 : 0.33, 0.022))),
      open
        ? [
            bright(tube(HOLLOW, 0.27, 0.01, 0, 0.94)),
            moved(0.3, 0.3, 0.36, swung(35, tipped(-14, disc(PINE, 0.3, 0.04)))),
          ]
        : [tube(PINE, 0.29, 0.03, 0, 0.94), block(WALNUT, 0.2, 0.04, 0.05, 0, 0.97)],
    ],
  },
  fireplace: {
    top: 1.4,
    build: () => [
      pair((side) => block(STONE, 0.3, 1.15, 0.6, side * 0.6)),
      block(STONE, 1.5, 0.3, 0.62, 0, 0.95),
      block(WALNUT, 1.7, 0.09, 0.72, 0, 1.25),
      block("#8f8aa3", 1.2, 2.05, 0.4, 0, 1.34, -0.1),
      block("#77738c", 1.7, 0.06, 0.9, 0, 0, 0.15),
      bright(block("#2a1512", 0.92, 0.96, 0.1, 0, 0, -0.2)),
      pair((side) => rod(WALNUT, 0.065, [side * 0.34, 0.12, 0.18], [-side * 0.28, 0.2, 0])),
      moved(0, 0.18, 0.05, flames(0.58)),
      laid(0.07, haze(FLAME, 0.35, 1.1, 0, -0.6)),
    ],
  },
  stove: {
    top: 1.2,
    mouth: [1, 0.55],
    build: () => [
      legs(INK, 0.44, 0.26, 0.14),
      block(IRON, 1.08, 0.76, 0.68, 0, 0.14),
      block(INK, 1.16, 0.05, 0.74, 0, 0.9),
      tube(IRON, 0.11, 2.45, 0.3, 0.95, -0.2),
      block(STEEL, 0.74, 0.52, 0.03, 0, 0.24, 0.345),
      bright(panel("#4a1c10", 0.6, 0.36, 0, 0.3, 0.363)),
      moved(0, 0.3, 0.36, flames(0.26)),
      rod(BRASS, 0.018, [-0.4, 0.82, 0.39], [0.4, 0.82, 0.39]),
      tube("#c2703f", 0.15, 0.18, -0.28, 0.95, -0.08),
    ],
  },
  plant: {
    build: () => [
      turning("#c2703f", [0.19, 0, 0.27, 0.38, 0.31, 0.38, 0.31, 0.46, 0.25, 0.46]),
      tube("#3a2a2a", 0.26, 0.02, 0, 0.43),
      times(15, (i) =>
        moved(
          0,
          0.42,
          0,
          swung(
            i * 137,
            tipped(8 + i * 3.4, ball(i % 2 ? LEAF : MOSS, 0.1, 0, 0.5 - i * 0.008, 0, 4.8 - i * 0.09, 0.22)),
          ),
        ),
      ),
    ],
  },
  statue: {
    build: () => [
      block("#8f8aa3", 0.66, 0.12, 0.66),
      tube(STONE, 0.23, 0.85, 0, 0.12, 0, 0.2),
      block("#8f8aa3", 0.56, 0.09, 0.56, 0, 0.97),
      tube("#e6e2ee", 0.14, 0.16, 0, 1.06, 0, 0.1),
      ball("#e6e2ee", 0.3, 0, 1.32, 0, 0.58, 0.55),
      tube("#e6e2ee", 0.07, 0.16, 0, 1.42),
      ball("#e6e2ee", 0.15, 0, 1.68, 0, 1.2),
      rod("#e6e2ee", 0.03, [0, 1.64, 0.16], [0, 1.73, 0.13], 0.012),
      pair((side) => ball(STONE, 0.022, side * 0.055, 1.72, 0.13)),
      laid(1.78, ring(BRASS, 0.135, 0.025)),
    ],
  },
  machine: {
    build: ({ hash }) => [
      block(IRON, 1.2, 0.14, 0.74),
      block(pick(hash, [TEAL, RED, BLUE]), 1.04, 0.86, 0.6, 0, 0.14),
      cog(BRASS, 0.2, -0.22, 0.56, 0.32),
      cog(STEEL, 0.12, 0.13, 0.38, 0.32),
      disc(BRASS, 0.13, 0.04, 0.28, 0.78, 0.31),
      disc(PAPER, 0.1, 0.05, 0.28, 0.78, 0.31),
      rod(RED, 0.01, [0.28, 0.78, 0.34], [0.33, 0.85, 0.34]),
      rod(BRASS, 0.2, [-0.46, 1.14, 0], [0.14, 1.14, 0]),
      tube(IRON, 0.06, 0.55, 0.34, 1, -0.12, 0.1),
      rod(STEEL, 0.022, [0.52, 0.6, 0.1], [0.72, 1.08, 0.2]),
      ball(RED, 0.06, 0.72, 1.08, 0.2),
    ],
  },
  telescope: {
    build: () => [
      times(3, (i) => swung(i * 120, rod(WALNUT, 0.035, [0, 0, -0.5], [0, 1.25, 0]))),
      ball(IRON, 0.11, 0, 1.27),
      moved(
        0,
        1.42,
        0,
        swung(
          25,
          leant(
            -58,
            tube(BRASS, 0.11, 1.25, 0, -0.45, 0, 0.16),
            tube(BLUE, 0.145, 0.4, 0, -0.1, 0, 0.155),
            tube(IRON, 0.185, 0.14, 0, 0.76),
            bright(tube(GLASS, 0.15, 0.01, 0, 0.9)),
            tube(IRON, 0.04, 0.3, 0, -0.72, 0, 0.06),
          ),
        ),
      ),
    ],
  },
  lamp: {
    build: () => [
      tube(BRASS, 0.26, 0.08, 0, 0, 0, 0.16),
      tube(BRASS, 0.028, 1.4),
      ball(BRASS, 0.06, 0, 0.75),
      bright(tube("#ffe2a0", 0.36, 0.42, 0, 1.36, 0, 0.19)),
      laid(1.36, ring(RED, 0.36, 0.02)),
      laid(1.78, ring(RED, 0.19, 0.016)),
      haze("#ffd974", 0.35, 0.8, 0, 1.52),
      laid(0.03, haze("#ffd974", 0.3, 1.2)),
    ],
  },
  person: {
    // The colours are those of the same person's icon.
    build({ hash }) {
      const coat = `hsl(${hash % 360}, 48%, 56%)`;
      const skin = pick(hash / 11, ["#f6cfa8", "#e0a878", "#b97b50", "#8d5a3a"]);
      const hair = pick(hash / 5, ["#3a2a2a", "#8a4a24", "#b9532f", "#d8a441"]);
      const scarf = pick(hash / 7, [RED, BRASS, TEAL]);
      const cut = pick(hash / 131, [
        () => ball(hair, 0.1, -0.07, 1.7, 0.1, 0.6),
        () => pair((side) => ball(hair, 0.085, side * 0.15, 1.52, -0.04, 2.2, 1.4)),
        () => times(7, (i) => ball(hair, 0.075, Math.cos(i * 0.52) * 0.17, 1.6 + Math.sin(i * 0.52) * 0.17, 0.03)),
      ]);
      const extra = pick(hash / 1009, [
        () => pair((side) => ring(INK, 0.045, 0.008, side * 0.062, 1.585, 0.172)),
        () => [laid(1.36, ring(scarf, 0.11, 0.045)), block(scarf, 0.08, 0.3, 0.03, 0.08, 1.05, 0.2)],
        () => [tube(INK, 0.25, 0.02, 0, 1.72), tube(INK, 0.16, 0.16, 0, 1.73, 0, 0.14)],
        () => laid(0.92, ring(WALNUT, 0.235, 0.025)),
      ]);
      return [
        pair((side) => [
          tube(IRON, 0.07, 0.62, side * 0.1, 0.04, 0, 0.09),
          ball(INK, 0.085, side * 0.1, 0.05, 0.04, 0.6, 1.6),
          rod(coat, 0.07, [side * 0.21, 1.28, 0], [side * 0.32, 0.84, 0.05], 0.058),
          ball(coat, 0.075, side * 0.2, 1.28),
          ball(skin, 0.058, side * 0.33, 0.79, 0.06),
          ball(INK, 0.02, side * 0.062, 1.585, 0.155),
        ]),
        turning(coat, [0, 0.56, 0.27, 0.56, 0.225, 0.95, 0.215, 1.26, 0.12, 1.37, 0, 1.38]),
        slab(PAPER, [-0.085, 1.33, 0, 1.12, 0.085, 1.33], 0.08, 0.14),
        times(3, (i) => ball(BRASS, 0.02, 0, 0.74 + i * 0.15, 0.245 - i * 0.012)),
        ball(skin, 0.17, 0, 1.56, 0, 1.1),
        ball(skin, 0.028, 0, 1.54, 0.17),
        moved(0, 1.515, 0.152, leant(210, ring(INK, 0.05, 0.008, 0, 0, 0, 120))),
        ball(hair, 0.18, 0, 1.62, -0.045, 0.92),
        cut(),
        extra(),
      ];
    },
  },
};
