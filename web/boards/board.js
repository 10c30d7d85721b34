/** The registry of drawing modules: one for each family. */

import { set } from "../dom.js";
import { withArrows } from "./arrows.js";
import { withCursor } from "./cursor.js";
import { ESCAPE } from "./escape.js";
import { drawJigsaw, drawJigsawCover } from "./jigsaw.js";
import { drawKlotski } from "./klotski.js";
import { drawMaze } from "./maze.js";
import { drawSokoban } from "./sokoban.js";

/** @type {Record<string, Artist>} */
const FAMILIES = {
  sokoban: { draw: drawSokoban, pace: 230 },
  maze: { draw: drawMaze, pace: 130 },
  klotski: { draw: drawKlotski, pace: 380 },
  jigsaw: {
    draw: drawJigsaw,
    cover: drawJigsawCover,
    pace: 460,
    deal: { note: "Every game has a shuffle of its own.", action: "Shuffle and play" },
  },
  escape: ESCAPE,
};

/** @param {string} family */
export const paceOf = (family) => FAMILIES[family].pace;

/** @param {string} family */
export const dealOf = (family) => FAMILIES[family].deal;

/** Whether its players must find things out, and keep notes. @param {string} family */
export const hidesThings = (family) => !!FAMILIES[family]?.notes;

/** @param {string} family */
export const drawNotes = (family) => FAMILIES[family].notes?.();

/** The move that led to a scene, where the family has words for it. @param {Scene} scene */
export const tellMove = (scene) => FAMILIES[scene.family].tell?.(scene);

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
  const drawing = withArrows(scene.screen ? withCursor(plain, /** @type {PieceScene} */ (scene), scene.screen) : plain);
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
