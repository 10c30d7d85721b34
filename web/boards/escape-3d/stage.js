/** A room drawn with WebGL. Only this module and its models import three.js. */

import { isOpen } from "../escape/things.js";
import { clamp, ease } from "../geometry.js";
import { assemble, boundsOf, discard, moved } from "./models/kit.js";
import { buildRoom, ROOMS } from "./models/rooms.js";
import { buildExplorer, buildThing, HAND_SIZE, isSmall, modelOf } from "./models/things.js";
import { advance, bearing, CAMERA_ANGLE, DEGREE, distance, offCentre } from "./space.js";
import * as THREE from "./vendor/three.module.js";

const EYE = 1.55;
/** In degrees: the camera's tallest angle, its pitch when nothing is near, and its lowest unless it is dragged. */
const [TALLEST, LEVEL, STEEPEST] = [74, -6, -25];
/** A label sits no lower, which would hide a rug, and no higher. */
const [LOWEST_LABEL, HIGHEST_LABEL] = [0.35, 2.3];
/** What is in a container stands in rows of so many. */
const ROW = 3;

/** @typedef {{key: string, group: THREE.Group, at: Point, bounds: THREE.Box3, top: number, inside: boolean, watches: boolean}} Standing */

/** @param {THREE.Object3D} object @param {Point} at @param {number} facing */
function place(object, [east, north], facing) {
  object.position.set(east, 0, -north);
  object.rotation.y = Math.PI - facing * DEGREE;
  object.updateMatrixWorld();
}

/** How far behind a thing the wall is. @param {Placement} placement @param {number} size */
function toWall({ at, facing }, size) {
  const [east, north] = advance([0, 0], facing, 1);
  const [along, towards] = Math.abs(east) > Math.abs(north) ? [at[0], east] : [at[1], north];
  return towards > 0 ? along : size - along;
}

/** The camera looks down at what is low and just ahead. @param {Viewpoint} viewpoint @param {Standing[]} things */
function pitchAt(viewpoint, things) {
  let [sum, weights] = [0, 0];
  for (const { at, bounds, top } of things) {
    const far = distance(viewpoint.at, at);
    const nearness = ease(clamp((3.6 - far) / 1.4, 0, 1)) * ease(clamp((far - 0.3) / 0.7, 0, 1));
    const weight = nearness * ease(clamp(1.2 - offCentre(viewpoint, at) / 28, 0, 1));
    sum +=
      weight *
      (0.75 * (Math.atan2(Math.max((bounds.min.y + top) / 2, top - 0.75) - EYE, Math.max(far, 1.4)) / DEGREE) - LEVEL);
    weights += weight;
  }
  return Math.max(STEEPEST, LEVEL + sum / Math.max(1, weights)) + (viewpoint.tilt ?? 0);
}

