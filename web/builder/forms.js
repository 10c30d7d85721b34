/** The form of each kind of part. */

import { h } from "../lib/dom.js";
import { addDoor, addRoom, addThing } from "./additions.js";
import {
  artField,
  bound,
  checkField,
  editButton,
  hint,
  menu,
  menuField,
  nameField,
  numberBox,
  partButton,
  partEntries,
  referenceField,
  referencesField,
  section,
  textField,
} from "./fields.js";
import { changesSection, findingFields, sourcesField } from "./finding-fields.js";
import { asList } from "./json.js";
import { actionName, labelOf } from "./labels.js";
import { mysteryForm } from "./mystery-form.js";
import { referencesTo } from "./references.js";
import { cellOf, lastCell, thingsIn } from "./scene.js";
import { secretForm } from "./secret-form.js";
import { lockFields, thingForm } from "./thing-form.js";

/** @typedef {(draft: RoomDraft, part: DraftPart) => Child[]} Form */

/** @type {Form} */
const storyForm = (draft, story) => [
  textField(draft, "Title", story, "title", { noSecrets: true }),
  textField(draft, "Summary, for lists of levels", story, "blurb", { noSecrets: true }),
  textField(draft, "Opening text", story, "intro"),
  referenceField(draft, "Players start in", story, "start"),
  !draft.room &&
    bound(
      editButton(draft, "Add a room", () => addRoom(draft, [0, 0])),
      story,
      "rooms",
    ),
  hint("Press anything in the room or on the map to change it. Add things with the buttons under the room."),
];

/** @type {Form} */
function roomForm(draft, room) {
  const others = partEntries(draft, ["rooms"], (to) => (draft.selected = addDoor(draft, room, to))).filter(
    ({ part }) => part !== room,
  );
  const doors = thingsIn(draft, room).filter((thing) => draft.kindOf(thing) === "Exit");
  const position = ["Row", "Column"].map((label, axis) =>
    numberBox(draft, label, { minimum: 1, maximum: lastCell(draft) + 1 }, cellOf(draft, room)[axis] + 1, (line = 1) =>
      room.set("at", cellOf(draft, room).with(axis, line - 1)),
    ),
  );
  return [
    nameField(draft, "Name", room, "name"),
    textField(draft, "Description", room, "text"),
    artField(draft, room),
    draft.root.get("start") === draft.idOf(room)
      ? hint("Players start here.")
      : editButton(draft, "Start here", () => draft.root.set("start", draft.idOf(room))),
    section(
      "Doors",
      doors.length > 0 && h("p", "wrap-row", ...doors.map((door) => partButton(draft, door))),
      h(
        "div",
        "fields",
        others.length > 0 && menu(draft, "Add a door to", others, "Add a door to…"),
        bound(
          editButton(draft, "Add a way out", () => (draft.selected = addDoor(draft, room))),
          draft.root,
          "exits",
        ),
      ),
    ),
    changesSection(draft, room),
    bound(section("On the map", h("div", "fields", ...position)), room, "at"),
  ];
}

/** @type {Form} */
function clueForm(draft, clue) {
  const users = referencesTo(draft, clue).filter(({ key }) => key !== "reveals");
  const named = (/** @type {DraftPart} */ part) => {
    const subject = /** @type {DraftPart} */ (
      draft.along(draft.placeOf(part)).find((one, at) => at && draft.kindOf(one))
    );
    return draft.kindOf(part) === "Line" ? actionName(draft, part) : labelOf(draft, subject);
  };
  return [
    nameField(draft, "Name", clue, "name"),
    textField(draft, "What goes in the player’s notebook", clue, "text"),
    sourcesField(draft, "Revealed by", clue, "reveals"),
    checkField(draft, "It is a red herring", clue, "red_herring"),
    users.length > 0 &&
      section("Needed for", h("p", "wrap-row", ...users.map(({ part }) => partButton(draft, part, named(part))))),
  ];
}

/** @type {Form} */
const useForm = (draft, use) => [
  h(
    "div",
    "fields",
    referenceField(draft, "The player uses", use, "item", { makers: [["A new item", () => addThing(draft, "Item")]] }),
    referenceField(draft, "On", use, "on"),
  ),
  ...findingFields(draft, use, "What happens", "It"),
];

/** @type {Form} */
function combinationForm(draft, combination) {
  const pair = () => [0, 1].map((at) => asList(combination.get("items"))[at] ?? "");
  const menus = ["The player combines", "With"].map((label, at) => {
    const entries = partEntries(draft, ["items"], (item) =>
      combination.set("items", pair().with(at, draft.idOf(item))),
    );
    return menuField(
      draft,
      label,
      entries.map((entry) => ({ ...entry, chosen: draft.idOf(entry.part) === pair()[at] })),
    );
  });
  return [
    bound(h("div", "fields", ...menus), combination, "items"),
    ...findingFields(draft, combination, "What happens", "It"),
  ];
}

/** @type {Form} */
const objectiveForm = (draft, objective) => [
  nameField(draft, "What players are asked to do", objective, "text"),
  referencesField(draft, "Met once the player has found or unlocked", objective, "needs"),
  hint("Nobody can leave until it is met. If nothing is listed, leaving is what meets it."),
];

/** @type {Record<string, Form>} */
const FORMS = {
  Scenario: storyForm,
  Room: roomForm,
  Clue: clueForm,
  Secret: secretForm,
  Use: useForm,
  Combination: combinationForm,
  Objective: objectiveForm,
  Theory: mysteryForm,
  // Only a lock that is on nothing, or is a thing's second, has a form of its own.
  Lock: (draft, lock) => [referenceField(draft, "It is on", lock, "on"), ...lockFields(draft, lock)],
};

/** @type {Form} */
export const formOf = (draft, part) => (FORMS[draft.kindOf(part)] ?? thingForm)(draft, part);
