/** A room of the draft as a scene, so that it is laid out and drawn as players will see it. */

import { HEIGHT, WIDTH } from "../boards/escape/art/shapes.js";
import { layOut } from "../boards/escape/layout.js";
import { clamp } from "../boards/geometry.js";
import { asList, asText } from "./json.js";
import { labelOf, lockOn, THINGS } from "./labels.js";

/** @param {RoomDraft} draft @param {DraftPart} part @returns {string} */
export function artName(draft, part) {
  const spec = draft.specAt(part, "art");
  return spec.enum?.includes(part.get("art")) ? part.get("art") : spec.default;
}

/** Its row and column on the map. @param {RoomDraft} draft @param {DraftPart} room */
export const cellOf = (draft, room) =>
  /** @type {Cell} */ ([0, 1].map((axis) => clamp(Math.round(asList(room.get("at"))[axis]) || 0, 0, lastCell(draft))));

/** The highest row or column. @param {RoomDraft} draft */
export const lastCell = (draft) => draft.specOfField("Room", "at").prefixItems?.[0].maximum ?? 0;

/** A container stands open, to show what is in it. @param {RoomDraft} draft @param {DraftPart} part @returns {Thing} */
export function thingOf(draft, part) {
  const [lock, id] = [lockOn(draft, part), draft.idOf(part)];
  const [x, y] = ["x", "y"].map((axis) =>
    Number.isFinite(part.get(axis)) ? clamp(part.get(axis), 0, 100) : undefined,
  );
  const isContainer = draft.kindOf(part) === "Container";
  return {
    kind: /** @type {Thing["kind"]} */ (draft.kindOf(part).toLowerCase()),
    name: labelOf(draft, part),
    art: artName(draft, part),
    x,
    y,
    where: "here",
    inside: draft.find(part.get("in"), ["containers"]) && part.get("in"),
    open: isContainer && draft.parts(...THINGS).some((other) => other.get("in") === id),
    lock: lock && (lock.has("code") ? "code" : "key"),
    rooms: [],
    done: [],
    moves: [],
  };
}

/** With the doors that lead to it. @param {RoomDraft} draft @param {DraftPart} room */
export const thingsIn = (draft, room) =>
  draft.parts(...THINGS).filter((part) => draft.roomOf(part) === room || part.get("to") === draft.idOf(room));

/** @param {RoomDraft} draft @param {DraftPart} room @returns {EscapeScene} */
export function sceneOf(draft, room) {
  // Of two things that a faulty file gives one id, only one can be drawn.
  const things = thingsIn(draft, room).filter((part) => draft.find(draft.idOf(part), draft.format.unique_ids) === part);
  return {
    family: "escape",
    story: { title: "", intro: "" },
    room: "shown",
    escaped: false,
    rooms: {
      shown: { name: labelOf(draft, room), text: asText(room.get("text")), art: artName(draft, room), at: [0, 0] },
    },
    things: Object.fromEntries(things.map((part) => [draft.idOf(part), thingOf(draft, part)])),
    clues: {},
    objectives: {},
  };
}

/** @param {DraftPart} thing @param {Point} foot in the picture's units */
export function standAt(thing, [x, y]) {
  thing.set("x", clamp(Math.round((100 * x) / WIDTH), 0, 100)).set("y", clamp(Math.round((100 * y) / HEIGHT), 0, 100));
}

/** Fixes a new thing as far from the others as it can be. Left to the page, it would move whenever its name changed. @param {RoomDraft} draft @param {DraftPart} thing */
export function standInFreePlace(draft, thing) {
  const room = draft.roomOf(thing);
  const spots = room ? layOut(sceneOf(draft, room)).filter((one) => !one.thing.inside) : [];
  const own = spots.find(({ id }) => id === draft.idOf(thing));
  if (!own) return;
  // A thing rises above its foot, so one that stands further back is nearly as much in the way.
  const gap = (/** @type {number} */ x) =>
    Math.min(WIDTH, ...spots.flatMap((one) => (one === own ? [] : Math.hypot(one.x - x, (one.y - own.y) / 2))));
  const places = Array.from({ length: 41 }, (_, at) => (WIDTH * (10 + 2 * at)) / 100);
  standAt(thing, [places.reduce((best, x) => (gap(x) > gap(best) ? x : best)), own.y]);
}
