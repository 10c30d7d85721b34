/** What stands on a floor. Each is drawn upwards from the middle of its foot. */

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
} from "./palette.js";
import { every, glow, line, moved, oval, pick, rect, rod, shape, wash } from "./shapes.js";

/** @param {number} y of the hearth */
const fire = (y) =>
  wash(
    shape(FLAME, `M-30 ${y}q-8-24 10-38 0 14 8 14 0-22 14-34 2 20 16 30t10 28z`),
    shape(BRASS, `M-12 ${y}q-2-14 12-26 14 14 12 26z`),
  );

/** @param {number} x @param {number} y @param {number} radius @param {string} metal */
const cog = (x, y, radius, metal) =>
  moved(
    `translate(${x} ${y})`,
    ...[0, 45, 90, 135].map((turn) => moved(`rotate(${turn})`, rect(metal, -radius - 6, -5, 2 * radius + 12, 10, 1))),
    oval(metal, 0, 0, radius),
    oval(INK, 0, 0, 3),
  );

/** @type {Record<string, Art>} */
export const FURNITURE = {
  desk: {
    opens: true,
    size: [210, 140],
    mouth: 62,
    draw: ({ open }) => [
      ...[-96, 42].flatMap((x) => [
        rect(OAK, x, -96, 54, 96),
        ...[-86, -44].flatMap((y) => [rect(PINE, x + 7, y, 40, 34), oval(BRASS, x + 27, y + 17, 4)]),
      ]),
      rect(WALNUT, -105, -108, 210, 14),
      rect(INK, 58, -124, 18, 16),
      shape(PAPER, "M67-122q2-26 24-34-2 24-24 34zM-84-108l6-8h46l-6 8z"),
      ...(open
        ? [shape(HOLLOW, "M-42-94h84l12 32H-54z"), rect(PINE, -54, -62, 108, 24), oval(BRASS, 0, -50, 4)]
        : [rect(PINE, -42, -94, 84, 26), oval(BRASS, 0, -81, 4)]),
    ],
  },
  table: {
    opens: true,
    size: [210, 104],
    mouth: 98,
    draw: () => [
      rect(WALNUT, -72, -80, 12, 66),
      rect(WALNUT, 60, -80, 12, 66),
      rect(OAK, -94, -80, 15, 80),
      rect(OAK, 79, -80, 15, 80),
      rect(OAK, -96, -80, 192, 20),
      shape(PINE, "M-86-104H86l19 20v9h-210v-9z"),
      line(WALNUT, 2, "M-103-84h206M-50-94h70"),
    ],
  },
  chair: {
    size: [96, 140],
    draw: () => [
      rod(WALNUT, 7, "M-34-44l-4 42M34-44l4 42"),
      shape(RED, "M-36-56v-56q0-28 36-28t36 28v56z"),
      wash(...[-16, 0, 16].map((x) => oval("#0004", x, -102, 3))),
      rect("#e8706a", -48, -62, 96, 26, 11),
    ],
  },
  bed: {
    size: [260, 130],
    draw: () => [
      rect(WALNUT, -130, -130, 16, 130, 7),
      rect(PAPER, -114, -76, 230, 34, 8),
      rect("#fff", -110, -98, 62, 26, 12),
      rect(OAK, -114, -44, 230, 22),
      shape(BLUE, "M-50-84h152q14 0 14 14v40H-50z"),
      line(PAPER, 3, "M-32-82v50M-30-48h144"),
      rect(WALNUT, 114, -94, 16, 94, 7),
    ],
  },
  shelf: {
    opens: true,
    size: [150, 220],
    draw: ({ nameHash }) => [
      rect(OAK, -75, -220, 150, 220),
      ...[-208, -140, -72].flatMap((y, row) => [
        rect(HOLLOW, -64, y, 128, 58, 0),
        ...every(0, 5 - (row % 2) * 2, 1).map((i) => {
          const tall = 36 + ((nameHash + i * 7 + row * 5) % 16);
          return rect(
            pick(nameHash + i * 2 + row, [RED, TEAL, BRASS, BLUE, PAPER]),
            -60 + i * 19,
            y + 58 - tall,
            18,
            tall,
            2,
          );
        }),
      ]),
      oval(GLASS, 40, -98, 14, 16),
    ],
  },
  cabinet: {
    opens: true,
    size: [136, 176],
    mouth: 84,
    draw: ({ open }) => [
      rect(WALNUT, -56, -12, 112, 12),
      rect(OAK, -62, -166, 124, 158),
      rect(WALNUT, -68, -176, 136, 14),
      ...(open
        ? [
            rect(HOLLOW, -53, -154, 106, 136, 0),
            rect(PINE, -53, -84, 106, 7, 0),
            shape(PINE, "M-53-154l-30-10V-6l30-12zM53-154l30-10V-6l-30-12z"),
          ]
        : [-1, 1].flatMap((side) => [
            rect(PINE, side * 27 - 26, -154, 52, 136),
            rect("#0002", side * 29 - 14, -140, 28, 108),
            oval(BRASS, side * 8, -86, 4),
          ])),
    ],
  },
  chest: {
    opens: true,
    size: [140, 96],
    mouth: 52,
    draw: ({ open }) => [
      ...(open
        ? [shape(WALNUT, "M-62-70l-6-52q68-22 136 0l-6 52z"), shape(HOLLOW, "M-62-72H62l8 16H-70z")]
        : [shape(OAK, "M-70-56q0-40 30-40h80q30 0 30 40z"), rod(BRASS, 7, "M-44-58v-35M44-58v-35")]),
      rect(OAK, -70, -56, 140, 56),
      line(WALNUT, 2, "M-68-36H68M-68-18H68"),
      rod(BRASS, 7, "M-44-53v50M44-53v50"),
      rect(BRASS, -10, -58, 20, 22),
    ],
  },
  safe: {
    opens: true,
    size: [116, 130],
    mouth: 36,
    draw: ({ open }) => [
      rect(INK, -48, -10, 18, 10),
      rect(INK, 30, -10, 18, 10),
      rect(IRON, -58, -130, 116, 122, 9),
      ...(open
        ? [rect(HOLLOW, -46, -118, 92, 98), shape("#7982a3", "M46-118l36-12V-6L46-20z")]
        : [
            rect("#7982a3", -46, -118, 92, 98),
            oval(STEEL, -8, -72, 22),
            oval(IRON, -8, -72, 9),
            line(INK, 2, "M-8-93v7M-8-58v7M-29-72h7M6-72h7"),
            rod(BRASS, 5, "M30-86v28"),
          ]),
    ],
  },
  box: {
    opens: true,
    size: [100, 76],
    mouth: 48,
    draw: ({ open }) => [
      open && shape(OAK, "M-42-68l-6-38h96l-6 38z"),
      shape(open ? HOLLOW : "#ecc084", "M-38-74h76l12 18H-50z"),
      rect(PINE, -50, -56, 100, 56),
      line(WALNUT, 2, "M-48-37h96M-48-19h96"),
      rect(OAK, -50, -56, 13, 56, 1),
      rect(OAK, 37, -56, 13, 56, 1),
    ],
  },
  barrel: {
    opens: true,
    size: [104, 124],
    mouth: 102,
    draw: ({ open }) => [
      open && oval(PINE, 52, -38, 14, 38),
      shape(OAK, "M-40-112q-22 54 0 104 40 16 80 0 22-50 0-104z"),
      line(WALNUT, 2, "M-16-102q-8 50 0 100M16-102q8 50 0 100"),
      rod(IRON, 6, "M-47-86q47 16 94 0M-47-32q47 16 94 0"),
      oval(open ? HOLLOW : PINE, 0, -112, 40, 12),
    ],
  },
  rug: {
    size: [230, 64],
    flat: true,
    draw: () => [
      line(
        PAPER,
        3,
        every(-108, 108, 12)
          .map((x) => `M${x} -4v8`)
          .join(""),
      ),
      shape(RED, "M-88-64H88l27 60h-230z"),
      line(BRASS, 3, "M-79-55H79l19 42H-98z"),
      shape(TEAL, "M0-50l46 16L0-18l-46-16z"),
      wash(oval(BRASS, 0, -34, 11, 5)),
    ],
  },
  fireplace: {
    size: [210, 190],
    draw: () => [
      rect("#b5644f", -92, -174, 184, 174),
      line("#7e3f35", 2, "M-90-146H90M-90-116H90M-90-86H90M-90-56H90M-90-28H90M-46-172v26M0-146v30M46-172v26"),
      shape(HOLLOW, "M-56-8v-72q0-42 56-42t56 42v72z"),
      glow(0, -40, 90),
      fire(-22),
      rod(WALNUT, 9, "M-34-16l66-8M-30-24l64 8"),
      rect(STONE, -105, -190, 210, 18),
      rect(STONE, -102, -10, 204, 10),
    ],
  },
  stove: {
    opens: true,
    size: [150, 230],
    mouth: 40,
    draw: ({ open }) => [
      rect(IRON, 22, -230, 28, 110),
      rect(STEEL, 17, -232, 38, 12),
      rect("#d9834e", -54, -158, 52, 30, 7),
      rod(IRON, 8, "M-56-16l-6 14M56-16l6 14"),
      rect(IRON, -68, -122, 136, 108, 8),
      rect(STEEL, -75, -130, 150, 12),
      rect(HOLLOW, -46, -96, 92, 66, 9),
      fire(-33),
      !open && line(STEEL, 4, "M-28-94v62M-9-94v62M9-94v62M28-94v62"),
      ...[-30, 0, 30].map((x) => oval(BRASS, x, -108, 4)),
    ],
  },
  plant: {
    size: [130, 160],
    draw: () => [
      ...[-62, 62, -38, 38, -14, 14].map((turn, i) =>
        moved(
          `rotate(${turn} 0 -48) translate(0 ${i < 2 ? 22 : 0})`,
          shape(i % 4 < 2 ? MOSS : LEAF, "M0-66q-28-50 0-96 28 46 0 96z"),
          line(INK, 2, "M0-60v-76"),
        ),
      ),
      shape("#d0714b", "M-30-50h60L22 0h-44z"),
      rect("#e58a5f", -36, -62, 72, 16),
    ],
  },
  statue: {
    size: [90, 190],
    draw: () => [
      rect(STONE, -28, -84, 56, 76),
      line(INK, 2, "M-14-74v56M0-74v56M14-74v56"),
      rect("#cfccdd", -42, -14, 84, 14),
      rect("#cfccdd", -38, -96, 76, 14),
      shape("#e6e3f0", "M-14-96l-24-24q2-18 28-20v-10h20v10q26 2 28 20L14-96z"),
      oval("#e6e3f0", 0, -164, 20, 25),
      line(INK, 2, "M-11-166h6M5-166h6M-4-151h8M-19-174q19-4 26-12l12 12"),
    ],
  },
  machine: {
    size: [136, 140],
    draw: () => [
      cog(-24, -104, 27, BRASS),
      cog(28, -98, 17, STEEL),
      rod(STEEL, 5, "M52-46h14v-46"),
      oval(RED, 66, -96, 8),
      rect(TEAL, -58, -86, 116, 78, 8),
      rect(IRON, -66, -12, 132, 12),
      oval(PAPER, -24, -50, 19),
      line(RED, 3, "M-24-50l10-10"),
      oval(RED, 16, -62, 6),
      oval(BRASS, 36, -62, 6),
      line(INK, 3, "M12-42h30M12-32h30"),
    ],
  },
  telescope: {
    size: [200, 240],
    draw: () => [
      rod(OAK, 8, "M0-130-54-2M0-130 54-2M0-130V-12"),
      moved(
        "rotate(-32 0 -150)",
        rect(IRON, -104, -158, 30, 16),
        rect(BRASS, -80, -165, 70, 30),
        rect(BLUE, -20, -172, 108, 44),
        rect(BRASS, 80, -177, 20, 54),
        line("#fff7", 4, "M-8-162h76"),
      ),
      oval(BRASS, 0, -132, 13),
    ],
  },
  lamp: {
    size: [96, 190],
    draw: () => [
      glow(0, -132, 130),
      rod(IRON, 8, "M0-96V-10"),
      shape(IRON, "M-34 0q4-18 34-18T34 0z"),
      shape("#ffe9a8", "M-38-164h76l-12 66h-52z"),
      wash(oval("#fff", 0, -130, 11, 17)),
      line(INK, 2.5, "M-16-164l4 66M16-164l-4 66"),
      shape(BRASS, "M-46-162 0-190l46 28z"),
      rect(BRASS, -30, -102, 60, 10),
    ],
  },
  person: {
    size: [96, 226],
    draw: ({ nameHash }) => {
      const coat = `hsl(${nameHash % 360} 48% 56%)`;
      const skin = pick(nameHash / 11, ["#f6cfa8", "#e0a878", "#b97b50", "#8d5a3a"]);
      const hair = pick(nameHash / 5, ["#3a2a2a", "#8a4a24", "#b9532f", "#d8a441"]);
      const cut = pick(nameHash / 131, [
        "M-29-184q-6-42 29-42t29 42q-8-8-11-21-20 10-40 6z",
        "M-30-170q-12-56 30-56t30 56q-4-28-30-36-26 8-30 36z",
        "M-28-188q-12-12-2-22 0-16 16-14 14-10 28 0 16-2 16 14 10 10-2 22-6-18-28-16t-28 16z",
      ]);
      return [
        rod(IRON, 15, "M-13-62v52M13-62v52"),
        oval(INK, -17, -5, 15, 6),
        oval(INK, 17, -5, 15, 6),
        rod(coat, 14, "M-28-142q-16 26-12 54M28-142q16 26 12 54"),
        oval(skin, -40, -80, 8),
        oval(skin, 40, -80, 8),
        shape(coat, "M-30-142q4-16 30-16t30 16l5 86h-70z"),
        shape(PAPER, "M-13-157 0-128l13-29z"),
        line(INK, 2, "M0-128v72"),
        oval(skin, 0, -185, 27, 30),
        shape(hair, cut),
        line(INK, 5, "M-10-185v1M10-185v1"),
        line(INK, 2.5, "M-7-170q7 5 14 0"),
      ];
    },
  },
};
