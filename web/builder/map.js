/** The map, on which rooms and doors are drawn. */

import { path } from "../boards/geometry.js";
import { fill, h, set, styled, svg } from "../lib/dom.js";
import { addDoor, addRoom, isFree, makeSpaceAt } from "./additions.js";
import { ARROWS, attachDrag } from "./drag.js";
import { keepingFocus } from "./focus.js";
import { labelOf, lockOn } from "./labels.js";
import { cellOf } from "./scene.js";

/** In pixels: the distance between rooms, and the margin round their middles. */
const [ACROSS, DOWN, SIDE, TOP] = [152, 84, 98, 62];
const DIRECTIONS = { "left of": [0, -1], above: [-1, 0], "right of": [0, 1], below: [1, 0] };
const GLYPHS = {
  door: "M7 20V4h10v16M4 20h16M14 12v1",
  locked: "M6 11h12v9H6zM9 11V8a3 3 0 0 1 6 0v3",
  out: "M11 4H5v16h6M10 12h10M16 8l4 4-4 4",
  add: "M12 6v12M6 12h12",
};

/** @param {keyof typeof GLYPHS} name */
const glyph = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: GLYPHS[name] }));

/** @param {RoomDraft} draft @param {(part: DraftPart) => void} deletePart @param {() => void} added */
export function drawMap(draft, deletePart, added) {
  const plan = h("div", "plan");
  const help = h("p", "hint", "Press + to add a room or a door. Drag a room to move it, or onto another to join them.");
  const element = h("section", { class: "room-map panel", "aria-label": "Map" }, h("div", "plan-frame", plan), help);
  /** @type {(part: DraftPart) => string} */
  let markOf = () => "";
  /** @type {WeakMap<Element, DraftPart>} */
  const roomsByButton = new WeakMap();
  /** @param {Cell} cell */
  const roomAt = (cell) => draft.parts("Room").find((room) => String(cellOf(draft, room)) === String(cell));
  /** @param {DraftPart} room @param {number[]} step @returns {Cell} */
  const beside = (room, [down, across]) => [cellOf(draft, room)[0] + down, cellOf(draft, room)[1] + across];
  /** @param {DraftPart} room @param {Cell} cell */
  const moveRoom = (room, cell) =>
    draft.edit(() => {
      draft.selected = room;
      if (cell.every((line) => line >= -1) && isFree(draft, cell)) room.set("at", makeSpaceAt(draft, cell));
    });
  /** @param {() => DraftPart} make */
  const add = (make) => {
    draft.edit(() => (draft.selected = make()));
    added();
  };

  /** @param {DraftPart} part */
  const marksOf = (part) => ({
    "aria-label": [labelOf(draft, part), lockOn(draft, part) && "locked", markOf(part)].filter(Boolean).join(", "),
    "aria-pressed": String(part === draft.selected),
    "data-mark": markOf(part),
    "data-hidden": !!part.get("hidden"),
    "data-shown": part === draft.room,
  });

  const draw = () => {
    const rooms = draft.parts("Room");
    const cells = rooms.map((room) => cellOf(draft, room));
    const [[top, bottom], [left, right]] = [0, 1].map((axis) => {
      const lines = cells.length ? cells.map((cell) => cell[axis]) : [0];
      return [Math.min(...lines), Math.max(...lines)];
    });
    /** @param {number[]} cell @returns {Point} */
    const pointOf = ([row, col]) => [SIDE + (col - left) * ACROSS, TOP + (row - top) * DOWN];
    const [width, height] = [2 * SIDE + (right - left) * ACROSS, 2 * TOP + (bottom - top) * DOWN];
    /** The points that have a button. @type {Set<string>} */
    const used = new Set(cells.map((cell) => String(pointOf(cell))));
    /** @param {HTMLElement} button @param {Point} point */
    const placed = (button, [x, y]) => {
      used.add(String([x, y]));
      return styled(button, { left: `${x}px`, top: `${y}px` });
    };
    /** @param {DraftPart} part @param {string} name the class @param {Child[]} content */
    const partButton = (part, name, ...content) => {
      const attributes = { class: name, title: labelOf(draft, part), "data-key": draft.idOf(part), ...marksOf(part) };
      return h("button", { ...attributes, onclick: () => draft.select(part) }, ...content);
    };

    const roomButtons = rooms.map((room, at) => {
      const start = draft.root.get("start") === draft.idOf(room) && h("small", {}, "Start");
      const button = partButton(room, "map-room", start, h("span", "line-clamp", labelOf(draft, room)));
      roomsByButton.set(button, room);
      return placed(button, pointOf(cells[at]));
    });
    /** @type {SVGElement[]} */
    const lines = [];
    const doors = draft.parts("Exit").toSorted((one, other) => Number(!one.get("to")) - Number(!other.get("to")));
    const doorButtons = doors.flatMap((door) => {
      const [from, to] = ["in", "to"].map((key) => draft.find(door.get(key), ["rooms"]));
      if (!from) return [];
      const [x, y] = pointOf(cellOf(draft, from));
      const [farX, farY] = to ? pointOf(cellOf(draft, to)) : [x, y];
      // A way out, or a second door, takes a corner, where no other button goes.
      const corners = [
        [1, -1],
        [1, 1],
        [-1, -1],
        [-1, 1],
      ].map(([across, down]) => [x + (across * ACROSS) / 2, y + (down * DOWN) / 2]);
      const crowding = (/** @type {number[]} */ [left, top]) =>
        cells.map(pointOf).filter((room) => Math.abs(room[0] - left) < ACROSS && Math.abs(room[1] - top) < DOWN).length;
      corners.sort((one, other) => crowding(one) - crowding(other));
      const points = /** @type {Point[]} */ ([[(x + farX) / 2, (y + farY) / 2], ...corners]);
      const point = points.find((one) => !used.has(String(one))) ?? points[1];
      const isLocked = !!lockOn(draft, door);
      lines.push(path(isLocked ? "locked" : "", `M${x} ${y}L${point}${to ? `L${farX} ${farY}` : ""}`));
      return placed(
        partButton(
          door,
          `map-door${door.get("to") ? "" : " way-out"}`,
          glyph(isLocked ? "locked" : door.get("to") ? "door" : "out"),
        ),
        point,
      );
    });
    const shown = draft.room;
    const addButtons = Object.entries(shown ? DIRECTIONS : {}).flatMap(([words, [down, across]]) => {
      if (!shown) return [];
      const cell = beside(shown, [down, across]);
      const [point, other] = [pointOf(beside(shown, [down / 2, across / 2])), roomAt(cell)];
      if (used.has(String(point)) || !(other || isFree(draft, cell))) return [];
      const label = other ? `Add a door to ${labelOf(draft, other)}` : `Add a room ${words} ${labelOf(draft, shown)}`;
      const onclick = () => add(() => (other ? addDoor(draft, shown, other) : addRoom(draft, cell, shown)));
      return placed(h("button", { class: "map-add", "aria-label": label, title: label, onclick }, glyph("add")), point);
    });
    styled(plan, { width: `${width}px`, height: `${height}px` });
    fill(
      plan,
      svg("svg", { class: "ways", width, height, "aria-hidden": "true" }, ...lines),
      ...roomButtons,
      ...addButtons,
      ...doorButtons,
    );
  };
  const show = () => {
    element.hidden = !draft.room;
    keepingFocus(plan, draw);
  };
  const scrollToRoom = () => {
    const [button, frame] = [
      /** @type {HTMLElement | null} */ (plan.querySelector("[data-shown]")),
      plan.parentElement,
    ];
    if (button && frame)
      frame.scrollTo(button.offsetLeft - frame.clientWidth / 2, button.offsetTop - frame.clientHeight / 2);
  };

  attachDrag(plan, ".map-room", (button) => {
    const room = /** @type {DraftPart} */ (roomsByButton.get(button));
    return {
      press: () => draft.select(room),
      move: ([x, y]) => styled(button, { transform: `translate(${x}px, ${y}px)`, zIndex: "2" }),
      drop([x, y]) {
        const cell = beside(room, [Math.round(y / DOWN), Math.round(x / ACROSS)]);
        const other = roomAt(cell);
        if (other && other !== room) add(() => addDoor(draft, room, other));
        else moveRoom(room, cell);
      },
      cancel: show,
    };
  });
  plan.onkeydown = (event) => {
    const [room, arrow] = [roomsByButton.get(/** @type {Element} */ (event.target)), ARROWS[event.key]];
    if (!room || event.altKey || event.ctrlKey || event.metaKey) return;
    if (arrow) moveRoom(room, beside(room, arrow));
    else if (event.key === "Delete" && draft.parts("Room").length > 1) deletePart(room);
    else return;
    event.preventDefault();
  };
  let lastRoom = "";
  const follow = () => {
    show();
    const room = String(draft.room && cellOf(draft, draft.room));
    if (room !== lastRoom) requestAnimationFrame(scrollToRoom);
    lastRoom = room;
  };
  draft.listen(follow);
  follow();
  return {
    element,
    /** @param {(part: DraftPart) => string} marks */
    showMarks(marks) {
      markOf = marks;
      // Not drawn again, since a check may be answered in the middle of a press or a drag.
      for (const button of /** @type {NodeListOf<HTMLElement>} */ (plan.querySelectorAll("[data-key]"))) {
        const part = roomsByButton.get(button) ?? draft.find(button.dataset.key, ["exits"]);
        if (part) set(button, marksOf(part));
      }
    },
  };
}
