/** The illustration of an escape room: the room that the player is in, and the robot at work in it. */

import { fill, onChange, set, svg } from "../../lib/dom.js";
import { branchNumber } from "../../lib/format.js";
import { colourClass } from "../../lib/icons.js";
import { box, canvas, clamp, put } from "../geometry.js";
import { drawRobot } from "../walker.js";
import { HEIGHT, WIDTH } from "./art/shapes.js";
import { AVATAR_SIZE, avatarAt, DONE, spotOf } from "./avatar.js";
import { boxOf } from "./layout.js";
import { drawRoom } from "./room.js";

/** How much of a move's time the dark between two rooms takes to fall, and to lift. */
const FADE = 0.14;

/** @param {EscapeScene} first @param {(scene: EscapeScene) => void} onScene called when another has been drawn */
export function drawPicture(first, onScene) {
  const [room, robot, ghosts] = [drawRoom(), drawRobot(AVATAR_SIZE / 100), svg("g", { class: "ghosts" })];
  const dark = box("dark", -WIDTH, -WIDTH, 3 * WIDTH, 3 * WIDTH);
  const element = canvas(WIDTH, HEIGHT, 0, room.backdrop, room.things, robot.element, ghosts, room.names, dark);
  let [shown, target] = [first, first];
  const showScene = onChange((/** @type {EscapeScene} */ scene) => {
    shown = scene;
    room.show(scene);
    onScene(scene);
  });
  /** @satisfies {Omit<FamilyDrawing<EscapeScene>, "input">} */
  const picture = {
    element,
    show(pose) {
      const { frames, index, progress } = pose;
      const { scene, feet } = avatarAt(pose);
      target = frames[index].scene;
      showScene(scene);
      put(robot.element, [(feet[1] - 88) / 100, (feet[0] - 50) / 100]);
      const leaving = index > 0 && frames[index - 1].scene.room !== target.room;
      set(dark, { opacity: leaving ? clamp(1 - Math.abs(progress - DONE) / FADE, 0, 1) : 0 });
    },
    // Only the next action is pointed out: the one after it may be on something that is not yet found.
    arrows(scene, [move]) {
      const spot = move && scene.room === target.room && spotOf(scene, move);
      if (!spot) return [];
      const tip = Math.max(100, boxOf(spot)[1]);
      return [[tip - 90, tip].map((y) => /** @type {Point} */ ([spot.x, y]))];
    },
    // For the same reason, a plan is not drawn.
    showPlans() {},
    showGhosts(explorers) {
      const tokens = explorers.flatMap(({ branch, pose }, i) => {
        const { scene, feet } = avatarAt(/** @type {Pose<EscapeScene>} */ (pose));
        const at = `translate(${feet[0] + (i - (explorers.length - 1) / 2) * 44} ${feet[1] - 30}) scale(.55)`;
        const token = [svg("circle", { r: 50 }), svg("text", {}, String(branchNumber(branch)))];
        return scene.room === shown.room ? svg("g", { class: colourClass(branch), transform: at }, ...token) : [];
      });
      if (tokens.length || ghosts.firstChild) fill(ghosts, ...tokens);
    },
  };
  return picture;
}
