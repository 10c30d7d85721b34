/** The form of a door, object, container, item, note or person, with its lock and its lines. */

import { h } from "../lib/dom.js";
import {
  addCodeLock,
  addCombination,
  addKey,
  addKeyLock,
  addLine,
  addSearch,
  addThing,
  addUse,
  renameInCodeClue,
  unpictured,
} from "./additions.js";
import {
  artField,
  bound,
  checkField,
  editButton,
  hint,
  menu,
  nameField,
  numberField,
  partButton,
  partEntries,
  referenceField,
  referencesField,
  section,
  textField,
} from "./fields.js";
import { card, changesSection, findingFields, sourcesField } from "./finding-fields.js";
import { asText } from "./json.js";
import { actionName, lockOn, THINGS } from "./labels.js";
import { placeholdersIn } from "./placeholders.js";
import { makeContainer, referencesTo, setHidden } from "./references.js";

/** @param {RoomDraft} draft @param {DraftPart} lock */
export function lockFields(draft, lock) {
  const byCode = lock.has("code") || lock.has("clues");
  const secrets = placeholdersIn(asText(lock.get("code"))).flatMap(
    (path) => draft.find(path.split(".")[0], ["secrets"]) ?? [],
  );
  return [
    (!byCode || lock.has("key")) &&
      referenceField(draft, "Its key", lock, "key", {
        none: byCode ? "None" : undefined,
        makers: [["A new key", () => addKey(draft, draft.find(lock.get("on"), ["exits"]))]],
      }),
    byCode && textField(draft, "Its code", lock, "code"),
    secrets.length > 0 &&
      h("p", "hint", "Drawn anew for each game: ", ...[...new Set(secrets)].map((one) => partButton(draft, one))),
    byCode && referencesField(draft, "Clues that must be found first", lock, "clues"),
    textField(draft, "What the lock looks like", lock, "hint"),
  ];
}

/** @param {RoomDraft} draft @param {DraftPart} thing */
function lockSection(draft, thing) {
  const lock = lockOn(draft, thing);
  if (lock)
    return section("Lock", card(draft, lock, lock.has("code") ? "Code lock" : "Key lock", ...lockFields(draft, lock)));
  const keys = [
    { label: "A new key", pick: () => addKeyLock(draft, thing, addKey(draft, thing)) },
    ...partEntries(draft, ["items"], (key) => addKeyLock(draft, thing, key)),
  ];
  const byCode = editButton(draft, "Lock with a code", () => addCodeLock(draft, thing));
  return section("Lock", h("div", "fields", menu(draft, "Lock with a key", keys, "With a key…"), byCode));
}

/** @param {RoomDraft} draft @param {DraftPart} container */
function contentsSection(draft, container) {
  const put = (/** @type {DraftPart} */ thing) => thing.set("in", draft.idOf(container));
  const isInside = (/** @type {DraftPart} */ thing) => thing.get("in") === draft.idOf(container);
  const entries = [
    { label: "A new item", pick: () => addThing(draft, "Item", { in: draft.idOf(container) }) },
    { label: "A new note", pick: () => addThing(draft, "Document", { in: draft.idOf(container) }) },
    ...partEntries(draft, ["items", "documents"], put).filter(({ part }) => !isInside(part)),
  ];
  const inside = draft.parts(...THINGS).filter(isInside);
  return section(
    "Inside it",
    inside.length > 0 && h("p", "wrap-row", ...inside.map((thing) => partButton(draft, thing))),
    menu(draft, "Put inside", entries, "Put inside…"),
  );
}

/** @param {RoomDraft} draft @param {DraftPart} thing */
function searchSection(draft, thing) {
  const search = thing.get("search");
  const content = draft.kindOf(search)
    ? card(draft, search, "Its search", ...findingFields(draft, search, "Searching it says", "Searching"))
    : editButton(draft, "Add a search", () => addSearch(draft, thing));
  return bound(section("Searching it", content), thing, "search");
}

