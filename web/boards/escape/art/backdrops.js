/** The walls and floor of each kind of room. They run on past the room's edges, to fill a frame of any shape. */

import { BRASS, PAPER } from "./palette.js";
import { every, glow, line, moved, nameHash, oval, pick, rect, SKIRTING, shape, WIDTH, wash } from "./shapes.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [-800, 1800, -600, 1300];
/** How far above the floor's far edge its lines would meet. */
const HORIZON = 420;
const ROWS = [0, 30, 66, 110, 164, 230, 312, 414, 540, 700, 900];

/** @param {string} colour @param {number} from @param {number} to */
const band = (colour, from, to) => rect(colour, LEFT, from, RIGHT - LEFT, to - from, 0);

/** @param {number} step @param {(x: number) => string} part */
const across = (step, part) => every(LEFT, RIGHT, step).map(part).join("");

/** @param {string} fill @param {Parameters<typeof across>} pattern */
const shapesAcross = (fill, ...pattern) => shape(fill, across(...pattern));

/** @param {string} stroke @param {number} width @param {Parameters<typeof across>} pattern */
const linesAcross = (stroke, width, ...pattern) => line(stroke, width, across(...pattern));

/** @param {number} x at the wall @param {number} depth */
const onFloor = (x, depth) => `${Math.round(WIDTH / 2 + (x - WIDTH / 2) * (1 + depth / HORIZON))} ${SKIRTING + depth}`;

/** @param {string} colour */
const planks = (colour) => [
  band(colour, SKIRTING, BOTTOM),
  shapesAcross(
    "#ffffff0a",
    130,
    (x) => `M${onFloor(x, 0)}L${onFloor(x, 900)} ${onFloor(x + 65, 900)} ${onFloor(x + 65, 0)}z`,
  ),
  linesAcross("#0003", 2, 65, (x) => `M${onFloor(x, 0)}L${onFloor(x, 900)}`),
];

/** @param {string} light @param {string} dark */
function tiles(light, dark) {
  const row = (/** @type {number} */ far, /** @type {number} */ i) =>
    across(200, (left) => {
      const [x, near] = [left + (i % 2) * 100, ROWS[i + 1]];
      return `M${onFloor(x, far)}L${onFloor(x, near)} ${onFloor(x + 100, near)} ${onFloor(x + 100, far)}z`;
    });
  return [band(light, SKIRTING, BOTTOM), shape(dark, ROWS.slice(0, -1).map(row).join(""))];
}

/** @param {string} mortar @param {number} width @param {number} height @param {number} from */
const courses = (mortar, width, height, from) =>
  line(
    mortar,
    3,
    every(from, SKIRTING - 1, height)
      .map((y, i) => `M${LEFT} ${y}H${RIGHT}${across(width, (x) => `M${x + ((i % 2) * width) / 2} ${y}v${height}`)}`)
      .join(""),
  );

/** @param {string} colour @param {string} rail */
const wainscot = (colour, rail) => [
  band(colour, 316, SKIRTING),
  linesAcross("#0003", 3, 100, (x) => `M${x + 14} 340h72v62h-72z`),
  band(rail, 308, 320),
  band(rail, 420, SKIRTING),
];

/** @param {number} x */
const pendant = (x) => [
  glow(x, 78, 170),
  line("#191326", 4, `M${x} ${TOP}V44`),
  oval("#fff3c9", x, 76, 13),
  shape(BRASS, `M${x - 38} 74q6-34 38-34t38 34z`),
];

const stars = () =>
  line(
    "#fff7d6",
    3.5,
    every(0, 240, 1)
      .map((i) => `M${LEFT + (nameHash(`x${i}`) % 2600)} ${(nameHash(`y${i}`) % 700) - 420}h.1`)
      .join(""),
  );

/** @param {number} x @param {number} y */
const moon = (x, y) => [
  glow(x, y, 100),
  oval(PAPER, x, y, 34),
  oval("#e3d7b8", x - 10, y - 8, 8),
  oval("#e3d7b8", x + 12, y + 11, 5),
];

function books() {
  const shelves = every(-270, 210, 96);
  const spines = (/** @type {number} */ colour) =>
    shelves
      .map((y) =>
        across(20, (x) =>
          nameHash(`${x} ${y}`) % 5 === colour
            ? `M${x} ${y + 88}v-${50 + (nameHash(`${y} ${x}`) % 26)}h17V${y + 88}z`
            : "",
        ),
      )
      .join("");
  return [
    ...["#6b3a44", "#35555c", "#6f5a3a", "#414573"].map((colour, i) => shape(colour, spines(i))),
    ...shelves.map((y) => band("#54372b", y + 88, y + 98)),
    shapesAcross("#54372b", 260, (x) => `M${x} ${TOP}h18V316h-18z`),
  ];
}

