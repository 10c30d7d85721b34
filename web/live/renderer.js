/** The board of every live world: a screenshot, with the branch's cursor. */

import { onChange, set, svg } from "../lib/dom.js";
import { drawFrame } from "./frame.js";
import { attachScreenControls } from "./input.js";
import { drawPointer, isDone } from "./pointer.js";
import { drawScreenshots } from "./screenshots.js";

/** The frames on either side whose screenshots are loaded ahead. */
const [BEHIND, AHEAD] = [1, 2];

/** @param {LiveScene} first @param {PictureUrl} pictureUrl @returns {FamilyDrawing<LiveScene>} */
function drawLive(first, pictureUrl) {
  const [screenshots, pointer] = [drawScreenshots(pictureUrl), drawPointer()];
  const element = svg("svg", {}, screenshots.element, pointer.element);
  const resize = onChange((/** @type {string} */ viewBox) => set(element, { viewBox }));
  /** @type {ReturnType<typeof drawFrame> | undefined} */
  let frame;
  let [scene, action] = [first, ""];
  const framed = () => {
    frame ??= drawFrame(element);
    frame.show(scene, action);
    return frame.element;
  };
  return {
    element,
    framed,
    input: { kind: "custom", attach: (player) => attachScreenControls(element, player) },
    show(pose) {
      const { frames, index } = pose;
      const { move, scene: after } = frames[index];
      scene = isDone(pose) ? after : frames[index - 1].scene;
      action = (move && after.action?.text) || "";
      resize(`0 0 ${scene.width} ${scene.height}`);
      const nearby = frames.slice(Math.max(0, index - BEHIND), index + AHEAD + 1).map((one) => one.scene);
      screenshots.show(scene, nearby);
      pointer.show(pose);
      frame?.show(scene, action);
    },
    // A move names its target in words. An explorer's cursor belongs on its own screenshot, which may differ from this.
    arrows: () => [],
    showGhosts() {},
  };
}

/** @param {LiveScene} scene @returns {MoveDescription | undefined} */
const describeMove = ({ action, verdict }) =>
  action && { action: action.text.replace(/\.$/, ""), outcome: verdict?.text ?? "", finds: [] };

/** @type {Renderer} */
export const RENDERER = {
  draw: drawLive,
  pace: 1900,
  explorerPace: 1400,
  playPace: 900,
  startPrompt: { note: "The goal is shown when you start. A wrong answer ends the game.", action: "Start" },
  describeMove,
};
