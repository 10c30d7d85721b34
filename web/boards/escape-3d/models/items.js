/** What fits in a hand. Each is built at any size, since it is scaled to be easy to see. */

import {
  BLUE,
  BRASS,
  FLAME,
  GLASS,
  INK,
  MOSS,
  OAK,
  PAPER,
  PINE,
  RED,
  STEEL,
  TEAL,
  WALNUT,
} from "../../escape/art/palette.js";
import { pick } from "../../escape/art/shapes.js";
import {
  ball,
  block,
  bright,
  disc,
  leant,
  pair,
  panel,
  ring,
  rod,
  slab,
  swung,
  times,
  tipped,
  tube,
  turning,
} from "./kit.js";

/** @param {(look: Look) => Parts} build @returns {Model} */
export const small = (build) => ({ small: true, build });

/** @param {(look: Look) => Parts} build upright */
export const aslant = (build) => small((look) => leant(-45, build(look)));

/** @type {(() => Parts)[]} */
const TOOLS = [
  () => [tube(OAK, 0.055, 0.9), block(STEEL, 0.5, 0.2, 0.18, 0, 0.8)],
  () => [tube(RED, 0.07, 0.4), tube(STEEL, 0.045, 0.4, 0, 0.4), leant(180, ring(STEEL, 0.14, 0.055, 0, -0.92, 0, 180))],
  () => [tube(STEEL, 0.045, 0.85), tube(BLUE, 0.065, 0.35, 0, 0.15), ring(STEEL, 0.13, 0.045, 0.13, 0.85, 0, 180)],
];

/** @type {Record<string, Model>} */
export const ITEMS = {
  key: aslant(({ name }) => {
    const metal = /\b(tin|iron|steel|silver)\b/i.test(name) ? STEEL : BRASS;
    return [
      ring(metal, 0.17, 0.055, 0, 0.86),
      tube(metal, 0.05, 0.7),
      [0.02, 0.2].map((y) => block(metal, 0.2, 0.1, 0.07, 0.12, y)),
    ];
  }),
  tool: aslant(({ hash }) => pick(hash, TOOLS)()),
  rope: small(() => [
    times(4, (i) => ring(i % 2 ? PINE : "#c48f4c", 0.34 + (i % 2) * 0.07, 0.05, 0, 0.5, i * 0.05)),
    rod(PINE, 0.05, [0.38, 0.4, 0.1], [0.46, -0.1, 0.14]),
    block(RED, 0.14, 0.22, 0.3, 0, 0.76, 0.08),
  ]),
  bottle: small(({ hash }) => [
    turning(pick(hash, [MOSS, TEAL, BLUE]), [0, 0, 0.26, 0, 0.26, 0.52, 0.09, 0.72, 0.09, 0.92, 0, 0.92]),
    tube(PAPER, 0.268, 0.26, 0, 0.14),
    tube(OAK, 0.07, 0.12, 0, 0.92),
  ]),
  coin: small(() => [
    disc(BRASS, 0.5, 0.08),
    ring("#c48f24", 0.47, 0.055),
    slab("#a8751a", [-0.18, 0, 0, -0.24, 0.18, 0, 0, 0.24], 0.12, -0.06),
  ]),
  gem: small(() => [
    turning("#ef6fa4", [0, 0, 0.5, 0.52], 6),
    turning("#ffb3d2", [0.5, 0.52, 0.28, 0.78], 6),
    bright(turning("#ffd6e8", [0.28, 0.78, 0, 0.78], 6)),
  ]),
  cloth: small(() => [
    ball("#e9dfcf", 0.3, 0, 0.36, 0, 0.8),
    times(7, (i) => swung(i * 51, rod(i % 2 ? "#cfc2ab" : "#e9dfcf", 0.15, [0, 0.06, 0.38], [0, 0.48, 0.14], 0.09))),
  ]),
  lens: aslant(() => [
    tube(WALNUT, 0.06, 0.45),
    ring(BRASS, 0.3, 0.05, 0, 0.75),
    bright(disc(GLASS, 0.28, 0.03, 0, 0.75)),
  ]),
  candle: small(() => [
    tube(BRASS, 0.2, 0.07, 0, 0, 0, 0.32),
    ring(BRASS, 0.09, 0.025, 0.34, 0.12),
    tube(PAPER, 0.1, 0.6, 0, 0.05),
    bright(ball(FLAME, 0.08, 0, 0.8, 0, 1.9), ball("#ffe08a", 0.05, 0, 0.77, 0.05, 1.6)),
  ]),
  magnet: small(() => [
    ring(RED, 0.3, 0.12, 0, 0.5, 0, 180),
    pair((side) => [tube(RED, 0.12, 0.3, side * 0.3, 0.2), tube(STEEL, 0.12, 0.2, side * 0.3)]),
  ]),
  note: small(() =>
    tipped(
      -18,
      block(PAPER, 0.76, 1, 0.02),
      [0.34, 0.54, 0.54, 0.5, 0.3].map((width, i) =>
        panel("#6d6380", width, 0.04, width / 2 - 0.27, 0.8 - i * 0.15, 0.014),
      ),
    ),
  ),
  book: small(({ hash }) => {
    const cover = pick(hash, [RED, TEAL, BLUE]);
    return swung(
      -22,
      block(PAPER, 0.7, 0.92, 0.18, 0.01, 0.04),
      pair((side) => block(cover, 0.76, 1, 0.035, 0, 0, side * 0.105)),
      block(cover, 0.05, 1, 0.24, -0.37),
      [0.44, 0.3].map((width, i) => panel(BRASS, width, 0.06, 0, 0.7 - i * 0.15, 0.126)),
    );
  }),
  letter: small(() =>
    tipped(
      -18,
      block(PAPER, 1, 0.68, 0.03),
      pair((side) => rod(INK, 0.012, [side * 0.49, 0.67, 0.02], [0, 0.3, 0.02])),
      disc(RED, 0.09, 0.07, 0, 0.3),
    ),
  ),
};
