/** Draws boards with their family's renderer. A family is the folder `boards/NAME/`, entered by its `renderer.js`. Live families share `live/`. */

import { CONFIG } from "../lib/config.js";
import { set } from "../lib/dom.js";
import { moveName } from "../lib/format.js";
import { withSheets } from "../lib/stylesheets.js";
import { withArrows } from "./arrows.js";

/** @type {Record<string, Renderer>} */
const renderers = {};
/** @type {typeof import("./cursor.js")} */
let cursor;

/** A built-in scene with `space` is its family's in three dimensions, which has a folder of its own. @param {Scene} scene */
const folderOf = (scene) => ("space" in scene && !scene.text_lines ? `${scene.family}-3d` : scene.family);

/** A plug-in's scenes have `text_lines`, which are drawn unless it has page code that loads. @param {Scene} scene */
async function loadRenderer(scene) {
  const [{ text_lines, live }, family] = [scene, folderOf(scene)];
  if (live) return (await withSheets("live/renderer.js", import("../live/renderer.js"))).RENDERER;
  const loadOwn = () => withSheets(`boards/${family}/renderer.js`, import(`./${family}/renderer.js`));
  if (!text_lines) return (await loadOwn()).RENDERER;
  const [{ plainRenderer }, own] = await Promise.all([
    withSheets("boards/plain.js", import("./plain.js")),
    CONFIG.renderers.includes(family) ? loadOwn().catch(() => warnOfPageCode(family)) : undefined,
  ]);
  return plainRenderer(own?.drawScene);
}

/** @param {string} family */
const warnOfPageCode = (family) => console.error(`The page code of the family ${family} did not load.`);

/** Await it before a scene goes to a timeline or to `drawBoard`. @param {Scene} scene */
export async function loadFamily(scene) {
  const [renderer, drags] = await Promise.all([
    loadRenderer(scene),
    scene.screen && withSheets("boards/cursor.js", import("./cursor.js")),
  ]);
  renderers[folderOf(scene)] = renderer;
  if (drags) cursor = drags;
}

/** @param {Scene} scene whose family has been loaded */
export const rendererOf = (scene) => renderers[folderOf(scene)];

/** Whether its players must find things out. @param {Scene} scene */
export const hidesThings = (scene) => !!rendererOf(scene).hidesThings;

/** Whether each run has a board of its own, and so a par of its own. @param {Scene} scene */
export const hasSecretLayout = (scene) => !!rendererOf(scene).secretLayout;

/** What its games are compared in. @param {Scene} scene */
export const metricOf = (scene) => (rendererOf(scene).isMotion ? "actions" : "moves");

/** Moves in that metric. @param {Scene} scene @param {string[]} moves */
export const lengthOf = (scene, moves) => moves.filter((move) => !rendererOf(scene).isMotion?.(move)).length;

/** Whether a live world's checker has judged against the player, which ends the game. @param {Scene} scene */
export const isWrongAnswer = ({ verdict }) => verdict?.solved === false;

/** The move that led to a scene, if its family describes moves. @param {Scene} scene */
export const describeMove = (scene) => rendererOf(scene).describeMove?.(scene);

/** Whether its moves are written with ids, which a person knows by their names. @param {Scene} scene */
export const hasMoveNames = (scene) => !!rendererOf(scene).nameMove;

/** A step is shown as its arrow, but a plug-in's `d` need not be a step. @param {Scene} scene @param {string} move */
export const shortMoveName = (scene, move) => (scene.text_lines ? move : moveName(move));

/** @param {Scene} scene on which it would be played @param {string} move */
export const nameMove = (scene, move) => rendererOf(scene).nameMove?.(scene, move) ?? shortMoveName(scene, move);

/** @param {Scene} scene @param {string} text */
export const withThingNames = (scene, text) => rendererOf(scene).withNames?.(scene, text) ?? text;

/** @param {Scene} scene @param {string} move @param {string} reason */
export const explainRefusal = (scene, move, reason) =>
  rendererOf(scene).explainRefusal?.(scene, move, reason) ?? `Refused: ${reason}.`;

/** @param {Scene} scene @param {number} time @returns {Frame} */
export const firstFrame = (scene, time) => ({ scene, time, length: 0, move: null, sinceRewind: 0, solved: false });

/** @param {SVGSVGElement} element @param {Scene} scene @param {string} label */
const labelBoard = (element, { family, text_lines, live }, label) =>
  set(element, {
    class: `board ${text_lines || live ? `family-${family}` : family}`,
    role: "img",
    "aria-label": label,
  });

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

/** @param {Level} level a live one */
export const drawLiveCover = async (level) =>
  (await withSheets("live/cover.js", import("../live/cover.js"))).drawCover(level);

/** @param {Preview} preview */
export async function drawPreview(preview) {
  const { scene, pictures, title } = preview;
  if (scene.live) return drawLiveCover(preview);
  await loadFamily(scene);
  const pictureUrl = (/** @type {string} */ hash) => pictures[hash];
  const label = `${title}, at the start`;
  const cover = rendererOf(scene).cover?.(scene, pictureUrl);
  return cover ? labelBoard(cover, scene, label) : drawBoard(scene, pictureUrl, label).element;
}
