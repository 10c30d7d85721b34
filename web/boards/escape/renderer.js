/** An escape room: its illustration, with panels around it when it is large. */

import { describeLast, explainRefusal, nameAction, withNames } from "./action-text.js";
import { drawHud } from "./hud.js";
import { attachRoomControls } from "./input.js";
import { drawNotebook } from "./notebook.js";
import { drawPicture } from "./picture.js";

/** @param {EscapeScene} first @returns {FamilyDrawing<EscapeScene>} */
function drawEscape(first) {
  const redraws = new EventTarget();
  /** @type {ReturnType<typeof drawHud> | undefined} */
  let hud;
  let shown = first;
  const picture = drawPicture(first, (scene) => {
    shown = scene;
    hud?.show(scene);
    redraws.dispatchEvent(new Event("redrawn"));
  });
  const framed = () => {
    if (hud) return hud.element;
    hud = drawHud(picture.element);
    hud.show(shown);
    return hud.element;
  };
  return {
    ...picture,
    framed,
    input: { kind: "custom", attach: (player) => attachRoomControls(picture.element, framed(), redraws, player) },
  };
}

/** @type {Renderer} */
export const RENDERER = {
  draw: drawEscape,
  pace: 2200,
  playPace: 650,
  startPrompt: { note: "Any codes and secrets are new in each game.", action: "Step inside" },
  describeMove: describeLast,
  nameMove: nameAction,
  withNames,
  explainRefusal,
  hidesThings: true,
  drawNotes: drawNotebook,
};
