/** An escape room with space. A small board is its illustration, and a large one is seen in first person. */

import { subjectOf } from "../escape/action-text.js";
import { drawPicture } from "../escape/picture.js";
import { RENDERER as FLAT } from "../escape/renderer.js";
import { describeMove, explainRefusal, isMotion, nameMove } from "./action-text.js";
import { attachFirstPerson } from "./controls.js";
import { drawView } from "./view.js";

/** The first that does something, or else where a walk ends. @param {string[]} moves */
const mainMove = (moves) => moves.find((move) => !isMotion(move)) ?? moves.at(-1);

/** @param {SpatialScene} first @returns {FamilyDrawing<SpatialScene>} */
function drawSpace(first) {
  const redraws = new EventTarget();
  const picture = drawPicture(first, () => redraws.dispatchEvent(new Event("redrawn")));
  /** @type {import("./view.js").View | undefined} */
  let view;
  /** @type {Pose<SpatialScene>} */
  let pose;
  const large = () => (view ??= drawView(picture, pose, redraws));
  return {
    ...picture,
    framed: () => large().hud,
    input: { kind: "custom", attach: (player) => attachFirstPerson(large(), redraws, player) },
    show(next) {
      pose = next;
      (view ?? picture).show(next);
    },
    showGhosts: (ghosts) => (view ?? picture).showGhosts(ghosts),
    // In first person, a suggested move is shown by its thing's label.
    arrows(scene, moves) {
      const move = mainMove(moves);
      if (view) view.state.marks.suggested = move && subjectOf(scene, move);
      view?.redraw();
      return picture.arrows(scene, move ? [move] : []);
    },
  };
}

/** @type {Renderer} */
export const RENDERER = {
  ...FLAT,
  draw: drawSpace,
  pace: 2000,
  playPace: 900,
  explorerPace: 600,
  startPrompt: {
    note: `You walk about in 3D, and see only what you face. ${FLAT.startPrompt?.note}`,
    action: "Step inside",
  },
  describeMove,
  nameMove,
  explainRefusal,
  isMotion,
  quiz: {
    instructions: "Walk about, and then do one thing.",
    formatGuess: (moves, scene) => nameMove(/** @type {SpatialScene} */ (scene), mainMove(moves) ?? ""),
    isFree: (_, after) => isMotion(/** @type {SpatialScene} */ (after).last?.move ?? ""),
  },
};
