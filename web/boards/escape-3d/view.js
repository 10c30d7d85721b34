/** A large board: the room through the player's eyes, within the escape room's panels. Without WebGL it is the illustration. */

import { h, onChange, styled, write } from "../../lib/dom.js";
import { branchNumber } from "../../lib/format.js";
import { colourClass } from "../../lib/icons.js";
import { subjectOf } from "../escape/action-text.js";
import { drawHud } from "../escape/hud.js";
import { describeMove, isMotion } from "./action-text.js";
import { drawLabels } from "./labels.js";
import { drawSpaceMap } from "./map.js";
import { instantAt } from "./motion.js";
import { compassPoint, distance, offCentre } from "./space.js";
import { attachSurface } from "./surface.js";

/** How far from straight ahead a thing can be, in degrees, and be the one that the prompt offers. */
const AIM = 32;
/** In metres. An explorer that is nearer would fill the view, and a low thing is below it. */
const UNDERFOOT = 1.2;

/** @typedef {ReturnType<typeof drawView>} View */

/** The thing in reach that is most nearly ahead. @param {SpatialScene} scene @param {Viewpoint} viewpoint */
function aimedAt({ things, space }, viewpoint) {
  const inReach = Object.entries(space.things)
    .filter(([id, { at }]) => !things[id].inside && distance(viewpoint.at, at) <= space.reach)
    .map(([id, { at }]) => ({ id, angle: offCentre(viewpoint, at) }));
  return inReach.filter(({ angle }) => angle <= AIM).sort((a, b) => a.angle - b.angle)[0]?.id;
}

/**
 * @param {ReturnType<typeof import("../escape/picture.js").drawPicture>} picture
 * @param {Pose<SpatialScene>} first
 * @param {EventTarget} redraws says `redrawn` when the elements of things have been, and `viewed` after every drawing
 */
