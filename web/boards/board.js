/** Draws boards with their family's renderer. A family is the folder `boards/NAME/`, entered by its `renderer.js`. */

import { set } from "../lib/dom.js";
import { moveName } from "../lib/format.js";
import { withSheets } from "../lib/stylesheets.js";
import { withArrows } from "./arrows.js";

/** @type {Record<string, Renderer>} */
const renderers = {};
/** @type {typeof import("./cursor.js")} */
let cursor;

/** Await it before a scene goes to a timeline or to `drawBoard`. @param {Scene} scene */
export async function loadFamily({ family, screen }) {
  const [{ RENDERER }, drags] = await Promise.all([
    withSheets(`boards/${family}/renderer.js`, import(`./${family}/renderer.js`)),
    screen && withSheets("boards/cursor.js", import("./cursor.js")),
  ]);
  renderers[family] = RENDERER;
  if (drags) cursor = drags;
}

/** @param {Scene} scene whose family has been loaded */
export const rendererOf = ({ family }) => renderers[family];

/** Whether its players must find things out, and keep notes. @param {Scene} scene */
export const hidesThings = (scene) => !!rendererOf(scene).drawNotes;

/** The move that led to a scene, if its family describes moves. @param {Scene} scene */
export const describeMove = (scene) => rendererOf(scene).describeMove?.(scene);

/** Whether its moves are written with ids, which a person knows by their names. @param {Scene} scene */
export const hasMoveNames = (scene) => !!rendererOf(scene).nameMove;

/** @param {Scene} scene on which it would be played @param {string} move */
export const nameMove = (scene, move) => rendererOf(scene).nameMove?.(scene, move) ?? moveName(move);

/** @param {Scene} scene @param {string} text */
export const withThingNames = (scene, text) => rendererOf(scene).withNames?.(scene, text) ?? text;

/** @param {Scene} scene @param {string} move @param {string} reason */
export const explainRefusal = (scene, move, reason) =>
  rendererOf(scene).explainRefusal?.(scene, move, reason) ?? `Refused: ${reason}.`;

/** @param {Scene} scene @param {number} time @returns {Frame} */
export const firstFrame = (scene, time) => ({ scene, time, length: 0, move: null, sinceRewind: 0, solved: false });

/** @param {SVGSVGElement} element @param {Scene} scene @param {string} label */
const labelBoard = (element, { family }, label) =>
  set(element, { class: `board ${family}`, role: "img", "aria-label": label });

/**
 * A board that shows `scene`, and can be animated from there.
 * @param {Scene} scene
 * @param {PictureUrl} pictureUrl
 * @param {string} label
 * @returns {Drawing}
 */
export function drawBoard(scene, pictureUrl, label) {
  const plain = rendererOf(scene).draw(scene, pictureUrl);
  const drawing = withArrows(
    scene.screen ? cursor.withCursor(plain, /** @type {PieceScene} */ (scene), scene.screen) : plain,
  );
  labelBoard(drawing.element, scene, label);
  drawing.show({ frames: [firstFrame(scene, 0)], index: 0, progress: 1 });
  return drawing;
}

/** @param {Preview} preview */
export async function drawPreview({ scene, pictures, title }) {
  await loadFamily(scene);
  const pictureUrl = (/** @type {string} */ hash) => pictures[hash];
  const label = `${title}, at the start`;
  const cover = rendererOf(scene).cover?.(scene, pictureUrl);
  return cover ? labelBoard(cover, scene, label) : drawBoard(scene, pictureUrl, label).element;
}
