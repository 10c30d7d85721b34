/** The registry of drawing modules: one for each family. */

import { set } from "../dom.js";
import { withArrows } from "./arrows.js";
import { withCursor } from "./cursor.js";
import { drawEscape } from "./escape.js";
import { drawJigsaw, drawJigsawCover } from "./jigsaw.js";
import { drawKlotski } from "./klotski.js";
import { drawMaze } from "./maze.js";
import { drawSokoban } from "./sokoban.js";

/**
 * @typedef {object} Artist
 * @property {(scene: any, pictureUrl: PictureUrl) => FamilyDrawing<any>} draw
 * @property {(scene: any, pictureUrl: PictureUrl) => SVGSVGElement} [cover] a preview, in place of the opening board
 * @property {number} pace the milliseconds that one unhurried move takes
 */

/** @type {Record<string, Artist>} */
const FAMILIES = {
  sokoban: { draw: drawSokoban, pace: 230 },
  maze: { draw: drawMaze, pace: 130 },
  klotski: { draw: drawKlotski, pace: 380 },
  jigsaw: { draw: drawJigsaw, cover: drawJigsawCover, pace: 460 },
  escape: { draw: drawEscape, pace: 1500 },
};

/** @param {string} family */
export const paceOf = (family) => FAMILIES[family].pace;

/** @param {Scene} scene @param {number} time @returns {Frame} */
export const firstFrame = (scene, time) => ({ scene, time, length: 0, move: null, line: 0, solved: false });

/** @param {SVGSVGElement} element @param {Scene} scene @param {string} label */
const dress = (element, { family }, label) =>
  set(element, { class: `board ${family}`, role: "img", "aria-label": label });

/**
 * A board at rest in `scene`, ready to be posed.
 * @param {Scene} scene
 * @param {PictureUrl} pictureUrl
 * @param {string} label
 * @returns {Drawing}
 */
export function drawBoard(scene, pictureUrl, label) {
  const plain = FAMILIES[scene.family].draw(scene, pictureUrl);
  const drawing = withArrows(scene.screen ? withCursor(plain, scene, scene.screen) : plain);
  dress(drawing.element, scene, label);
  drawing.show({ frames: [firstFrame(scene, 0)], index: 0, progress: 1 });
  return drawing;
}

/** @param {Preview} preview */
export function drawPreview({ scene, pictures, title }) {
  const pictureUrl = (/** @type {string} */ hash) => pictures[hash];
  const label = `${title}, at the start`;
  const cover = FAMILIES[scene.family].cover?.(scene, pictureUrl);
  return cover ? dress(cover, scene, label) : drawBoard(scene, pictureUrl, label).element;
}
