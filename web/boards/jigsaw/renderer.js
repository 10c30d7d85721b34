/** A jigsaw: the frame, the tray of loose tiles and the reference picture. */

import { svg } from "../../lib/dom.js";
import { between, box, canvas, centreOf, ease, ends, path, put } from "../geometry.js";
import { placeInput } from "./input.js";

/** @param {string} href @param {import("../../lib/dom.js").Attributes} area */
const picture = (href, area) => svg("image", { href, preserveAspectRatio: "none", ...area });

/** @param {number} rows @param {number} cols */
const gridLines = (rows, cols) =>
  [
    ...Array.from({ length: rows - 1 }, (_, row) => `M0 ${row * 100 + 100}h${cols * 100}`),
    ...Array.from({ length: cols - 1 }, (_, col) => `M${col * 100 + 100} 0v${rows * 100}`),
  ].join("");

/**
 * An empty frame says little about a level, so its preview is the loose tiles.
 * @param {JigsawScene} scene
 * @param {PictureUrl} pictureUrl
 */
function drawJigsawCover({ rows, cols, sheet, reference }, pictureUrl) {
  const [width, height] = [cols * 100, rows * 100];
  const inset = { x: width * 1.06, y: height * 0.62, width: width * 0.38, height: height * 0.38 };
  return canvas(
    reference ? inset.x + inset.width : width,
    height,
    width * 0.03,
    picture(pictureUrl(sheet), { width, height }),
    svg("path", { class: "cuts", d: gridLines(rows, cols), "stroke-width": width * 0.025 }),
    !!reference && picture(pictureUrl(reference), inset),
  );
}

/**
 * The frame on the left; beside it the tray, under the reference picture when there is one.
 * @param {JigsawScene} scene
 * @param {PictureUrl} pictureUrl
 * @returns {FamilyDrawing<JigsawScene>}
 */
function drawJigsaw({ rows, cols, tiles, sheet, reference, screen }, pictureUrl) {
  const [width, height] = [cols * 100, rows * 100];
  const gap = Math.max(width, height) * 0.02;
  const side = { x: width + gap * 3.5, width: width * 0.44, height: height * 0.44 };
  const trayTop = reference ? height - side.height : (height - side.height) / 2;
  /** @param {string} name @param {number} x @param {number} y @param {number} w @param {number} h */
  const mount = (name, x, y, w, h) => box(name, x - gap, y - gap, w + 2 * gap, h + 2 * gap, gap * 1.2);
  /** @param {string} text @param {number} top */
  const caption = (text, top) =>
    svg("text", { class: "caption", x: side.x, y: top - gap * 1.9, "font-size": gap * 1.6 }, text);

  /** Where a tile is on the sheet, and so in the tray. @param {string} id */
  const slotOf = (id) => [Math.floor(tiles.indexOf(id) / cols), tiles.indexOf(id) % cols];
  /** @param {string} id */
  const drawTile = (id) => {
    const [row, col] = slotOf(id);
    // The crop stops just short of the tile's edge, where its neighbour on the sheet would bleed in.
    const viewBox = `${col * 100 + 0.5} ${row * 100 + 0.5} 99 99`;
    return svg(
      "g",
      { class: "tile" },
      svg("svg", { viewBox, width: 100.3, height: 100.3 }, picture(pictureUrl(sheet), { width, height })),
      svg(
        "g",
        { class: "tag" },
        box("edge", 0, 0, 100, 100),
        box("tab", 0, 0, 8 + id.length * 8, 17),
        svg("text", { x: 4, y: 13 }, id),
      ),
    );
  };
  /** Row, column and scale. @param {string} id @param {TilePlace} place */
  const placed = (id, place) => {
    if (place !== "tray") return [...place, 1];
    const [row, col] = slotOf(id);
    return [trayTop / 100 + (row + 0.05) * 0.44, side.x / 100 + (col + 0.05) * 0.44, 0.44 * 0.9];
  };
  /** @param {string} id @param {TilePlace} place @returns {Box} */
  const boxOf = (id, place) => {
    const [row, col, scale] = placed(id, place);
    return [col * 100, row * 100, scale * 100, scale * 100];
  };
  const pieces = tiles.map((id) => ({ id, element: drawTile(id) }));
  const layer = svg("g", {}, ...pieces.map((piece) => piece.element));
  const element = canvas(
    side.x + side.width,
    height,
    gap * 2,
    mount("wall", 0, 0, width, height),
    box("well", 0, 0, width, height),
    path("slots", gridLines(rows, cols)),
    mount("floor", side.x, trayTop, side.width, side.height),
    caption("TRAY", trayTop),
    !!reference && mount("floor", side.x, 0, side.width, side.height),
    !!reference && picture(pictureUrl(reference), side),
    layer,
  );
  /** @type {Region[]} */
  const regions = [];
  for (const id of tiles) {
    const slot = screen?.tray?.[id];
    if (slot) regions.push({ seen: [...slot, screen.cell, screen.cell], drawn: boxOf(id, "tray") });
  }
  if (screen?.reference_box) regions.push({ seen: screen.reference_box, drawn: [side.x, 0, side.width, side.height] });
  return {
    element,
    regions,
    input: { kind: "gestures", createHandler: (context) => placeInput(context, drawTile, boxOf) },
    arrows(scene, moves) {
      const places = { ...scene.pieces };
      return moves.flatMap((move) => {
        const [, id, row, col] = /^(\w+):(?:tray|(\d+),(\d+))$/.exec(move) ?? [];
        if (!tiles.includes(id)) return [];
        const from = places[id];
        places[id] = row ? [Number(row), Number(col)] : "tray";
        return [[from, places[id]].map((place) => centreOf(boxOf(id, place)))];
      });
    },
    show(pose) {
      for (const piece of pieces) {
        const [before, after] = ends(pose).map((scene) => scene.pieces[piece.id]);
        const [from, to] = [before, after].map((place) => placed(piece.id, place));
        if (before !== after && layer.lastChild !== piece.element) layer.append(piece.element);
        put(piece.element, between(from, to, ease(pose.progress)));
      }
    },
  };
}

/** @type {Renderer} */
export const RENDERER = {
  draw: drawJigsaw,
  cover: drawJigsawCover,
  pace: 460,
  playPace: 220,
  remark: (/** @type {JigsawScene} */ { pieces }) =>
    Object.values(pieces).includes("tray") ? "" : "The frame is full, but the picture is not right.",
  quiz: { formatGuess: ([move]) => move.replace(":", " to ") },
  startPrompt: { note: "Every game has a shuffle of its own.", action: "Shuffle and play" },
};
