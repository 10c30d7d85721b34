/** Ways out, and what hangs on a wall. Each is drawn upwards from the middle of its foot. */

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
} from "./palette.js";
import { every, line, moved, oval, pick, rect, rod, shape, wash } from "./shapes.js";

const LIT = "#ffe2a0";

/** @param {string} paint */
const doorLeaf = (paint) => [
  rect(paint, -56, -252, 112, 252, 1),
  ...[-42, 6].flatMap((x) => [rect("#0002", x, -232, 36, 96), rect("#0002", x, -104, 36, 82)]),
  oval(BRASS, 42, -120, 7),
];

/** @param {number} side */
const gateLeaf = (side) => [
  rod(
    IRON,
    5,
    `${every(4, 64, 20)
      .map((x) => `M${side * x} -6V${-196 + x * 0.6}`)
      .join("")}M${side * 4} -40H${side * 72}M${side * 4} -136H${side * 72}`,
  ),
  ...every(4, 64, 20).map((x) => oval(BRASS, side * x, -198 + x * 0.6, 5)),
];

/** @type {(() => Child[])[]} */
const CANVASES = [
  () => [
    rect("#f7cf94", -54, -96, 108, 84, 0),
    oval(RED, 22, -56, 14),
    rect(BLUE, -54, -48, 108, 36, 0),
    shape(WALNUT, "M-36-40h44l-8 12h-28z"),
    shape(PAPER, "M-14-44v-38l20 38zM-18-44v-28l-14 28z"),
  ],
  () => [
    rect(GLASS, -54, -96, 108, 84, 0),
    shape(LEAF, "M-54-40q50-22 108 0v28H-54z"),
    line(WALNUT, 6, "M-22-30v-30M24-34v-22"),
    oval(MOSS, -22, -68, 19),
    oval(MOSS, 24, -62, 14),
    oval(RED, -27, -70, 3),
    oval(RED, 27, -62, 3),
  ],
  () => [
    rect("#c5b6ee", -54, -96, 108, 84, 0),
    shape(MOSS, "M-54-52q30-22 60 0t48-4v44H-54z"),
    rect(PAPER, 4, -60, 30, 26, 0),
    shape(RED, "M0-60l19-17 19 17z"),
    oval(GLASS, -20, -26, 26, 8),
  ],
];

/** What each canvas can pass for. */
const SUBJECTS = [/harbou?r|ship|boat|\bsea/i, /orchard|tree|wood|garden/i, /mill|pond|farm|house/i];

