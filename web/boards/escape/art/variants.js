/** More specific drawings. A thing gets one when it has this art, and one of these words in its name. */

import { BLUE, BRASS, HOLLOW, INK, IRON, LEAF, OAK, PAPER, PINE, RED, STEEL, STONE, WALNUT } from "./palette.js";
import { every, line, moved, oval, rect, rod, shape } from "./shapes.js";

/** @param {() => Child[]} draw @returns {Art} */
const small = (draw) => ({ size: [64, 60], draw });

/** @param {() => Child[]} draw lying along the ground @returns {Art} */
const aslant = (draw) => small(() => [moved("translate(0 -30) rotate(-38)", ...draw())]);

/** @param {number} x @param {number} y @param {string} paper */
const parcel = (x, y, paper) => [
  rect(paper, x - 32, y - 44, 64, 44),
  line(WALNUT, 2.5, `M${x} ${y}v-44M${x - 32} ${y - 22}h64`),
  oval(RED, x, y - 22, 6),
];

/** @param {number} y */
const boots = (y) => [-48, -22, 8, 34].map((x) => shape(x < 0 ? IRON : PINE, `M${x} ${y}v-30h13v18q11 2 11 12z`));

/** @type {[name: string, art: string, words: RegExp, drawing: Art][]} */
export const VARIANTS = [
  [
    "birdcage",
    "box",
    /\b(parrot|bird)/i,
    {
      size: [104, 190],
      draw: () => [
        rod(IRON, 7, "M0-70V-8M-28-2 0-12 28-2"),
        shape(BLUE, "M-8-104l-14 28 22-20z"),
        oval(LEAF, 0, -116, 15, 23),
        oval(RED, 5, -144, 13),
        shape(BRASS, "M15-150q14 4 6 16l-7-5z"),
        line(INK, 4, "M8-147v.1"),
        line(BRASS, 3, "M-30-93h60M-48-76v-62a48 46 0 0 1 96 0v62M-26-76v-62q0-40 26-46 26 6 26 46v62"),
        oval(BRASS, 0, -187, 5),
        rect(BRASS, -52, -78, 104, 10),
      ],
    },
  ],
  [
    "parcels",
    "box",
    /\bparcels\b/i,
    {
      size: [136, 88],
      draw: () => [...parcel(-35, 0, "#d9b98a"), ...parcel(35, 0, "#d9b98a"), ...parcel(0, -44, "#e6cba0")],
    },
  ],
  [
    "sundial",
    "statue",
    /\bsundial\b/i,
    {
      size: [96, 126],
      draw: () => [
        shape(STONE, "M-14-86h28q-4 40 10 74h-48q14-34 10-74z"),
        rect(STONE, -36, -14, 72, 14),
        oval(STONE, 0, -88, 48, 14),
        oval(BRASS, 0, -92, 38, 9),
        shape(BRASS, "M-18-92l32-34v34z"),
      ],
    },
  ],
  [
    "soldier",
    "statue",
    /\bsoldier\b/i,
    {
      size: [76, 190],
      draw: () => [
        rect(BLUE, -20, -66, 19, 66),
        rect(BLUE, 1, -66, 19, 66),
        rect(RED, -36, -118, 72, 50, 7),
        rect(RED, -23, -122, 46, 62),
        line(PAPER, 4, "M-19-118l38 48M19-118l-38 48"),
        oval(PINE, 0, -138, 18),
        line(INK, 4, "M-6-138v.1M6-138v.1"),
        rect(INK, -18, -190, 36, 42, 9),
      ],
    },
  ],
  [
    "boot rack",
    "shelf",
    /\b(boot|shoe)/i,
    {
      size: [132, 150],
      opens: true,
      draw: () => [
        rect(OAK, -66, -150, 132, 150),
        ...[-102, -56, -10].flatMap((y) => [rect(HOLLOW, -57, y - 39, 114, 39, 0), ...boots(y)]),
      ],
    },
  ],
  [
    "theatre",
    "cabinet",
    /\btheatre\b/i,
    {
      size: [136, 190],
      draw: () => [
        rect(BLUE, -62, -160, 124, 160),
        line(PAPER, 9, "M-42-60v54M-14-60v54M14-60v54M42-60v54"),
        rect(HOLLOW, -50, -148, 100, 76),
        shape(RED, "M-50-148h48q-8 40-36 50l-2 26h-10zM50-148H2q8 40 36 50l2 26h10z"),
        rect(BRASS, -66, -74, 132, 10),
        shape(BRASS, "M-68-156 0-190l68 34z"),
      ],
    },
  ],
  [
    "hole",
    "marks",
    /\bhole\b/i,
    {
      size: [60, 52],
      draw: () => [shape(STONE, "M-30 0v-22a30 30 0 0 1 60 0V0z"), shape(HOLLOW, "M-21 0v-21a21 21 0 0 1 42 0V0z")],
    },
  ],
  [
    "mouse",
    "machine",
    /\bmouse\b/i,
    small(() => [
      rod(BRASS, 3, "M-6-30v-12m0 0a6 6 0 1 0-.1 0m0 0 8-8"),
      line(STEEL, 3, "M-22-10q-14-2-8-20"),
      shape(STEEL, "M-24-6q-2-28 22-28t34 26z"),
      oval("#f0a9b8", 12, -30, 7),
      line(INK, 4, "M19-17v.1"),
      oval(IRON, -12, -6, 6),
      oval(IRON, 12, -6, 6),
    ]),
  ],
  [
    "tongs",
    "tool",
    /\btongs\b/i,
    aslant(() => [rod(STEEL, 4, "M-32-7 8 3q14 12 24 2M-32 7 8-3q14-12 24-2"), oval(BRASS, -2, 0, 4)]),
  ],
  ["paddle", "tool", /\b(paddle|oar|spade)\b/i, aslant(() => [rod(OAK, 5, "M-34 0H8"), rect(PINE, 4, -13, 30, 26, 9)])],
  ["crank", "tool", /\bcrank\b/i, aslant(() => [rod(STEEL, 6, "M-26 12H-2v-24h10"), rod(RED, 9, "M10-12h18")])],
  ["crowbar", "tool", /\bcrowbar\b/i, aslant(() => [rod(RED, 6, "M-32 5l8-5h46q12 0 9 14")])],
  [
    "balance",
    "tool",
    /\b(balance|scales)\b/i,
    small(() => [
      rod(STEEL, 3, "M0-50v-8M0-20v6a7 7 0 1 1-7 7"),
      rect(BRASS, -11, -52, 22, 34),
      line(INK, 2, "M-4-44h8M-4-36h8M-4-28h8"),
    ]),
  ],
  [
    "net",
    "rope",
    /\bnet\b/i,
    small(() => [
      shape("#dba56355", "M0-54-28-24Q-30-2 0-2t28-22z"),
      line(PINE, 2.5, "M0-54-16-5M0-54V-2M0-54 16-5M-14-38h28M-26-24h52M-24-12h48"),
    ]),
  ],
  [
    "sponge",
    "cloth",
    /\bsponge\b/i,
    small(() => [rect("#f2d45c", -27, -38, 54, 36, 11), line("#b8952b", 5, "M-14-26v.1M2-14v.1M13-27v.1M-12-12v.1")]),
  ],
  [
    "biscuit",
    "coin",
    /\bbiscuit\b/i,
    small(() => [
      oval(PINE, 0, -25, 24),
      ...every(0, 300, 60).map((turn) => moved(`rotate(${turn} 0 -25)`, line(WALNUT, 4, "M0-37v.1"))),
    ]),
  ],
];