/** @type {Record<string, () => Child[]>} */
export const BACKDROPS = {
  study: () => [
    band("#2f5a55", TOP, SKIRTING),
    shapesAcross("#ffffff0d", 64, (x) => `M${x} ${TOP}h26V316h-26z`),
    band("#24433f", TOP, 22),
    band("#8a6a3c", 22, 28),
    ...wainscot("#5a3a2b", "#74492f"),
    ...planks("#7a5238"),
    ...pendant(300),
  ],
  hall: () => [
    band("#6a3550", TOP, SKIRTING),
    shape(
      "#ffd9a01c",
      every(-280, 280, 70)
        .map((y, i) => across(80, (x) => `M${x + (i % 2) * 40} ${y - 14}l9 14-9 14-9-14z`))
        .join(""),
    ),
    ...wainscot("#8f7f88", "#b9a9a8"),
    ...tiles("#a79fae", "#4c4560"),
    ...pendant(290),
    ...pendant(710),
  ],
  cellar: () => [
    band("#464560", TOP, SKIRTING),
    courses("#33324a", 110, 54, -322),
    shapesAcross("#ffffff0b", 330, (x) => `M${x + 57} 166h106v50h-106zM${x + 222} 274h106v50h-106z`),
    shapesAcross("#2b2a40", 500, (x) => `M${x + 300} ${TOP}h500V150q-40-130-250-130T${x + 300} 150z`),
    line(
      "#ffffff40",
      1.5,
      "M70 82l110 90M70 82l20 130M70 82l135 5M80 150q14-22 46-22 0-26 16-43M86 188q26-34 72-34-2-40 22-68",
    ),
    ...tiles("#595368", "#514b61"),
    ...pendant(560),
  ],
  workshop: () => [
    band("#77583f", TOP, SKIRTING),
    linesAcross("#5a412f", 3, 72, (x) => `M${x} ${TOP}V${SKIRTING}`),
    band("#4d3526", 14, 50),
    linesAcross("#4d3526", 22, 520, (x) => `M${x + 270} ${TOP}V424M${x + 270} 130l90-90M${x + 270} 130l-90-90`),
    line(
      "#42302a",
      7,
      "M590 92h190M612 96v64m-14 0h28M660 96v74M704 96v40l-10 30m10-30 10 30M752 96v22a16 16 0 1 0 .1 0",
    ),
    band("#4d3526", 418, SKIRTING),
    ...planks("#5f5560"),
    ...pendant(300),
  ],
  library: () => [
    band("#2a1d22", TOP, SKIRTING),
    ...books(),
    ...wainscot("#4a2f27", "#66422f"),
    ...planks("#34564d"),
    ...pendant(500),
  ],
  kitchen: () => [
    band("#b08c5c", TOP, SKIRTING),
    band("#7fa6a6", 254, SKIRTING),
    courses("#668c90", 60, 36, 254),
    band("#47707c", 244, 256),
    line("#4a3530", 6, "M250 66h500"),
    ...every(300, 700, 100).flatMap((x, i) => {
      const radius = pick(i, [24, 31, 20]);
      return [
        line("#4a3530", 6, `M${x} 66v40`),
        oval("#9a5230", x, 100 + radius, radius),
        oval("#c2703f", x, 100 + radius, radius - 6),
      ];
    }),
    ...tiles("#9c5b45", "#884c3c"),
  ],
  gallery: () => [
    band("#3f4f80", TOP, SKIRTING),
    band("#c9c3d6", 26, 40),
    shapesAcross("#c9c3d6", 28, (x) => `M${x} 40h14v10h-14z`),
    ...[340, 560, 780].flatMap((x) => [
      shape("#fff3c914", `M${x - 12} 70h24l110 340h-244z`),
      shape(BRASS, `M${x - 8} 48h16l8 24h-32z`),
    ]),
    band("#c9c3d6", 408, SKIRTING),
    ...planks("#9a7550"),
  ],
  garden: () => [
    band("#1f2657", TOP, SKIRTING),
    ...[120, 170, 220].map((y) => band("#8f7be014", y, SKIRTING)),
    stars(),
    ...moon(700, 90),
    shapesAcross("#1d3f4c", 330, (x) => `M${x} 340q-50-90 20-120 10-70 80-50 70 0 60 70 50 40 0 100z`),
    shape("#25594a", `M${LEFT} ${SKIRTING}V310${across(100, () => "q50-44 100 0")}V${SKIRTING}z`),
    linesAcross("#e79ac0", 8, 137, (x) => `M${x} 340h.1m52 46h.1`),
    // The house, for doors at either side to be in.
    ...[LEFT, WIDTH - 200].flatMap((x) => [
      rect("#5b4a63", x, 120, 1000, SKIRTING - 120, 0),
      line(
        "#4a3c54",
        3,
        every(150, 420, 30)
          .map((y) => `M${x} ${y}h1000`)
          .join(""),
      ),
      rect("#3a3050", x - 12, 104, 1024, 20),
    ]),
    band("#3c7553", SKIRTING, BOTTOM),
    line(
      "#56966a",
      3,
      [470, 530, 596, 680]
        .map((y) => across(170, (x) => `M${x + ((y * 7) % 150)} ${y}l-5-11m9 11v-15m4 15 6-11`))
        .join(""),
    ),
    ...[460, 505, 562, 634].map((y, i) => oval("#8a8f96", 430 - i * i * 7, y, 34 + i * 8, 10 + i * 4)),
  ],
  observatory: () => [
    band("#161c48", TOP, SKIRTING),
    stars(),
    ...moon(760, 120),
    line(
      "#8d7b52",
      9,
      `${every(-700, 1700, 240)
        .map((x) => `M${x} 320Q${x} -120 500 -420`)
        .join("")}M${LEFT} 200Q500-10 ${RIGHT} 200`,
    ),
    band("#414a72", 316, SKIRTING),
    band("#a68d55", 308, 322),
    linesAcross("#6c76a3", 6, 50, (x) => `M${x} 340h.1m0 74h.1`),
    ...planks("#4c4668"),
    moved(
      "translate(500 540) scale(1 .2)",
      line("#a68d5588", 12, "M330 0a330 330 0 1 0 0 .1M270 0a270 270 0 1 0 0 .1"),
    ),
  ],
};

/** @param {string} art */
export const drawBackdrop = (art) =>
  wash(
    ...(BACKDROPS[art] ?? BACKDROPS.study)(),
    band("#0003", SKIRTING, SKIRTING + 10),
    band("#0001", SKIRTING, SKIRTING + 30),
  );
