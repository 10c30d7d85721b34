/**
 * The solids that rooms and things are built from, in metres. Each takes its colour first, and stands on its `y`.
 * A model faces +z. All its parts become one mesh for each finish, so a room is a few dozen draw calls.
 */

import { DEGREE } from "../space.js";
import * as THREE from "../vendor/three.module.js";

/** @param {string} colour @param {THREE.BufferGeometry} geometry @returns {Part} */
const part = (colour, geometry) => ({ colour, geometry, finish: "lit" });

/** @param {Parts} parts @returns {Part[]} */
const flatten = (parts) => (Array.isArray(parts) ? parts.flatMap(flatten) : parts ? [parts] : []);

/** @param {string} colour @param {number} width @param {number} height @param {number} depth */
export const block = (colour, width, height, depth, x = 0, y = 0, z = 0) =>
  part(colour, new THREE.BoxGeometry(width, height, depth).translate(x, y + height / 2, z));

/** It has a front and no depth. @param {string} colour @param {number} width @param {number} height */
export const panel = (colour, width, height, x = 0, y = 0, z = 0) =>
  part(colour, new THREE.PlaneGeometry(width, height).translate(x, y + height / 2, z));

/** An upright cylinder, or a cone. @param {string} colour @param {number} radius @param {number} height */
export const tube = (colour, radius, height, x = 0, y = 0, z = 0, top = radius) =>
  part(colour, new THREE.CylinderGeometry(top, radius, height, 14).translate(x, y + height / 2, z));

/** By its centre. @param {string} colour @param {number} radius */
export const ball = (colour, radius, x = 0, y = 0, z = 0, tall = 1, deep = 1) =>
  part(
    colour,
    new THREE.SphereGeometry(radius, radius < 0.07 ? 7 : 12, radius < 0.07 ? 5 : 8)
      .scale(1, tall, deep)
      .translate(x, y, z),
  );

/** By its centre, and facing the front. @param {string} colour @param {number} radius @param {number} depth */
export const disc = (colour, radius, depth, x = 0, y = 0, z = 0) =>
  part(colour, new THREE.CylinderGeometry(radius, radius, depth, 20).rotateX(Math.PI / 2).translate(x, y, z));

/** By its centre, and facing the front. An arc starts at the right. @param {string} colour @param {number} radius @param {number} thick */
export const ring = (colour, radius, thick, x = 0, y = 0, z = 0, arc = 360) =>
  part(colour, new THREE.TorusGeometry(radius, thick, 6, radius > 1 ? 56 : 18, arc * DEGREE).translate(x, y, z));

/** @param {string} colour @param {number} radius @param {number[]} from @param {number[]} to */
export function rod(colour, radius, from, to, tip = radius) {
  const way = new THREE.Vector3().fromArray(to).sub(new THREE.Vector3().fromArray(from));
  const geometry = new THREE.CylinderGeometry(tip, radius, way.length(), radius < 0.06 ? 6 : 12)
    .translate(0, way.length() / 2, 0)
    .applyQuaternion(new THREE.Quaternion().setFromUnitVectors(new THREE.Vector3(0, 1, 0), way.normalize()));
  return part(colour, geometry.translate(from[0], from[1], from[2]));
}

/** An outline of x and y in turn, drawn forwards from `z`. @param {string} colour @param {number[]} outline */
export function slab(colour, outline, depth = 0.02, z = 0) {
  const shape = new THREE.Shape(times(outline.length / 2, (i) => new THREE.Vector2().fromArray(outline, 2 * i)));
  return part(colour, new THREE.ExtrudeGeometry(shape, { depth, bevelEnabled: false }).translate(0, 0, z));
}

/** A shape turned about the y axis, from radii and heights in turn. @param {string} colour @param {number[]} profile */
export function turning(colour, profile, sides = 14) {
  const points = times(profile.length / 2, (i) => new THREE.Vector2().fromArray(profile, 2 * i));
  return part(colour, new THREE.LatheGeometry(points, sides));
}

/** A patch of light or shade that faces the front and fades to its edge. @param {string} colour @param {number} opacity @param {number} radius */
export function haze(colour, opacity, radius, x = 0, y = 0, z = 0) {
  const geometry = new THREE.RingGeometry(0, radius, 20, 4).translate(x, y, z);
  const opacityAt = (/** @type {number} */ vertex) => opacity * [1, 0.8, 0.42, 0.12, 0][Math.floor(vertex / 21)];
  return /** @type {Part} */ ({ colour, geometry, finish: "haze", opacityAt });
}

