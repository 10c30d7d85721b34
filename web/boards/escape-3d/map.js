/** The map, with each room to scale: what stands in the player's, where the player looks, and where its explorers are. */

import { fill, set, svg } from "../../lib/dom.js";
import { branchName, branchNumber } from "../../lib/format.js";
import { colourClass } from "../../lib/icons.js";
import { centreOfCell, drawMap } from "../escape/map.js";
import { path } from "../geometry.js";
import { advance, distance } from "./space.js";

const SIDE = 100;
/** @type {MapCell} */
const CELL = { pitch: [114, 114], size: [SIDE, SIDE], leastSpan: 1 };
/** A token's radius, as it is drawn before scaling. */
const TOKEN = 10;

/** @param {SpatialScene} scene @param {Point} at @returns {Point} */
function locate({ rooms, room, space }, [east, north]) {
  const [x, y] = centreOfCell(rooms[room].at, CELL);
  return [x + (east / space.size - 0.5) * SIDE, y - (north / space.size - 0.5) * SIDE];
}

/** Its point is at the origin, and it opens upwards. @param {number} angle @param {number} radius */
function cone(angle, radius) {
  const [x, y] = advance([0, 0], angle / 2, radius);
  return path("cone", `M0 0L${-x} ${-y}A${radius} ${radius} 0 0 1 ${x} ${-y}z`);
}

/** @param {number} view the angle that a player sees */
export function drawSpaceMap(view) {
  const [map, things, tokens] = [drawMap(CELL), svg("g", { class: "furniture" }), svg("g")];
  const lead = svg("g", { class: "player" }, cone(view, 34), svg("circle", { r: TOKEN * 0.6 }));
  const { element } = map;
  element.classList.add("to-scale");
  element.append(things, lead, tokens);
  /** @type {SpatialScene} */
  let shown;
  let [cells, rooms] = ["", ""];

  /** @param {SpatialScene} scene @param {Cell[]} others */
  const showRooms = (scene, others) => {
    [shown, cells] = [scene, String(others)];
    map.show(scene, others);
    rooms = element.getAttribute("aria-label") ?? "";
    const marks = Object.entries(scene.space.things).flatMap(([id, { at, radius }]) => {
      const [[cx, cy], { inside, kind }] = [locate(scene, at), scene.things[id]];
      return inside
        ? []
        : svg("circle", { class: kind, cx, cy, r: Math.max(3, (radius / scene.space.size) * SIDE * 0.8) });
    });
    fill(things, ...marks);
  };

  /** @param {SpatialScene} scene @param {Viewpoint} viewpoint @param {ExplorerInstant[]} explorers */
  const show = (scene, { at, heading }, explorers) => {
    const others = explorers.map((one) => one.scene.rooms[one.scene.room].at);
    if (scene !== shown || String(others) !== cells) showRooms(scene, others);
    // Tokens keep their size on the screen as the map takes in more rooms.
    const { width, height } = element.viewBox.baseVal;
    const scale = Math.max(width / 1.5, height) / 125;
    set(lead, { transform: `translate(${locate(scene, at)}) rotate(${heading}) scale(${Math.sqrt(scale)})` });
    /** @type {Point[]} */
    const taken = [];
    const drawn = explorers.map(({ branch, scene: theirs, viewpoint }) => {
      // Explorers set out from one spot, and would hide each other's numbers.
      const spot = locate(theirs, viewpoint.at);
      const tries = [
        spot,
        ...[90, 270, 0, 180, 45, 315, 135, 225].map((way) => advance(spot, way, 1.8 * TOKEN * scale)),
      ];
      const free = tries.find((one) => taken.every((other) => distance(one, other) >= 1.5 * TOKEN * scale)) ?? spot;
      taken.push(free);
      return svg(
        "g",
        { class: `token ${colourClass(branch)}`, transform: `translate(${free}) scale(${scale})` },
        set(cone(70, TOKEN * 2), { transform: `rotate(${viewpoint.heading})` }),
        svg("circle", { r: TOKEN }),
        svg("text", {}, String(branchNumber(branch))),
      );
    });
    if (drawn.length || tokens.firstChild) fill(tokens, ...drawn);
    const places = explorers.map(({ branch, scene: { rooms, room } }) => `${branchName(branch)}: ${rooms[room].name}.`);
    set(element, { "aria-label": [rooms, ...places].join(" ") });
  };
  return { element, show };
}
