/** Ways out, and what hangs on a wall or lies on the floor. Those on a wall have their backs at z = 0. */

import {
  BLUE,
  BRASS,
  GLASS,
  HOLLOW,
  INK,
  IRON,
  LEAF,
  MOSS,
  NIGHT,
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
} from "./kit.js";

/** The outline of an opening with a round top. @param {number} half its width @param {number} height */
export const arched = (half, height) => [
  ...[-half, 0, half, 0],
  ...times(9, (i) => [half * Math.cos((i * Math.PI) / 8), height - half + half * Math.sin((i * Math.PI) / 8)]).flat(),
];

/** What shows through an opening: a floor that leads to a light. @param {number} half its width @param {number} height */
const beyond = (half, height) => [
  bright(
    slab("#4a3a48", [-half, 0, half, 0, half * 0.4, height * 0.3, -half * 0.4, height * 0.3], 0.004, 0.06),
    panel("#ffd98f", half * 0.8, height * 0.46, 0, height * 0.3, 0.064),
  ),
  haze("#ffcf7a", 0.55, half, 0, height * 0.48, 0.07),
  laid(0.03, haze("#ffcf7a", 0.3, 1, 0, -0.2)),
];

/** @param {string} colour @param {number} width @param {number} height @param {number} thick */
const frame = (colour, width, height, thick, depth = 0.12) => [
  pair((side) => block(colour, thick, height, depth, (side * (width - thick)) / 2, 0, depth / 2)),
  block(colour, width + 0.06, thick, depth + 0.02, 0, height - thick + 0.01, depth / 2),
];

/** With its hinge at x = 0. @param {string} colour @param {boolean} glazed */
const doorLeaf = (colour, glazed) => [
  block(colour, 1.04, 2.1, 0.06, 0.52),
  pair((side) => [
    glazed
      ? bright(block("#7fb4cf", 0.34, 0.86, 0.08, 0.52 + side * 0.22, 1.08))
      : block(OAK, 0.32, 0.8, 0.08, 0.52 + side * 0.22, 1.12),
    block(OAK, 0.32, 0.66, 0.08, 0.52 + side * 0.22, 0.2),
    ball(BRASS, 0.05, 0.94, 1, side * 0.07),
  ]),
];

/** @type {((hash: number) => Parts)[]} */
const PICTURES = [
  () => [
    panel("#8fc7e8", 1, 0.7),
    panel("#2f6fb0", 1, 0.28, 0, 0, 0.002),
    slab(WALNUT, [-0.2, 0.2, 0.14, 0.2, 0.22, 0.3, -0.27, 0.3], 0.004),
    slab(PAPER, [-0.18, 0.33, 0.14, 0.33, 0, 0.64], 0.004),
  ],
  () => [
    panel("#f3d9a4", 1, 0.7),
    panel(LEAF, 1, 0.2, 0, 0, 0.002),
    times(3, (i) => [
      panel(WALNUT, 0.04, 0.22, i * 0.3 - 0.3, 0.12, 0.004),
      disc(MOSS, 0.13, 0.01, i * 0.3 - 0.3, 0.43),
      disc(RED, 0.025, 0.016, i * 0.3 - 0.26, 0.45),
    ]),
  ],
  () => [
    panel("#f0a27a", 1, 0.7),
    disc(PAPER, 0.1, 0.004, 0.24, 0.5),
    slab("#5a4f96", [-0.5, 0, 0.5, 0, 0.5, 0.3, 0.2, 0.2, -0.15, 0.56, -0.5, 0.22], 0.004),
    panel(TEAL, 1, 0.14, 0, 0, 0.006),
  ],
  () => [
    panel("#b9dff0", 1, 0.7),
    panel("#d8b655", 1, 0.24, 0, 0, 0.002),
    panel(RED, 0.34, 0.24, 0.14, 0.18, 0.004),
    slab(IRON, [-0.08, 0.42, 0.36, 0.42, 0.14, 0.58], 0.006),
    panel(HOLLOW, 0.1, 0.15, 0.14, 0.18, 0.007),
    disc(MOSS, 0.11, 0.008, -0.28, 0.32),
  ],
];
const SUBJECTS = [
  /harbour|sea|ship|boat/i,
  /orchard|tree|wood|garden/i,
  /pond|lake|hill|mountain/i,
  /farm|house|barn/i,
];