/** @param {HTMLCanvasElement} canvas @param {WebGL2RenderingContext} context */
export function createStage(canvas, context) {
  const renderer = new THREE.WebGLRenderer({ canvas, context });
  const [world, camera] = [new THREE.Scene(), new THREE.PerspectiveCamera(60, 1, 0.1, 120)];
  const materials = {
    lit: new THREE.MeshLambertMaterial({ vertexColors: true }),
    bright: new THREE.MeshBasicMaterial({ vertexColors: true }),
    haze: new THREE.MeshBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  };
  const marked = new THREE.MeshLambertMaterial({ vertexColors: true, emissive: "#3d3012" });
  const lamp = new THREE.PointLight("#fff", 3.1, 0, 0.45);
  // A weak light goes with the player, so that a thing with its back to the lamp can still be made out.
  const torch = new THREE.DirectionalLight("#fff", 0.55);
  camera.rotation.order = "YXZ";
  world.add(new THREE.HemisphereLight("#e9e4ff", "#9a8892", 1.45), lamp, torch);
  renderer.setClearColor("#171d4a");

  /** @type {{key: string, group: THREE.Group} | undefined} */
  let room;
  /** @type {Map<string, Standing>} */
  let things = new Map();
  /** @type {Map<string, THREE.Group>} */
  const explorers = new Map();
  const size = new THREE.Vector2();

  /** @param {string} art @param {number} side */
  const showRoom = (art, side) => {
    const key = `${art} ${side}`;
    if (room?.key === key) return;
    if (room) discard(room.group);
    room = { key, group: assemble(buildRoom(art, side), materials) };
    room.group.position.set(side / 2, 0, -side / 2);
    lamp.position.set(side / 2, 2.6, -side / 2);
    lamp.color.set(ROOMS[art]?.light ?? "#ffe9c8");
    world.add(room.group);
  };

  /** @param {SpatialScene} scene */
  const showThings = ({ things: known, space }) => {
    const [before, ids] = [things, Object.keys(space.things)];
    things = new Map();
    /** A thing, and then all that is in it. @param {string} id @param {number[]} shift from where the scene has it */
    const stand = (id, shift) => {
      const [thing, placement] = [known[id], space.things[id]];
      const { at, facing, lift } = placement;
      const key = JSON.stringify([thing.name, isOpen(thing), thing.lock, thing.inside, at, facing, lift, shift]);
      let standing = before.get(id);
      if (standing?.key === key) before.delete(id);
      else {
        const parts = moved(
          shift[0],
          shift[1],
          shift[2],
          buildThing(id, thing, placement, toWall(placement, space.size)),
        );
        const [bounds, group] = [boundsOf(parts), assemble(parts, materials)];
        place(group, at, facing);
        // People, and small things that stand alone, turn to the player, since a page is nothing from its edge.
        const watches =
          !thing.inside && !lift && thing.open === undefined && (thing.art === "person" || isSmall(thing));
        world.add(Object.assign(group, { name: id }));
        standing = {
          key,
          group,
          at,
          bounds,
          top: bounds.max.y,
          inside: !!thing.inside,
          watches,
        };
      }
      things.set(id, standing);
      const contents = ids.filter((other) => known[other].inside === id);
      const { min, max } = standing.bounds;
      const mouth = !thing.inside && thing.kind !== "item" && modelOf(thing).mouth;
      const [y, z] = mouth
        ? [lift + mouth[0], min.z + mouth[1]]
        : [Math.min(max.y, 1.3), max.y > 1.3 ? max.z + 0.2 : (min.z + max.z) / 2];
      for (const [i, other] of contents.entries()) {
        const row = Math.floor(i / ROW);
        const column = (i % ROW) - (Math.min(ROW, contents.length - row * ROW) - 1) / 2;
        stand(other, [shift[0] + column * HAND_SIZE * 1.1, y + row * HAND_SIZE * 1.1, z]);
      }
      const own = (!isSmall(thing) && !lift && modelOf(thing).top) || max.y;
      standing.top = clamp(Math.max(own, contents.length && y + HAND_SIZE), LOWEST_LABEL, HIGHEST_LABEL);
    };
    for (const id of ids) if (!known[id].inside) stand(id, [0, 0, 0]);
    for (const { group } of before.values()) discard(group);
  };

  /** @param {THREE.Vector3} point @returns {Anchor | undefined} */
  const project = (point) => {
    const far = Math.hypot(point.x - camera.position.x, point.z - camera.position.z);
    const { x, y, z } = point.project(camera);
    if (Math.abs(z) > 1 || Math.abs(x) > 1 || y < -1) return undefined;
    return { x: ((x + 1) / 2) * size.x, y: ((1 - y) / 2) * size.y, distance: far };
  };

  return {
    /** @param {number} width @param {number} height @param {number} density pixels to draw for each of the page's */
    resize(width, height, density) {
      size.set(width, height);
      renderer.setDrawingBufferSize(width, height, density);
      camera.aspect = width / height;
      camera.fov = Math.min(TALLEST, (2 * Math.atan(Math.tan((CAMERA_ANGLE / 2) * DEGREE) / camera.aspect)) / DEGREE);
      camera.updateProjectionMatrix();
    },
    /** @param {SpatialScene} scene */
    showScene(scene) {
      showRoom(scene.rooms[scene.room].art, scene.space.size);
      showThings(scene);
    },
    /** @param {{branch: string, viewpoint: Viewpoint}[]} present @param {(branch: string) => string} colourOf */
    showExplorers(present, colourOf) {
      for (const [branch, group] of explorers) {
        if (present.some((one) => one.branch === branch)) continue;
        discard(group);
        explorers.delete(branch);
      }
      for (const { branch, viewpoint } of present) {
        const group = explorers.get(branch) ?? assemble(buildExplorer(colourOf(branch)), materials);
        explorers.set(branch, group);
        place(group, viewpoint.at, viewpoint.heading);
        world.add(group);
      }
    },
    /** @param {Viewpoint} viewpoint @param {(string | undefined)[]} lit the things to pick out */
    draw(viewpoint, lit) {
      const loose = [...things.values()].filter(({ inside }) => !inside);
      camera.position.set(viewpoint.at[0], EYE, -viewpoint.at[1]);
      camera.rotation.set(pitchAt(viewpoint, loose) * DEGREE, -viewpoint.heading * DEGREE, 0);
      const [east, north] = advance([0, 0], viewpoint.heading + 160, 1);
      torch.position.set(east, 0.35, -north);
      for (const [id, { group, at, watches }] of things) {
        if (watches) place(group, at, bearing(at, viewpoint.at));
        const mesh = /** @type {THREE.Mesh | undefined} */ (group.children.find(({ name }) => name === "lit"));
        if (mesh) mesh.material = lit.includes(id) ? marked : materials.lit;
      }
      renderer.render(world, camera);
    },
    /** Whether a taller thing stands in front of it, as last drawn. @param {string} id */
    isCovered(id) {
      const { group, bounds, top, at } = /** @type {Standing} */ (things.get(id));
      const target = group.localToWorld(bounds.getCenter(new THREE.Vector3()).setY(top - 0.1));
      const sight = new THREE.Ray(camera.position, target.clone().sub(camera.position).normalize());
      return [...things.values()].some((other) => {
        if (distance(other.at, at) < 1) return false;
        const core = other.bounds.clone().expandByVector(new THREE.Vector3(-0.12, 0, -0.12));
        const hit = sight
          .clone()
          .applyMatrix4(other.group.matrixWorld.clone().invert())
          .intersectBox(core, new THREE.Vector3());
        return !!hit && other.group.localToWorld(hit).distanceTo(camera.position) < target.distanceTo(camera.position);
      });
    },
    /** The top of a thing, as last drawn. @param {string} id */
    anchorOf(id) {
      const one = things.get(id);
      if (!one) return undefined;
      const [foot, top] = [one.bounds.min.y, one.top].map((y) =>
        project(one.group.localToWorld(one.bounds.getCenter(new THREE.Vector3()).setY(y))),
      );
      return foot && foot.y < 0 ? undefined : top;
    },
    /** @param {string} branch */
    anchorOfExplorer: (branch) =>
      project(/** @type {THREE.Group} */ (explorers.get(branch)).position.clone().setY(1.35)),
    /** The thing at a pixel. One that is hit comes before one that is only close. @param {number} x @param {number} y */
    thingAt(x, y) {
      const caster = new THREE.Raycaster();
      caster.setFromCamera(new THREE.Vector2((2 * x) / size.x - 1, 1 - (2 * y) / size.y), camera);
      const all = [...things.values()];
      const solids = all.flatMap(({ group }) => group.children.filter(({ name }) => name !== "haze"));
      const close = (/** @type {Standing} */ { group, bounds }) =>
        caster.ray.intersectsBox(bounds.clone().applyMatrix4(group.matrixWorld));
      const held = all.find((one) => one.inside && close(one));
      return (held?.group ?? caster.intersectObjects(solids, false)[0]?.object.parent ?? all.find(close)?.group)?.name;
    },
    release() {
      renderer.dispose();
      if (!context.isContextLost()) renderer.forceContextLoss();
    },
  };
}
