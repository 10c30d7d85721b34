/** What fits in a hand. Each is drawn upwards from the middle of its foot. */

import { BLUE, BRASS, GLASS, INK, MOSS, OAK, PAPER, PINE, RED, STEEL, TEAL, WALNUT } from "./palette.js";
import { glow, line, moved, oval, pick, rect, rod, shape } from "./shapes.js";

/** @type {Point} */
const size = [64, 60];

/** @type {(() => Child[])[]} */
const TOOLS = [
  () => [rod(OAK, 7, "M-28-30h50"), rect(STEEL, 12, -47, 17, 34)],
  () => [rod(RED, 8, "M-28-30h24"), rod(STEEL, 5, "M-2-30h14M30-40H20a10 10 0 0 0 0 20h10")],
  () => [rod(STEEL, 6, "M-30-26l8-4h42q12 0 10 14"), rod(BLUE, 8, "M-14-30H6")],
];

/** @type {Record<string, Art>} */
export const ITEMS = {
  key: { size, draw: () => [moved("rotate(-24 0 -28)", rod(BRASS, 6, "M-6-28h36v12M19-28v9M-6-28a12 12 0 1 0 0 .1"))] },
  tool: { size, draw: ({ nameHash }) => [moved("rotate(-35 0 -30)", ...pick(nameHash, TOOLS)())] },
  rope: {
    size,
    draw: () =>
      [-14, -24, -34].map((y) => rod(PINE, 5, `M24 ${y}a24 11 0 1 0 0 .1`)).concat(rod(PINE, 5, "M24-32q10 12 4 28")),
  },
  bottle: {
    size,
    draw: ({ nameHash }) => [
      rect(OAK, -5, -62, 10, 10),
      shape(pick(nameHash, [MOSS, TEAL, BLUE]), "M-7-54H7v12q11 4 11 14V0h-36v-28q0-10 11-14z"),
      rect(PAPER, -12, -26, 24, 17, 1),
    ],
  },
  coin: {
    size,
    draw: () => [
      oval("#c48f24", 3, -24, 22),
      oval(BRASS, -1, -25, 22),
      line("#a8751a", 2.5, "M14-25a15 15 0 1 0 0 .1M-1-32l6 7-6 7-6-7z"),
    ],
  },
  gem: {
    size,
    draw: () => [
      shape("#ef6fa4", "M-15-46h30l13 16L0-2l-28-28z"),
      line("#ffd6e8", 2, "M-25-30h50M-11-30 0-44l11 14L0-6z"),
    ],
  },
  cloth: {
    size,
    draw: () => [
      shape("#e9dfcf", "M-31-6q2-20 12-32 16-10 36-2 12 14 14 34-10 8-20 1-10 8-21 0-11 7-21-1z"),
      line("#a5967f", 2.5, "M-8-34q-5 14-2 26M8-34q5 14 3 26"),
    ],
  },
  lens: {
    size,
    draw: () => [
      rod(WALNUT, 7, "M10-20 26-5"),
      oval(BRASS, -6, -36, 22),
      oval(GLASS, -6, -36, 16),
      line("#fff", 3, "M-15-38q1-7 8-8"),
    ],
  },
  candle: {
    size,
    draw: () => [
      glow(0, -50, 42),
      rect(PAPER, -8, -40, 16, 34),
      shape(BRASS, "M-22-9h44L14 0h-28z"),
      shape("#ffb347", "M0-42q-12-6 0-21 12 15 0 21z"),
    ],
  },
  magnet: {
    size,
    draw: () => [
      rod(RED, 12, "M-16-16v-18a16 16 0 0 1 32 0v18"),
      rect(STEEL, -24, -16, 16, 14, 1),
      rect(STEEL, 8, -16, 16, 14, 1),
    ],
  },
  note: {
    size,
    draw: () => [
      moved(
        "rotate(-8 0 -28)",
        shape(PAPER, "M-22-56h32l12 12V-2h-44z"),
        line("#8a7f98", 2.5, "M-14-42H4M-14-32h28M-14-22h28M-14-12H2"),
      ),
    ],
  },
  book: {
    size,
    draw: ({ nameHash }) => [
      rect(PAPER, -20, -52, 44, 52),
      rect(pick(nameHash, [RED, TEAL, BLUE]), -24, -58, 46, 51),
      line(INK, 2, "M-15-57v49"),
      line(BRASS, 3, "M-6-44h19M-3-35h13"),
    ],
  },
  letter: {
    size,
    draw: () => [rect(PAPER, -30, -44, 60, 42), line(INK, 2, "M-29-43 0-20l29-23"), oval(STEEL, 0, -21, 6)],
  },
};
