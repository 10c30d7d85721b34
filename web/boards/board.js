/** The registry of drawing modules: one for each family. */

import { set } from "../dom.js";
import { drawJigsaw } from "./jigsaw.js";
import { drawKlotski } from "./klotski.js";
import { drawMaze } from "./maze.js";
import { drawSokoban } from "./sokoban.js";

/** `pace` is the milliseconds that one unhurried move takes. @type {Record<string, {draw: (scene: any, pictureUrl: PictureUrl) => Drawing<any>, pace: number}>} */
const FAMILIES = {
  sokoban: { draw: drawSokoban, pace: 230 },
  maze: { draw: drawMaze, pace: 130 },
  klotski: { draw: drawKlotski, pace: 380 },
  jigsaw: { draw: drawJigsaw, pace: 460 },
};

/** @param {string} family */
export const paceOf = (family) => FAMILIES[family].pace;

/** @param {Scene} scene @param {number} time @returns {Frame} */
export const firstFrame = (scene, time) => ({ scene, time, length: 0, move: null, line: 0, solved: false });

/** A board at rest in `scene`, ready to be posed. @param {Scene} scene @param {PictureUrl} pictureUrl @param {string} label @returns {Drawing} */
export function drawBoard(scene, pictureUrl, label) {
  const drawing = FAMILIES[scene.family].draw(scene, pictureUrl);
  set(drawing.element, { class: `board ${scene.family}`, role: "img", "aria-label": label });
  drawing.show({ frames: [firstFrame(scene, 0)], index: 0, progress: 1 });
  return drawing;
}

/** @param {Preview} preview */
export const drawPreview = ({ scene, pictures, title }) =>
  drawBoard(scene, (hash) => pictures[hash], `${title}, at the start`).element;
