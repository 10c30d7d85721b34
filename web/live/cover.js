/** The picture of a live level. A screenshot would take a running program, so it is a sketch chosen by the level's words. */

import { box, path } from "../boards/geometry.js";
import { svg } from "../lib/dom.js";

const COLOURS = 5;

/** Lines that stand for text, each as x, y and width. @param {number[][]} lines */
const words = (...lines) => path("words", lines.map(([x, y, width]) => `M${x} ${y}h${width}`).join(""));
/** @param {number} x @param {number} y */
const button = (x, y, width = 70, name = "chosen") => box(name, x, y, width, 28, 7);
/** @param {number} y */
const input = (y) => box("plain", 20, y, 200, 28, 6);
/** @param {number} cx @param {number} cy @param {number} r */
const disc = (cx, cy, r, name = "chosen") => svg("circle", { class: name, cx, cy, r });
const ROWS = [22, 60, 98];

/**
 * The first whose pattern is in the id or title, or else in the blurb; failing that, the last. Each is 240 by 130, and ends with where its cursor points.
 * @type {[RegExp, () => SVGElement[], Point][]}
 */
const SKETCHES = [
  [
    /link|\bword|highlight/,
    () => [
      words([24, 26, 190], [24, 52, 60], [168, 52, 46], [24, 78, 190], [24, 104, 120]),
      box("chosen", 96, 43, 60, 18, 6),
    ],
    [134, 54],
  ],
  [
    /dialog|popup/,
    () => [
      words([24, 20, 190], [24, 112, 150]),
      box("plain", 46, 32, 148, 68, 8),
      words([62, 50, 80]),
      path("tick", "M170 43l12 12m0-12-12 12"),
      button(110, 64),
    ],
    [156, 76],
  ],
  [
    /date|calendar|flight/,
    () =>
      Array.from({ length: 21 }, (_, i) =>
        box(i === 11 ? "chosen" : "plain", 18 + (i % 7) * 30, 16 + Math.floor(i / 7) * 34, 24, 26, 5),
      ),
    [152, 66],
  ],
  [
    /slider|spinner/,
    () => [words([24, 36, 192], [24, 88, 192]), disc(70, 36, 12, "plain"), disc(160, 88, 12)],
    [162, 90],
  ],
  [
    /drag|draw|resize|bisect|angle/,
    () => [box("plain", 22, 62, 46, 46, 8), path("route", "M74 78Q110 30 150 42"), box("chosen", 156, 18, 52, 52, 8)],
    [184, 46],
  ],
  [
    /checkbox|option|radio/,
    () => [
      ...ROWS.flatMap((y, i) => [
        box(i === 1 ? "plain" : "chosen", 24, y - 8, 24, 24, 5),
        words([64, y + 4, 130 - 34 * i]),
      ]),
      path("tick", "M30 26l5 5 8-10M30 102l5 5 8-10"),
    ],
    [42, 68],
  ],
  [
    /mail|inbox|social|search|phone/,
    () =>
      ROWS.flatMap((y, i) => [
        disc(34, y + 4, 13, i === 1 ? "chosen" : "plain"),
        words([60, y - 2, 70], [60, y + 11, 150 - 30 * i]),
      ]),
    [170, 58],
  ],
  [
    /shape|circle|colou?r|shade|pie|grid|tic.tac/,
    () => [disc(52, 48, 28, "plain"), path("chosen", "M122 34l36 70h-72z"), box("plain", 168, 20, 48, 48, 6)],
    [128, 80],
  ],
  [
    /menu|list|dropdown|complete|tree|collapsible|scroll|\btab\b|table/,
    () => [
      input(12),
      path("tick", "M196 23l7 7 7-7"),
      button(20, 76, 200),
      words([34, 26, 70], [34, 58, 110], [34, 120, 90]),
    ],
    [160, 88],
  ],
  [
    /text|enter|type|login|password|form|paste|terminal|algebra|arithmetic/,
    () => [input(12), input(50), words([32, 26, 110], [32, 64, 54]), path("tick", "M98 56v16"), button(20, 90)],
    [68, 100],
  ],
  [/button/, () => [words([24, 24, 170], [24, 44, 110]), button(20, 74, 84, "plain"), button(120, 74, 84)], [174, 88]],
];

/** @param {Pick<Level, "id" | "title" | "blurb">} level */
export function drawCover({ id, title, blurb }) {
  const find = (/** @type {string} */ text) => SKETCHES.find(([pattern]) => pattern.test(text.toLowerCase()));
  const [, sketch, point] = find(`${id.split("/")[1]} ${title}`) ?? find(blurb) ?? SKETCHES[SKETCHES.length - 1];
  const colour = 1 + ([...title].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COLOURS);
  const cursor = path("cursor-arrow", `M${point}v27l6.5-6 4.5 10.5 5.5-2.5-4.5-10h9z`);
  return svg(
    "svg",
    {
      class: `board live-cover who-${colour}`,
      viewBox: "-22 -46 284 200",
      role: "img",
      "aria-label": `A sketch of ${title}`,
    },
    box("window", -2, -30, 244, 168, 12),
    path("title-bar", "M-2-4v-14a12 12 0 0 1 12-12h220a12 12 0 0 1 12 12v14z"),
    svg("text", { x: 120, y: -17 }, title.length > 28 ? `${title.slice(0, 27)}…` : title),
    ...sketch(),
    cursor,
  );
}