/** @type {Record<string, Art>} */
export const FIXTURES = {
  door: {
    opens: true,
    size: [140, 266],
    draw: ({ open, nameHash }) => {
      const leaf = doorLeaf(pick(nameHash, [TEAL, RED, OAK, BLUE]));
      const ajar = () => [wash(shape("#ffe2a033", "M20 0h36l70 70H10z")), moved("matrix(.74 0 0 1 -14.5 0)", ...leaf)];
      return [rect(PAPER, -68, -264, 136, 264), rect(LIT, -56, -252, 112, 252, 1), ...(open ? ajar() : leaf)];
    },
  },
  gate: {
    opens: true,
    size: [200, 216],
    draw: ({ open }) => [
      shape(NIGHT, "M-76 0v-150H76V0z"),
      wash(shape("#cdb68c", "M-60 0-14-90h28L60 0z")),
      ...[-1, 1].flatMap((side) => [
        moved(open ? `matrix(.5 0 0 1 ${side * 38} 0)` : "scale(1)", ...gateLeaf(side)),
        rect(STONE, side * 86 - 14, -186, 28, 186),
        oval(STONE, side * 86, -200, 15),
      ]),
    ],
  },
  hatch: {
    opens: true,
    size: [160, 70],
    flat: true,
    draw: ({ open }) => [
      shape(IRON, "M-60-62H60L80 0H-80z"),
      shape(open ? HOLLOW : OAK, "M-53-55H53L68-7H-68z"),
      ...(open
        ? [rod(PINE, 4, "M-20-50v41M20-50v41M-20-38h40M-20-20h40"), rect(OAK, -54, -104, 108, 46)]
        : [line(INK, 2, "M-26-55l-8 48M0-55v48M26-55l8 48"), oval("none", 0, -24, 12, 7)]),
    ],
  },
  stairs: {
    size: [170, 280],
    draw: () => [
      shape(HOLLOW, "M-62 0v-220a62 58 0 0 1 124 0V0z"),
      wash(oval("#ffe2a044", 0, -205, 44)),
      ...every(0, 6, 1).map((i) => rect(i % 2 ? OAK : PINE, -82 + i * 6, -26 * (i + 1), 164 - i * 12, 26, 2)),
      rod(WALNUT, 6, "M-78-4v-76l34-156v52M78-4v-76l-34-156v52"),
    ],
  },
  arch: {
    size: [164, 264],
    draw: ({ locked }) => [
      shape(STONE, "M-82 0v-180a82 82 0 0 1 164 0V0z"),
      line(INK, 2, "M-82-60h164M-82-120h164M-82-180h164M0-180l-58-58M0-180l58-58M0-180v-82"),
      shape(HOLLOW, "M-58 0v-180a58 58 0 0 1 116 0V0z"),
      wash(shape("#ffe2a040", "M-56-1-22-64h44L56-1z"), shape("#ffe2a022", "M-22-64v-84a22 22 0 0 1 44 0v84z")),
      locked && rod(IRON, 5, "M-36 0v-222M-12 0v-234M12 0v-234M36 0v-222M-56-170H56M-56-60H56"),
    ],
  },
  window: {
    opens: true,
    size: [150, 170],
    hung: true,
    draw: ({ open }) => [
      rect(PAPER, -62, -164, 124, 156),
      rect(NIGHT, -52, -154, 104, 136, 0),
      wash(oval(PAPER, 22, -122, 15), oval(NIGHT, 29, -127, 13), oval(PAPER, -30, -130, 2), oval(PAPER, -18, -56, 2)),
      rod(PAPER, 4, open ? "M-52-110H52M0-110v-44" : "M0-154v136M-52-86H52"),
      shape(RED, "M-74-168h38q0 60-28 92l6 62h-16zM74-168H36q0 60 28 92l-6 62h16z"),
      rect(PINE, -75, -14, 150, 14),
    ],
  },
  painting: {
    opens: true,
    size: [132, 108],
    hung: true,
    draw: ({ open, name, nameHash }) => [
      open && rect(HOLLOW, -54, -96, 108, 84),
      moved(
        open ? "matrix(.25 .1 0 1 -60 0)" : "scale(1)",
        rect(BRASS, -66, -108, 132, 108),
        wash(...(CANVASES[SUBJECTS.findIndex((words) => words.test(name))] ?? pick(nameHash, CANVASES))()),
        rect("none", -54, -96, 108, 84, 0),
      ),
    ],
  },
  mirror: {
    size: [100, 150],
    hung: true,
    draw: () => [
      oval(BRASS, 0, -140, 12, 10),
      oval(BRASS, 0, -68, 50, 68),
      oval(GLASS, 0, -68, 40, 58),
      line("#fff", 5, "M-20-76l28-30M-14-52l36-38"),
    ],
  },
  clock: {
    size: [92, 112],
    hung: true,
    draw: () => [
      shape(WALNUT, "M-40-10v-60a40 40 0 0 1 80 0v60z"),
      rect(OAK, -46, -12, 92, 12),
      oval(BRASS, 0, -68, 32),
      oval(PAPER, 0, -68, 26),
      // It has no hands, which could tell another time than the story does.
      ...every(0, 330, 30).map((turn) => moved(`rotate(${turn} 0 -68)`, line(INK, turn % 90 ? 1.5 : 3, "M0-90v6"))),
      wash(oval(INK, 0, -68, 4)),
      oval(BRASS, 0, -23, 7),
    ],
  },
  sign: {
    size: [104, 72],
    hung: true,
    draw: () => [
      line(INK, 2, "M-30-56 0-72l30 16"),
      rect(BRASS, -52, -56, 104, 56, 7),
      line(WALNUT, 4, "M-32-41h64M-36-28h72M-24-15h48"),
    ],
  },
  coat: {
    size: [110, 170],
    hung: true,
    draw: ({ nameHash }) => [
      rod(STEEL, 3, "M0-148v-10a7 7 0 1 0-8-8"),
      shape(pick(nameHash, [BLUE, MOSS, RED]), "M-16-150h32l24 14 15 88-17 4 6 44h-88l6-44-17-4 15-88z"),
      line(INK, 2.5, "M-16-150 0-112l16-38M0-112V0M-38-44l6-66M38-44l-6-66M-30-40h18M12-40h18"),
      ...[-96, -74].map((y) => oval(BRASS, 9, y, 4)),
    ],
  },
  marks: {
    size: [120, 56],
    flat: true,
    draw: () => [
      wash(shape("#16101fcc", "M-58-18q-4-18 22-20t38 6 4 22-40 8-24-16z"), oval("#fff3", -34, -26, 11, 3)),
      wash(
        ...[
          [22, -14],
          [36, -34],
          [54, -20],
        ].flatMap(([x, y]) => [oval("#16101fcc", x, y, 9, 5), oval("#16101fcc", x - 13, y + 3, 4, 4)]),
      ),
      line("#fbf1d999", 2.5, "M-44-46l8-9M-30-45l8-9M-16-44l8-9"),
    ],
  },
};
