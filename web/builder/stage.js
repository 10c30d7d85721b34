/** The illustrated room, in which things are added, pressed and dragged. */

import { HEIGHT, WIDTH } from "../boards/escape/art/shapes.js";
import { boxOf, layOut } from "../boards/escape/layout.js";
import { drawRoom } from "../boards/escape/room.js";
import { drawIcon } from "../boards/escape/things.js";
import { canvas } from "../boards/geometry.js";
import { h, set, write } from "../lib/dom.js";
import { addThing, NEW_THINGS } from "./additions.js";
import { ARROWS, attachDrag } from "./drag.js";
import { keepingFocus } from "./focus.js";
import { labelOf, nounOf } from "./labels.js";
import { sceneOf, standAt } from "./scene.js";

/** How far an arrow key moves a thing, as a share of the room. */
const STEP = 0.02;
/** @type {Record<string, string>} */
const PURPOSES = {
  Object: "Furniture, which can be searched",
  Container: "It opens, holds things and can be locked",
  Item: "It can be carried and used",
  Document: "It can be read",
  Character: "Someone to talk to",
};

/** @param {RoomDraft} draft @param {() => void} added */
function drawPalette(draft, added) {
  const buttons = Object.entries(NEW_THINGS).map(([kind, [, { name, art }]]) => {
    const onclick = () => {
      draft.edit(() => (draft.selected = addThing(draft, kind)));
      added();
    };
    const noun = nounOf(kind);
    const label = `Add ${/^[AEIOU]/.test(noun) ? "an" : "a"} ${noun.toLowerCase()}`;
    const picture = drawIcon(art, /** @type {Thing} */ ({ kind: kind.toLowerCase(), name, art }));
    return h("button", { onclick, title: PURPOSES[kind], "aria-label": label }, picture, noun);
  });
  return h("div", "palette wrap-row", h("b", {}, "Add"), ...buttons);
}

/** @param {RoomDraft} draft @param {(part: DraftPart) => void} deletePart @param {() => void} added */
export function drawStage(draft, deletePart, added) {
  const room = drawRoom();
  const picture = set(canvas(WIDTH, HEIGHT, 0, room.backdrop, room.things, room.names), { role: "group" });
  const name = h("button", { class: "room-name", onclick: () => draft.room && draft.select(draft.room) });
  const frame = h("div", "room-picture", picture, name);
  const element = h(
    "section",
    { class: "room-stage panel", "aria-label": "The room" },
    frame,
    drawPalette(draft, added),
  );
  /** @type {Spot[]} */
  let spots = [];
  /** @type {(part: DraftPart) => string} */
  let markOf = () => "";
  let drawn = "";
  const partOf = (/** @type {string | undefined} */ id) =>
    /** @type {DraftPart} */ (draft.find(id, draft.format.unique_ids));
  const spotOf = (/** @type {HTMLElement} */ shape) =>
    /** @type {Spot} */ (spots.find(({ id }) => id === shape.dataset.thing));

  const show = () => {
    element.hidden = !draft.room;
    if (!draft.room) return;
    const scene = sceneOf(draft, draft.room);
    const label = labelOf(draft, draft.room);
    write(name, label);
    set(picture, { "aria-label": `Things in ${label}` });
    keepingFocus(picture, () => {
      if (drawn !== JSON.stringify(scene)) {
        [drawn, spots] = [JSON.stringify(scene), layOut(scene)];
        room.show(scene);
      }
      for (const shape of /** @type {NodeListOf<SVGElement>} */ (
        picture.querySelectorAll("[data-thing], [data-name]")
      )) {
        const id = shape.dataset.thing ?? shape.dataset.name;
        const part = partOf(id);
        const [isChosen, isHidden] = [part === draft.selected, !!part.get("hidden")];
        set(shape, { "data-mark": markOf(part), "data-hidden": isHidden, "data-chosen": isChosen });
        if (!shape.dataset.thing) continue;
        const facts = [labelOf(draft, part), isHidden && "hidden", markOf(part)].filter(Boolean).join(", ");
        set(shape, {
          role: "button",
          tabindex: 0,
          "data-key": id,
          "aria-label": facts,
          "aria-pressed": String(isChosen),
        });
      }
    });
  };
  /** @param {Spot} spot @param {Point} shift in the picture's units @param {string} [container] */
  const moveBy = ({ id, x, y }, [across, down], container) =>
    draft.edit(() => {
      const part = partOf(id);
      draft.selected = part;
      if (container) return part.set("in", container);
      if (draft.room && draft.find(part.get("in"), ["containers"])) part.set("in", draft.idOf(draft.room));
      return standAt(part, [x + across, y + down]);
    });

  attachDrag(frame, "[data-thing]", (shape) => {
    const spot = spotOf(shape);
    const toPicture = /** @type {DOMMatrix} */ (picture.getScreenCTM()).inverse();
    const scaled = (/** @type {Point} */ shift) => /** @type {Point} */ (shift.map((pixels) => pixels * toPicture.a));
    /** Only what can be picked up or read is put away by dropping it. @param {PointerEvent} event */
    const containerUnder = ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPicture);
      const holds = (/** @type {Box} */ [left, top, width, height]) =>
        x > left && x < left + width && y > top && y < top + height;
      if (!["item", "document"].includes(spot.thing.kind)) return undefined;
      return spots.findLast((other) => other.thing.kind === "container" && holds(boxOf(other)))?.id;
    };
    const redraw = () => {
      drawn = "";
      show();
    };
    return {
      press: () => draft.select(partOf(spot.id)),
      move(shift, event) {
        const [[across, down], target] = [scaled(shift), containerUnder(event)];
        set(shape, { transform: `translate(${spot.x + across} ${spot.y + down}) scale(${spot.scale})` });
        for (const other of /** @type {NodeListOf<SVGElement>} */ (
          picture.querySelectorAll("[data-thing], [data-name]")
        )) {
          if (other.dataset.name === spot.id) set(other, { transform: `translate(${across} ${down})` });
          set(other, { "data-target": !!target && other.dataset.thing === target });
        }
      },
      drop(shift, event) {
        drawn = "";
        moveBy(spot, scaled(shift), containerUnder(event));
      },
      cancel: redraw,
    };
  });
  picture.addEventListener("keydown", (event) => {
    const spot = spotOf(/** @type {HTMLElement} */ (event.target));
    const arrow = ARROWS[event.key];
    if (!spot || event.altKey || event.ctrlKey || event.metaKey) return;
    const part = partOf(spot.id);
    // The layout may draw a thing beside its own place, so steps count from that place.
    const from = {
      ...spot,
      x: ((spot.thing.x ?? Number.NaN) * WIDTH) / 100 || spot.x,
      y: ((spot.thing.y ?? Number.NaN) * HEIGHT) / 100 || spot.y,
    };
    if (arrow && !spot.thing.inside) moveBy(from, [arrow[1] * STEP * WIDTH, arrow[0] * STEP * HEIGHT]);
    else if (event.key === "Enter" || event.key === " ") {
      draft.select(part);
      added();
    } else if (event.key === "Delete" || event.key === "Backspace") deletePart(part);
    else return;
    event.preventDefault();
  });
  room.backdrop.addEventListener("click", () => name.click());
  draft.listen(show);
  show();
  return {
    element,
    /** @param {(part: DraftPart) => string} marks */
    showMarks(marks) {
      markOf = marks;
      show();
    },
  };
}