/** A band of shade that is darkest along its foot. @param {number} width @param {number} height @param {number} opacity */
export const shade = (width, height, opacity, z = 0) =>
  /** @type {Part} */ ({
    ...panel("#0a081c", width, height, 0, 0, z),
    finish: "haze",
    opacityAt: (vertex) => (vertex < 2 ? 0 : opacity),
  });

/** @param {Parts} parts @param {(geometry: THREE.BufferGeometry) => unknown} change */
function changed(parts, change) {
  const all = flatten(parts);
  for (const { geometry } of all) change(geometry);
  return all;
}

/** @param {number} x @param {number} y @param {number} z @param {Parts[]} parts */
export const moved = (x, y, z, ...parts) => changed(parts, (geometry) => geometry.translate(x, y, z));
/** @param {number} factor @param {Parts[]} parts */
export const scaled = (factor, ...parts) => changed(parts, (geometry) => geometry.scale(factor, factor, factor));
/** About the x axis: the top comes forward. @param {number} degrees @param {Parts[]} parts */
export const tipped = (degrees, ...parts) => changed(parts, (geometry) => geometry.rotateX(degrees * DEGREE));
/** About the y axis: the front goes right. @param {number} degrees @param {Parts[]} parts */
export const swung = (degrees, ...parts) => changed(parts, (geometry) => geometry.rotateY(degrees * DEGREE));
/** About the z axis: the top goes left. @param {number} degrees @param {Parts[]} parts */
export const leant = (degrees, ...parts) => changed(parts, (geometry) => geometry.rotateZ(degrees * DEGREE));
/** What faced the front now lies on its back. @param {number} y @param {Parts[]} parts */
export const laid = (y, ...parts) => moved(0, y, 0, tipped(-90, parts));
/** They keep their colour in any light. @param {Parts[]} parts @returns {Part[]} */
export const bright = (...parts) => flatten(parts).map((one) => ({ ...one, finish: "bright" }));

/** @template T @param {number} count @param {(index: number) => T} make */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** For the left and the right. @template T @param {(side: number) => T} make */
export const pair = (make) => [make(-1), make(1)];
/** From 0 to 1, and the same each time. @param {number} seed */
export const scatter = (seed) => Math.abs(Math.sin(seed * 12.9898 + 4.1) * 43758.5453) % 1;

/** @param {Parts} parts */
export function boundsOf(parts) {
  const bounds = new THREE.Box3();
  for (const { geometry, finish } of flatten(parts))
    if (finish !== "haze") bounds.union(new THREE.Box3().setFromBufferAttribute(positionsOf(geometry)));
  return bounds;
}

/** @param {THREE.BufferGeometry} geometry */
const positionsOf = (geometry) => /** @type {THREE.BufferAttribute} */ (geometry.attributes.position);

/** @param {Part[]} parts */
function merge(parts) {
  /** @type {number[][]} */
  const [positions, normals, colours, indices] = [[], [], [], []];
  for (const { geometry, colour, opacityAt } of parts) {
    const [first, { r, g, b }, { count, array }] = [
      positions.length / 3,
      new THREE.Color(colour),
      positionsOf(geometry),
    ];
    positions.push(...array);
    normals.push(...geometry.attributes.normal.array);
    for (let vertex = 0; vertex < count; vertex++) colours.push(r, g, b, opacityAt?.(vertex) ?? 1);
    for (const vertex of geometry.index?.array ?? times(count, (i) => i)) indices.push(first + vertex);
  }
  return new THREE.BufferGeometry()
    .setAttribute("position", new THREE.Float32BufferAttribute(positions, 3))
    .setAttribute("normal", new THREE.Float32BufferAttribute(normals, 3))
    .setAttribute("color", new THREE.Float32BufferAttribute(colours, 4))
    .setIndex(indices);
}

/** @param {Parts} parts @param {Record<Part["finish"], THREE.Material>} materials */
export function assemble(parts, materials) {
  const [all, group] = [flatten(parts), new THREE.Group()];
  for (const name of new Set(all.map(({ finish }) => finish))) {
    const mesh = new THREE.Mesh(merge(all.filter(({ finish }) => finish === name)), materials[name]);
    group.add(Object.assign(mesh, { name }));
  }
  return group;
}

/** Frees what `assemble` made. @param {THREE.Object3D} group */
export function discard(group) {
  group.removeFromParent();
  for (const mesh of group.children) /** @type {THREE.Mesh} */ (mesh).geometry.dispose();
}