/** @param {RoomDraft} draft @param {DraftPart} person */
function linesSection(draft, person) {
  const cards = draft
    .partsIn(person, "lines")
    .map((line, at) =>
      card(
        draft,
        line,
        `Line ${at + 1}`,
        nameField(draft, "The player says", line, "say"),
        ...findingFields(draft, line, "The reply", "The reply"),
        referencesField(draft, "Offered once the player has found or unlocked", line, "needs"),
      ),
    );
  return bound(
    section(
      "Dialogue",
      ...cards,
      editButton(draft, "Add a line", () => addLine(draft, person)),
    ),
    person,
    "lines",
  );
}

/** @param {RoomDraft} draft @param {DraftPart} thing */
function usesSection(draft, thing) {
  const isItem = draft.kindOf(thing) === "Item";
  const users = referencesTo(draft, thing).filter(
    ({ part, key }) => key === "key" || /^(Use|Combination)$/.test(draft.kindOf(part)),
  );
  const named = (/** @type {DraftPart} */ part) =>
    draft.kindOf(part) === "Lock" ? undefined : actionName(draft, part);
  return section(
    "Uses",
    users.length > 0 && h("p", "wrap-row", ...users.map(({ part }) => partButton(draft, part, named(part)))),
    h(
      "div",
      "fields",
      editButton(
        draft,
        isItem ? "Use it on something" : "Use an item on it",
        () => (draft.selected = addUse(draft, thing)),
      ),
      isItem && editButton(draft, "Combine it", () => (draft.selected = addCombination(draft, thing))),
    ),
  );
}

/** @param {RoomDraft} draft @param {DraftPart} thing */
export function thingForm(draft, thing) {
  const kind = draft.kindOf(thing);
  const art = artField(draft, thing, () => unpictured.delete(thing));
  let lastName = asText(thing.get("name"));
  /** @param {string} name */
  const followName = (name) => {
    renameInCodeClue(draft, thing, lastName);
    lastName = name;
    const arts = draft.specAt(thing, "art").enum ?? [];
    const named = name
      .toLowerCase()
      .split(/\W+/)
      .findLast((word) => arts.includes(word));
    if (!named || !unpictured.has(thing)) return;
    thing.set("art", named);
    art.replaceChildren(...artField(draft, thing, () => unpictured.delete(thing)).childNodes);
  };
  const isDocument = kind === "Document";
  return [
    nameField(draft, "Name", thing, "name", followName),
    h(
      "div",
      "fields",
      referenceField(draft, "Where it is", thing, "in", {
        none: draft.isOptional(thing, "in") ? "Nowhere: it is given" : undefined,
      }),
      kind === "Exit" && referenceField(draft, "It leads to", thing, "to", { none: "Outside: the way out" }),
      art,
    ),
    checkField(draft, "Hidden until something reveals it", thing, "hidden", (hidden) =>
      setHidden(draft, thing, hidden),
    ),
    !!thing.get("hidden") && bound(sourcesField(draft, "Revealed by", thing, "reveals"), thing, "hidden"),
    kind === "Item" && sourcesField(draft, "Given by", thing, "gives"),
    section(
      isDocument ? "Reading it" : "Looking at it",
      ...findingFields(draft, thing, isDocument ? "What it says" : "Description", isDocument ? "Reading" : "Looking"),
    ),
    (kind === "Exit" || kind === "Container") && lockSection(draft, thing),
    kind === "Container" && contentsSection(draft, thing),
    kind === "Object" &&
      section(
        "Inside it",
        editButton(draft, "Make it a container", () => makeContainer(draft, thing)),
      ),
    draft.takes(thing, "search") && searchSection(draft, thing),
    kind === "Character" && linesSection(draft, thing),
    usesSection(draft, thing),
    changesSection(draft, thing),
    section(
      "Position",
      hint("Drag it in the room, or press the arrow keys on it."),
      h(
        "div",
        "fields",
        numberField(draft, "From the left, in %", thing, "x"),
        numberField(draft, "From the top, in %", thing, "y"),
      ),
    ),
  ];
}