/** @type {Record<string, Model>} */
export const FIXTURES = {
  door: {
    lock: [0.36, 1.02, 0.16],
    build: ({ open, name, hash }) => [
      frame(PINE, 1.32, 2.24, 0.14),
      bright(panel(HOLLOW, 1.06, 2.12, 0, 0, 0.055)),
      open && beyond(0.52, 2.1),
      moved(
        -0.52,
        0,
        0.1,
        swung(open ? -112 : 0, doorLeaf(pick(hash, ["#2f7468", "#8c3b3b", WALNUT, "#35608f"]), /glass/i.test(name))),
      ),
    ],
  },
  gate: {
    lock: [0, 1.05, 0.2],
    build: ({ open }) => [
      bright(panel(NIGHT, 1.5, 2.2, 0, 0, 0.055)),
      open && beyond(0.72, 2.2),
      pair((side) => [
        block(STONE, 0.26, 2.25, 0.26, side * 0.84, 0, 0.13),
        ball(STONE, 0.15, side * 0.84, 2.38, 0.14),
        moved(
          side * 0.71,
          0,
          0.14,
          swung(
            open ? side * 80 : 0,
            [0.2, 1.05, 1.7].map((y) => block(STEEL, 0.7, 0.05, 0.04, -side * 0.35, y)),
            times(5, (i) => [
              tube(STEEL, 0.018, 1.8 + i * 0.06, -side * (0.05 + i * 0.15), 0.05),
              tube(BRASS, 0.04, 0.12, -side * (0.05 + i * 0.15), 1.85 + i * 0.06, 0, 0),
            ]),
          ),
        ),
      ]),
    ],
  },
  hatch: {
    lock: [0.3, 0.68, 0.18],
    build: ({ open }) => [
      frame(IRON, 1.3, 1.4, 0.12),
      bright(panel(HOLLOW, 1.08, 1.3, 0, 0, 0.055)),
      open && beyond(0.53, 1.28),
      moved(
        0,
        1.28,
        0.11,
        tipped(
          open ? -150 : 0,
          times(5, (i) => block(i % 2 ? OAK : PINE, 0.21, 1.24, 0.05, i * 0.212 - 0.424, -1.24)),
          [-0.28, -1.04].map((y) => block(IRON, 1.04, 0.08, 0.07, 0, y)),
          ring(BRASS, 0.08, 0.016, 0, -0.72, 0.04),
        ),
      ),
    ],
  },
  stairs: {
    lock: [0, 1.05, 0.62],
    build: ({ locked }) => [
      frame(STONE, 1.5, 2.6, 0.14),
      bright(panel(HOLLOW, 1.24, 2.5, 0, 0, 0.055)),
      times(4, (i) => block(i % 2 ? PINE : OAK, 1.22, 0.19, 0.6 - i * 0.13, 0, i * 0.19, 0.3 - i * 0.065)),
      times(8, (i) => block(i % 2 ? OAK : WALNUT, 1.16 - i * 0.08, 0.15, 0.08, i * 0.02, 0.76 + i * 0.16, 0.05)),
      haze("#ffcf7a", 0.6, 0.5, 0.12, 2.05, 0.1),
      pair((side) => [
        tube(WALNUT, 0.045, 1.1, side * 0.66, 0, 0.56),
        ball(BRASS, 0.065, side * 0.66, 1.14, 0.56),
        rod(WALNUT, 0.03, [side * 0.66, 1.02, 0.56], [side * 0.66, 1.7, 0.08]),
        locked && rod(STEEL, 0.02, [side * 0.66, 1.05, 0.58], [0, 1.16, 0.6]),
      ]),
    ],
  },
  arch: {
    lock: [0, 1.05, 0.16],
    build: ({ locked }) => [
      slab(STONE, arched(0.84, 2.5), 0.05),
      bright(slab(HOLLOW, arched(0.62, 2.28), 0.056)),
      times(9, (i) =>
        moved(0, 1.66, 0.07, leant(i * 22.5 - 90, block(i % 2 ? STONE : "#c6c2d6", 0.26, 0.24, 0.14, 0, 0.62))),
      ),
      pair((side) => times(4, (i) => block(i % 2 ? STONE : "#c6c2d6", 0.24, 0.37, 0.14, side * 0.74, i * 0.385, 0.07))),
      locked
        ? times(7, (i) => tube(STEEL, 0.022, 2.24 - (i - 3) ** 2 * 0.035, i * 0.17 - 0.51, 0, 0.1))
        : beyond(0.62, 2.2),
    ],
  },
  window: {
    lock: [0, 0.2, 0.16],
    build: ({ open }) => [
      frame(PAPER, 1.2, 1.4, 0.08),
      block(PAPER, 1.36, 0.07, 0.22, 0, 0, 0.11),
      bright(
        panel("#27357e", 1.1, 1.34, 0, 0, 0.055),
        disc("#fff6d6", 0.13, 0.004, 0.24, 1, 0.06),
        times(9, (i) => panel("#fff", 0.02, 0.02, scatter(i) - 0.5, 0.2 + scatter(i + 20), 0.06)),
      ),
      !open && [block(PAPER, 0.04, 1.34, 0.04, 0, 0, 0.08), block(PAPER, 1.1, 0.04, 0.04, 0, 0.68, 0.08)],
      pair((side) => times(3, (i) => tube(RED, 0.035, 1.46, side * (0.58 + i * 0.08), 0.02, 0.14, 0.055))),
      rod(BRASS, 0.02, [-0.85, 1.5, 0.14], [0.85, 1.5, 0.14]),
    ],
  },
  painting: {
    build({ name, hash }) {
      const picture = PICTURES[SUBJECTS.findIndex((words) => words.test(name))] ?? pick(hash, PICTURES);
      return [
        frame(BRASS, 1.2, 0.9, 0.1, 0.1),
        block(BRASS, 1.26, 0.1, 0.12, 0, 0, 0.05),
        moved(0, 0.1, 0.065, picture(hash)),
      ];
    },
  },
  mirror: {
    build: () => [
      slab(BRASS, arched(0.42, 1.3), 0.07),
      ball(BRASS, 0.08, 0, 1.33, 0.05),
      moved(0, 0.07, 0, bright(slab("#9cc6dc", arched(0.35, 1.16), 0.075))),
      bright(
        [0.3, 0.55].map((y, i) =>
          slab("#e4f6fb", [-0.25, y, 0.22, y + 0.42, 0.22, y + 0.54 - i * 0.08, -0.25, y + 0.12 - i * 0.08], 0.078),
        ),
      ),
    ],
  },
  clock: {
    build: () => [
      block(WALNUT, 0.34, 0.5, 0.12, 0, 0, 0.06),
      panel(HOLLOW, 0.22, 0.34, 0, 0.05, 0.122),
      rod(BRASS, 0.01, [0, 0.4, 0.13], [0.04, 0.14, 0.13]),
      disc(BRASS, 0.055, 0.02, 0.04, 0.14, 0.13),
      disc(OAK, 0.34, 0.16, 0, 0.7, 0.08),
      disc(PAPER, 0.28, 0.17, 0, 0.7, 0.08),
      moved(
        0,
        0.7,
        0.168,
        times(12, (i) => leant(i * 30, panel(INK, 0.018, 0.045, 0, 0.21))),
        leant(55, panel(INK, 0.03, 0.15)),
        leant(-60, panel(INK, 0.02, 0.21)),
      ),
    ],
  },
  sign: {
    build: () => [
      block(WALNUT, 0.86, 0.56, 0.06, 0, 0, 0.03),
      block(BRASS, 0.76, 0.46, 0.07, 0, 0.05, 0.035),
      [0.56, 0.44, 0.5].map((width, i) => panel("#6b4a16", width, 0.04, 0, 0.37 - i * 0.11, 0.073)),
    ],
  },
  coat: {
    build({ hash }) {
      const cloth = pick(hash, [BLUE, MOSS, RED]);
      return [
        block(OAK, 0.8, 0.12, 0.07, 0, 1.26, 0.035),
        [-0.3, 0, 0.3].map((x) => ball(BRASS, 0.035, x, 1.32, 0.1)),
        slab(cloth, [-0.32, 0, 0.32, 0, 0.26, 1.1, 0.08, 1.26, -0.08, 1.26, -0.26, 1.1], 0.16, 0.04),
        pair((side) => [
          rod(cloth, 0.08, [side * 0.25, 1.08, 0.13], [side * 0.38, 0.38, 0.15], 0.065),
          slab(INK, [0, 0.88, side * 0.16, 1.12, side * 0.05, 1.24], 0.01, 0.2),
          panel(INK, 0.13, 0.02, side * 0.17, 0.38, 0.203),
        ]),
        times(3, (i) => ball(BRASS, 0.025, 0, 0.4 + i * 0.18, 0.2)),
      ];
    },
  },
  rug: {
    flat: true,
    build: ({ hash }) => [
      block(pick(hash, [RED, TEAL, BLUE]), 1.6, 0.03, 1.1),
      laid(0.034, panel(PAPER, 1.36, 0.86, 0, -0.43), panel("#7a2f3c", 1.26, 0.76, 0, -0.38, 0.002)),
      laid(0.038, slab(BRASS, [-0.45, 0, 0, -0.28, 0.45, 0, 0, 0.28], 0.002), disc(TEAL, 0.12, 0.008)),
      pair((side) => times(9, (i) => block(PAPER, 0.1, 0.02, 0.03, side * 0.85, 0, i * 0.125 - 0.5))),
    ],
  },
  marks: {
    flat: true,
    build({ name, lifted }) {
      const spill = /oil|spil|stain|puddle|ink/i.test(name);
      const marks = times(6, (i) =>
        spill
          ? disc("#1c1626", 0.32 - i * 0.045, 0.01, (scatter(i) - 0.5) * i * 0.26, (scatter(i + 9) - 0.5) * i * 0.2)
          : moved(
              i * 0.22 - 0.55,
              (i % 2) * 0.24 - 0.12,
              0,
              ball(PAPER, 0.085, 0.04, 0, 0, 0.62, 0.05),
              disc(PAPER, 0.04, 0.01, -0.1),
            ),
      );
      const all = [marks, spill && bright(disc(GLASS, 0.04, 0.016, -0.1, 0.1))];
      return lifted ? moved(0, 0.35, 0.06, all) : laid(0.025, all);
    },
  },
};