export function drawView(picture, first, redraws) {
  const [labels, map] = [drawLabels(), drawSpaceMap(first.frames[0].scene.space.view)];
  const [dark, compass] = [h("div", "dark"), h("p", "compass")];
  const notice = h("p", { class: "view-notice", role: "status" });
  const eyes = h(
    "div",
    { class: "eyes", role: "group", "aria-label": "The room, in first person" },
    labels.element,
    dark,
  );
  const element = h("div", "first-person", eyes, compass, notice);
  const hud = drawHud(element, { element: map.element, show() {} }, (scene) =>
    describeMove(/** @type {SpatialScene} */ (scene)),
  );
  hud.element.classList.add("spatial");
  let [pose, instant, queued] = [first, instantAt(first), false];
  /** @type {Ghost[]} */
  let ghosts = [];
  /** What was last drawn, so that the same is not drawn twice. @type {unknown[]} */
  let drawn = [];
  const state = {
    /** Where a person has walked to, ahead of the scene. @type {Viewpoint | undefined} */
    steered: undefined,
    /** Whether a person is playing. */
    playing: false,
    /** The thing under the mouse, the one that is chosen, and the one that a review points out. @type {Record<string, string | undefined>} */
    marks: { hovered: undefined, chosen: undefined, suggested: undefined },
    /** @type {string | undefined} */
    aimed: undefined,
  };

  /** Getting about must not wipe away what a person was reading. @param {SpatialScene} scene */
  const lastTold = (scene) => {
    const isQuiet = (/** @type {string} */ move) => (state.playing ? isMotion(move) : move.startsWith("move to "));
    let index = pose.frames[pose.index].scene === scene ? pose.index : pose.index - 1;
    while (index > 0 && isQuiet(pose.frames[index].move ?? "")) index--;
    return pose.frames[index].scene;
  };
  const showScene = onChange((/** @type {SpatialScene} */ scene) => {
    hud.show(scene, lastTold(scene));
    redraws.dispatchEvent(new Event("redrawn"));
  });
  const showMode = onChange((/** @type {string} */ problem) => {
    write(notice, problem && `${problem}, so the room is illustrated. Turning shows more of it.`);
    element.classList.toggle("illustrated", !!problem);
    if (problem) eyes.after(picture.element);
    else picture.element.remove();
  });

  /** @param {import("./surface.js").Stage} stage @param {Viewpoint} viewpoint @param {ExplorerInstant[]} explorers */
  const drawRoom = (stage, viewpoint, explorers) => {
    const { scene } = instant;
    const { hovered, chosen, suggested } = state.marks;
    const last = scene.last && !scene.last.found.includes(scene.room) ? scene.last : undefined;
    const touched = last && !state.playing ? subjectOf(scene, last.move) : undefined;
    const found = last && !isMotion(last.move) ? last.found : [];
    const present = explorers.filter(
      (one) => one.scene.room === scene.room && distance(one.viewpoint.at, viewpoint.at) > UNDERFOOT,
    );
    const colourOf = (/** @type {string} */ branch) =>
      getComputedStyle(/** @type {Element} */ (map.element.querySelector(`.${colourClass(branch)}`))).getPropertyValue(
        "--who",
      );
    if (drawn[0] !== scene || drawn[1] !== stage) stage.showScene(scene);
    stage.showExplorers(present, colourOf);
    stage.draw(viewpoint, [hovered, chosen, touched, state.aimed]);
    const names = Object.entries(scene.space.things).map(([id, { at }]) => {
      const marks = {
        near: distance(viewpoint.at, at) <= scene.space.reach,
        touched: [touched, state.aimed].includes(id),
        found: found.includes(id),
        suggested: id === suggested,
      };
      const classes = Object.entries(marks).flatMap(([name, on]) => (on ? name : []));
      const first = marks.touched || marks.found || marks.suggested || id === chosen;
      const underfoot = (marks.touched || marks.found) && distance(viewpoint.at, at) < UNDERFOOT;
      const atFeet = underfoot ? { x: surface.width / 2, y: surface.height * 0.85, distance: 0 } : undefined;
      // From afar, a container's name stands for what is in it. A name over a nearer thing would be taken for that one's.
      const named = first || marks.near || !(scene.things[id].inside || stage.isCovered(id));
      return {
        key: `thing ${id}`,
        thing: id,
        text: scene.things[id].name,
        classes: classes.join(" "),
        anchor: named ? (stage.anchorOf(id) ?? atFeet) : undefined,
        first,
      };
    });
    const numbers = present.map(({ branch }) => ({
      key: branch,
      text: String(branchNumber(branch)),
      classes: `token ${colourClass(branch)}`,
      anchor: stage.anchorOfExplorer(branch),
      first: true,
    }));
    if (labels.show([...names, ...numbers], surface.width, surface.height)) redraws.dispatchEvent(new Event("redrawn"));
  };

  const draw = () => {
    queued = false;
    const { stage, problem } = surface;
    const [{ scene }, viewpoint] = [instant, state.steered ?? instant.viewpoint];
    const explorers = ghosts.map(({ branch, pose }) => ({
      branch,
      ...instantAt(/** @type {Pose<SpatialScene>} */ (pose)),
    }));
    state.aimed = state.playing && stage && instant.arrived ? aimedAt(scene, viewpoint) : undefined;
    showMode(problem);
    if (problem) {
      picture.show(pose);
      picture.showGhosts(ghosts);
    }
    const places = [{ scene, viewpoint }, ...explorers].map(({ scene, viewpoint: { at, heading, tilt } }) => [
      scene.room,
      at,
      heading,
      tilt,
    ]);
    const now = [
      scene,
      stage,
      JSON.stringify([places, state.marks, state.aimed, instant.dark, ghosts.map(({ branch }) => branch)]),
    ];
    if (now.every((one, i) => one === drawn[i])) return;
    showScene(scene);
    map.show(scene, viewpoint, explorers);
    write(compass, `Facing ${compassPoint(viewpoint.heading)}`);
    styled(dark, { opacity: String(instant.dark) });
    if (stage) drawRoom(stage, viewpoint, explorers);
    drawn = now;
    redraws.dispatchEvent(new Event("viewed"));
  };
  /** The pose and the explorers of one instant come in separate calls, and are drawn once. */
  const redraw = () => {
    if (!queued) queueMicrotask(draw);
    queued = true;
  };
  const surface = attachSurface(element, () => {
    drawn = [];
    labels.remeasure();
    redraw();
  });
  showScene(instant.scene);
  redraw();

  return {
    hud: hud.element,
    element,
    eyes,
    state,
    surface,
    redraw,
    instant: () => instant,
    /** @param {Pose<SpatialScene>} next */
    show(next) {
      [pose, instant] = [next, instantAt(next)];
      redraw();
    },
    /** @param {Ghost[]} next */
    showGhosts(next) {
      ghosts = next;
      redraw();
    },
  };
}
