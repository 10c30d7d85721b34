/** Turning and walking in words, beside the ordinary actions. */

import * as flat from "../escape/action-text.js";
import { compassPoint } from "./space.js";

const NUMBER = String.raw`-?\d+(?:\.\d+)?`;
const MOTION = new RegExp(
  String.raw`^(turn (left|right) \d+|look ((north|south)(-east|-west)?|east|west|\d+)|go to [\w-]+|move to ${NUMBER} ${NUMBER}( facing \d+)?|options)$`,
);
const LIST = new Intl.ListFormat("en-GB");

/** Whether a move changes only where the player is and what it sees. @param {string} move */
export const isMotion = (move) => MOTION.test(move);

/** @param {SpatialScene} scene before or after it @param {string} move */
export function nameMove(scene, move) {
  if (!isMotion(move)) return flat.nameAction(scene, move);
  const [verb, first, second, y, , facing] = move.split(" ");
  if (verb === "options") return "Ask what can be done";
  if (verb === "turn") return second === "180" ? "Turn round" : `Turn ${first} ${second}°`;
  if (verb === "look") return `Look ${/\d/.test(first) ? compassPoint(Number(first)) : first}`;
  if (verb === "go") return `Walk to ${flat.mention(scene, second)}`;
  const [east, north] = [second, y].map((metres) => Number(metres) - scene.space.size / 2);
  const middle = Math.hypot(east, north) < scene.space.size / 5;
  const part = middle ? "middle" : compassPoint((Math.atan2(east, north) * 180) / Math.PI);
  return `Move to the ${part} of the room${facing ? `, facing ${compassPoint(Number(facing))}` : ""}`;
}

/** The names of the things that pass a test, without what is inside them. @param {SpatialScene} scene @param {"in_view" | "near"} test */
function listThings(scene, test) {
  const ids = Object.keys(scene.space.things).filter((id) => scene.space.things[id][test] && !scene.things[id].inside);
  return LIST.format(ids.map((id) => flat.mention(scene, id))) || "nothing";
}

/** The move that led to a scene. @param {SpatialScene} scene @returns {MoveDescription | undefined} */
export function describeMove(scene) {
  const { last } = scene;
  if (!last || !isMotion(last.move)) return flat.describeLast(scene);
  const reaching = /^(options|go)/.test(last.move);
  return {
    action: nameMove(scene, last.move),
    outcome: reaching ? `In reach: ${listThings(scene, "near")}.` : `In view: ${listThings(scene, "in_view")}.`,
    finds: last.found.flatMap((id) => (flat.lookup(scene.things, id) ? `Seen: ${scene.things[id].name}` : [])),
  };
}

/** `go to THING` names its thing where `go EXIT` does. @param {SpatialScene} scene @param {string} move @param {string} reason */
export const explainRefusal = (scene, move, reason) =>
  flat.explainRefusal(scene, move.replace(/^go to /, "go "), reason);
