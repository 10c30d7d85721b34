/** More specific models, by the names that `escape/art/variants.js` gives them. */

import {
  BLUE,
  BRASS,
  HOLLOW,
  INK,
  IRON,
  LEAF,
  OAK,
  PAPER,
  PINE,
  RED,
  STEEL,
  STONE,
  WALNUT,
} from "../../escape/art/palette.js";
import { arched } from "./fixtures.js";
import { carcass } from "./furniture.js";
import { aslant, small } from "./items.js";
import {
  ball,
  block,
  bright,
  disc,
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
  tube,
} from "./kit.js";

/** @param {string} paper */
const parcel = (paper) => [
  block(paper, 0.46, 0.34, 0.4),
  block(WALNUT, 0.025, 0.348, 0.41),
  block(WALNUT, 0.47, 0.348, 0.025),
  disc(RED, 0.04, 0.42, 0, 0.18),
];

/** @type {Record<string, Model>} */
export const VARIANTS = {
  birdcage: {
    build: () => [
      tube(IRON, 0.28, 0.06, 0, 0, 0, 0.1),
      tube(IRON, 0.03, 0.9),
      tube(BRASS, 0.34, 0.06, 0, 0.88),
      times(5, (i) =>
        swung(
          i * 36 + 18,
          ring(BRASS, 0.32, 0.008, 0, 1.45, 0, 180),
          pair((side) => tube(BRASS, 0.008, 0.55, side * 0.32, 0.9)),
        ),
      ),
      laid(1.45, ring(BRASS, 0.32, 0.012)),
      rod(OAK, 0.014, [-0.32, 1.1, 0], [0.32, 1.1, 0]),
      ball(LEAF, 0.1, 0, 1.27, 0, 1.6),
      ball(RED, 0.08, 0.02, 1.47),
      rod(BRASS, 0.035, [0.08, 1.47, 0.02], [0.17, 1.42, 0.04], 0),
      ball(INK, 0.014, 0.04, 1.49, 0.072),
      rod(BLUE, 0.05, [-0.04, 1.18, 0], [-0.16, 0.97, 0], 0.015),
    ],
  },
  parcels: {
    build: () => [
      pair((side) => moved(side * 0.25, 0, 0, swung(side * 8, parcel("#d9b98a")))),
      moved(0, 0.35, 0, swung(-14, parcel("#e6cba0"))),
    ],
  },
  sundial: {
    build: () => [
      block(STONE, 0.56, 0.12, 0.56),
      tube(STONE, 0.2, 0.72, 0, 0.12, 0, 0.12),
      tube(STONE, 0.3, 0.1, 0, 0.82, 0, 0.44),
      tube(BRASS, 0.38, 0.02, 0, 0.92),
      times(12, (i) => swung(i * 30, block(INK, 0.015, 0.025, 0.08, 0, 0.92, 0.31))),
      slab("#c48f24", [-0.24, 0.94, 0.2, 0.94, 0.2, 1.26], 0.03, -0.015),
    ],
  },
  soldier: {
    build: () => [
      tube(LEAF, 0.34, 0.08),
      pair((side) => [
        tube(BLUE, 0.095, 0.66, side * 0.1, 0.08),
        tube(RED, 0.065, 0.52, side * 0.28, 0.74),
        ball(BRASS, 0.08, side * 0.27, 1.27, 0, 0.6),
        ball(INK, 0.02, side * 0.055, 1.46, 0.14),
        ball(RED, 0.03, side * 0.09, 1.4, 0.11),
        rod(PAPER, 0.022, [side * 0.15, 1.26, 0.17], [-side * 0.15, 0.78, 0.22]),
      ]),
      tube(RED, 0.21, 0.58, 0, 0.72),
      ball(PINE, 0.15, 0, 1.44),
      tube(INK, 0.155, 0.38, 0, 1.51, 0, 0.17),
      disc(BRASS, 0.05, 0.02, 0, 1.7, 0.165),
    ],
  },
  "boot rack": {
    build: () => [
      carcass(OAK, 1.2, 1.3, 0.42, [0, 0.42, 0.84]),
      times(3, (row) =>
        [-0.4, -0.22, 0.16, 0.34].map((x) => {
          const leather = x < 0 === (row === 1) ? PINE : IRON;
          return [
            tube(leather, 0.06, 0.28, x, row * 0.42 + 0.06),
            ball(leather, 0.07, x, row * 0.42 + 0.11, 0.08, 0.7, 1.8),
          ];
        }),
      ),
    ],
  },
  theatre: {
    build: () => [
      block(BLUE, 1.14, 1.8, 0.5),
      times(4, (i) => panel(PAPER, 0.12, 0.86, i * 0.28 - 0.42, 0.02, 0.254)),
      bright(panel(HOLLOW, 0.94, 0.7, 0, 1, 0.254)),
      pair((side) =>
        slab(RED, [0, 1.72, side * 0.48, 1.72, side * 0.48, 1, side * 0.38, 1, side * 0.34, 1.3], 0.04, 0.255),
      ),
      block(BRASS, 1.24, 0.08, 0.64, 0, 0.92),
      slab(BRASS, [-0.66, 1.78, 0.66, 1.78, 0, 2.14], 0.58, -0.28),
    ],
  },
  hole: {
    flat: true,
    build: ({ byWall }) =>
      byWall
        ? [slab(STONE, arched(0.3, 0.52), 0.08), bright(slab("#0c0a1c", arched(0.21, 0.42), 0.085))]
        : laid(0.02, disc(STONE, 0.32, 0.03), bright(disc("#0c0a1c", 0.24, 0.04))),
  },
  mouse: small(() => [
    swung(90, ball(STEEL, 0.24, 0, 0.24, 0, 0.9, 1.5)),
    rod(STEEL, 0.15, [0.24, 0.24, 0], [0.54, 0.17, 0], 0.02),
    pair((side) => [
      disc("#f0a9b8", 0.1, 0.03, 0.22, 0.46, side * 0.12),
      ball(INK, 0.028, 0.37, 0.28, side * 0.08),
      disc(IRON, 0.09, 0.46, side * 0.16, 0.08),
      ring(BRASS, 0.065, 0.022, side * 0.075 - 0.08, 0.64),
    ]),
    tube(BRASS, 0.022, 0.2, -0.08, 0.42),
    rod(STEEL, 0.018, [-0.34, 0.2, 0], [-0.56, 0.44, 0]),
  ]),
  tongs: aslant(() => [
    pair((side) => [
      rod(STEEL, 0.035, [side * 0.14, 0, 0], [-side * 0.1, 0.85, 0]),
      rod(STEEL, 0.045, [side * 0.1, 0.85, 0], [side * 0.03, 1, 0]),
    ]),
    disc(BRASS, 0.06, 0.1, 0, 0.5),
  ]),
  paddle: aslant(() => [tube(OAK, 0.04, 0.75), ball(PINE, 0.22, 0, 0.92, 0, 1.25, 0.15)]),
  crank: aslant(() => [
    tube(STEEL, 0.05, 0.4, -0.2),
    block(STEEL, 0.52, 0.09, 0.1, 0, 0.38),
    tube(RED, 0.075, 0.4, 0.2, 0.46),
  ]),
  crowbar: aslant(() => [
    tube(RED, 0.045, 0.9),
    ring(RED, 0.13, 0.045, 0.13, 0.9, 0, 180),
    rod(STEEL, 0.045, [0, 0, 0], [-0.1, -0.16, 0], 0.015),
  ]),
  balance: small(() => [
    block(BRASS, 0.3, 0.55, 0.1, 0, 0.3),
    times(4, (i) => panel(INK, 0.14, 0.02, 0, 0.39 + i * 0.12, 0.053)),
    ring(STEEL, 0.08, 0.025, 0, 0.93),
    tube(STEEL, 0.02, 0.14, 0, 0.17),
    moved(0, 0.08, 0, leant(180, ring(STEEL, 0.1, 0.025, 0, 0, 0, 270))),
  ]),
  net: small(() => [
    times(4, (i) => swung(i * 45, ring(PINE, 0.4, 0.018, 0, 0.4))),
    [0.2, 0.4, 0.6].map((y) => laid(y, ring(PINE, y === 0.4 ? 0.4 : 0.345, 0.018))),
    ring(OAK, 0.1, 0.03, 0, 0.9),
  ]),
  sponge: small(() => [
    block("#f2d45c", 0.9, 0.55, 0.4),
    times(9, (i) => disc("#b8952b", 0.035, 0.41, scatter(i) * 0.76 - 0.38, 0.07 + scatter(i + 30) * 0.4)),
  ]),
  biscuit: small(() => [disc(PINE, 0.5, 0.12), times(6, (i) => leant(i * 60, disc(WALNUT, 0.04, 0.13, 0, 0.27)))]),
};
