/** Adds parts to a draft. Each comes with enough words and connections to work at once. */

import { asList, asMap, asText, toPart } from "./json.js";
import { lockOn, nounOf, THINGS } from "./labels.js";
import { answerCells, rewritePlaceholders } from "./placeholders.js";
import { idFrom, remove, takenIds } from "./references.js";
import { cellOf, lastCell, standInFreePlace } from "./scene.js";

/** By kind: its table, and what a new one holds. @type {Record<string, [string, Record<string, string>]>} */
export const NEW_THINGS = {
  Object: ["objects", { name: "Table", art: "table", text: "There is nothing odd about it." }],
  Container: ["containers", { name: "Chest", art: "chest", text: "Something could be kept in it." }],
  Item: ["items", { name: "Tool", art: "tool", text: "It might come in useful." }],
  Document: ["documents", { name: "Note", art: "note", text: "It is written in pencil." }],
  Character: ["characters", { name: "Stranger", art: "person", text: "They seem willing to talk." }],
};
/** Each question, the note that holds its evidence, and its answers to begin with. */
const NEW_QUESTIONS = {
  who: ["Who did it?", "Torn letter", "The butler", "The gardener"],
  what: ["What was taken?", "List of treasures", "The necklace", "The painting"],
  why: ["Why was it taken?", "Diary page", "To pay a debt", "To win a bet"],
  how: ["How did the thief get in?", "Police report", "Through the window", "With a spare key"],
};

/** New things whose picture nobody has chosen, so that it can follow their names. @type {WeakSet<DraftPart>} */
export const unpictured = new WeakSet();

/** @param {RoomDraft} draft @param {DraftPart} holder @param {string} key of a table @param {string} name @param {object} value */
function addNamed(draft, holder, key, name, value) {
  const [table, part] = [asMap(holder.get(key)), toPart(value)];
  holder.set(key, table);
  const fallback = key === "secrets" ? "secret" : "part";
  table.set(idFrom(draft, name, fallback, takenIds(draft, table), key === "secrets" ? "_" : "-"), part);
  draft.index();
  return part;
}

/** @param {RoomDraft} draft @param {DraftPart} holder @param {string} key of a list @param {object} value */
export function addListed(draft, holder, key, value) {
  const part = toPart(value);
  holder.set(key, [...asList(holder.get(key)), part]);
  draft.index();
  return part;
}

/** With a number after it, if need be, so that menus can tell it from the others. @param {RoomDraft} draft @param {string} name */
function unusedName(draft, name) {
  const names = new Set(draft.parts().map((part) => part.get("name")));
  let [found, number] = [name, 1];
  while (names.has(found)) found = `${name} ${++number}`;
  return found;
}

/** @param {RoomDraft} draft @param {string} table @param {{name?: string} & Record<string, unknown>} value */
function addWithName(draft, table, value) {
  const name = unusedName(draft, (value.name ?? "").slice(0, 70));
  return addNamed(draft, draft.root, table, name, { ...value, name });
}

/** In the room that is shown. @param {RoomDraft} draft @param {string} kind @param {Record<string, unknown>} [own] */
export function addThing(draft, kind, own = {}) {
  const [table, usual] = NEW_THINGS[kind];
  const thing = addWithName(draft, table, {
    name: usual.name,
    in: draft.room && draft.idOf(draft.room),
    ...usual,
    ...own,
  });
  standInFreePlace(draft, thing);
  unpictured.add(thing);
  if (kind === "Character") addLine(draft, thing);
  return thing;
}

/** @param {RoomDraft} draft @param {DraftPart} from @param {DraftPart} [to] none for a way out */
export function addDoor(draft, from, to) {
  const door = addWithName(draft, "exits", {
    name: to ? "Door" : "Way out",
    in: draft.idOf(from),
    to: to && draft.idOf(to),
    text: to ? "It leads to another room." : "It leads outside.",
  });
  standInFreePlace(draft, door);
  return door;
}

/** Moves every room along if the cell is above or left of the map. @param {RoomDraft} draft @param {Cell} cell @returns {Cell} */
export function makeSpaceAt(draft, cell) {
  const shift = cell.map((line) => Math.max(0, -line));
  for (const room of shift.some(Boolean) ? draft.parts("Room") : []) {
    room.set(
      "at",
      cellOf(draft, room).map((line, axis) => line + shift[axis]),
    );
  }
  return [cell[0] + shift[0], cell[1] + shift[1]];
}

/** Whether a room could stand there. @param {RoomDraft} draft @param {Cell} cell */
export function isFree(draft, cell) {
  const cells = draft.parts("Room").map((room) => cellOf(draft, room));
  const fits = cell.every(
    (line, axis) => Math.max(line, ...cells.map((one) => one[axis])) - Math.min(0, line) <= lastCell(draft),
  );
  return fits && !cells.some((one) => String(one) === String(cell));
}

/** @param {RoomDraft} draft @param {Cell} cell @param {DraftPart} [neighbour] that gets a door to it */
export function addRoom(draft, cell, neighbour) {
  const [at, arts] = [makeSpaceAt(draft, cell), draft.specOfField("Room", "art").enum ?? []];
  const used = draft.parts("Room").map((room) => room.get("art"));
  const art = arts.find((one) => !used.includes(one)) ?? arts[used.length % arts.length];
  const room = addWithName(draft, "rooms", { name: `The ${art}`, text: "It is very quiet.", art, at });
  if (neighbour) addDoor(draft, neighbour, room);
  else draft.root.set("start", draft.idOf(room));
  return room;
}

/** @param {RoomDraft} draft @param {object} [own] */
export const addClue = (draft, own) =>
  addWithName(draft, "clues", { name: "Clue", text: "This looks important.", ...own });

/** A clue, and a note that reveals it. @param {RoomDraft} draft @param {string} name of the note @param {string} text */
function addNotedClue(draft, name, text) {
  const clue = addClue(draft, { name: `${name} clue`, text });
  addThing(draft, "Document", { name, text: "It is worth copying into your notebook.", reveals: [draft.idOf(clue)] });
  return clue;
}

/** @param {RoomDraft} draft @param {string} [name] @param {object} [value] */
export const addSecret = (draft, name = "Secret", value = { digits: 4 }) =>
  addNamed(draft, draft.root, "secrets", name, value);

/** Shows the side of a door from which players come, so that what opens it is not put behind it. @param {RoomDraft} draft @param {DraftPart} [thing] */
function showNearSide(draft, thing) {
  if (!thing?.has("to")) return;
  const doors = draft.parts("Exit").filter((door) => door.has("to"));
  const sides = (/** @type {DraftPart} */ door) => [door.get("in"), door.get("to")];
  const reached = new Set([draft.root.get("start")]);
  for (const room of reached) {
    const joined = doors.map(sides).filter((ends) => ends.includes(room));
    for (const other of joined.flat()) reached.add(other);
  }
  const near = [...reached].find((room) => sides(thing).includes(room));
  draft.room = draft.find(near, ["rooms"]) ?? draft.room;
}

/** @param {RoomDraft} draft @param {DraftPart} [thing] that it opens */
export function addKey(draft, thing) {
  showNearSide(draft, thing);
  return addThing(draft, "Item", { name: "Key", art: "key", text: "It must open something." });
}

/** @param {RoomDraft} draft @param {DraftPart} thing @param {object} how */
const addLock = (draft, thing, how) =>
  addNamed(draft, draft.root, "locks", `${draft.idOf(thing)} lock`, { on: draft.idOf(thing), ...how });

/** @param {RoomDraft} draft @param {DraftPart} thing @param {DraftPart} key */
export const addKeyLock = (draft, thing, key) => addLock(draft, thing, { key: draft.idOf(key) });

/** @param {string} name of what is locked @param {string} code */
const codeSentence = (name, code) => `${name}${name && ": "}the code is ${code}.`;

/** With its secret, a clue that shows that, and a note that reveals the clue. @param {RoomDraft} draft @param {DraftPart} thing */
export function addCodeLock(draft, thing) {
  const name = asText(thing.get("name")) || nounOf(draft.kindOf(thing));
  const code = `{${draft.idOf(addSecret(draft, `${name} code`))}}`;
  showNearSide(draft, thing);
  const clue = addNotedClue(draft, "Scrap of paper", codeSentence(asText(thing.get("name")), code));
  return addLock(draft, thing, { code, clues: [draft.idOf(clue)], hint: "It has a row of dials." });
}

/** The clue that `addCodeLock` wrote takes a thing's new name, unless it has been reworded. @param {RoomDraft} draft @param {DraftPart} thing @param {string} old */
export function renameInCodeClue(draft, thing, old) {
  const lock = lockOn(draft, thing);
  const code = asText(lock?.get("code"));
  for (const clue of asList(lock?.get("clues")).map((id) => draft.find(id, ["clues"]))) {
    if (clue?.get("text") === codeSentence(old, code)) clue.set("text", codeSentence(asText(thing.get("name")), code));
  }
}

/** @param {RoomDraft} draft @param {DraftPart} thing */
export function addSearch(draft, thing) {
  const search = toPart({ text: "You search it with care." });
  thing.set("search", search);
  draft.index();
  return search;
}

/** @param {RoomDraft} draft @param {DraftPart} person */
export function addLine(draft, person) {
  const say = draft.partsIn(person, "lines").length ? "What else do you know?" : "Can you help me?";
  return addNamed(draft, person, "lines", say, { say, text: "“Have a good look round.”" });
}

/** @param {RoomDraft} draft @param {DraftPart} [thing] the item, or what it is used on */
export function addUse(draft, thing) {
  const isItem = draft.kindOf(thing) === "Item";
  const busy = draft.parts("Use", "Lock").map((one) => `${one.get("item") ?? one.get("key")} ${one.get("on")}`);
  const items = isItem && thing ? [thing] : draft.parts("Item");
  const targets =
    thing && !isItem ? [thing] : THINGS.slice(1).flatMap((kind) => (kind === "Item" ? [] : draft.parts(kind)));
  const pairs = items.flatMap((item) => targets.map((on) => [item, on]));
  const [item, on] = pairs.find((pair) => !busy.includes(pair.map(draft.idOf).join(" "))) ?? [
    isItem && thing ? thing : addThing(draft, "Item"),
    (!isItem && targets[0]) || addThing(draft, "Object"),
  ];
  return addListed(draft, draft.root, "uses", {
    item: draft.idOf(item),
    on: draft.idOf(on),
    text: "That did something.",
  });
}

/** @param {RoomDraft} draft @param {DraftPart} [item] */
export function addCombination(draft, item) {
  const first = draft.idOf(item ?? draft.parts("Item")[0] ?? addThing(draft, "Item"));
  const pairs = draft.parts("Combination").map((one) => asList(one.get("items")));
  const joined = [first, ...pairs.filter((pair) => pair.includes(first)).flat()];
  const second = draft.parts("Item").find((one) => !joined.includes(draft.idOf(one))) ?? addThing(draft, "Item");
  return addListed(draft, draft.root, "combinations", {
    items: [first, draft.idOf(second)],
    text: "They fit together.",
  });
}

/** @param {RoomDraft} draft */
export const addObjective = (draft) => addNamed(draft, draft.root, "objectives", "Get out", { text: "Get out." });

/** @param {RoomDraft} draft @param {DraftPart} theory @param {string} key */
export function addQuestion(draft, theory, key) {
  const [ask, note, ...answers] = NEW_QUESTIONS[/** @type {keyof typeof NEW_QUESTIONS} */ (key)];
  const options = Object.fromEntries(answers.map((text) => [idFrom(draft, text, "answer", []), text]));
  const evidence = [draft.idOf(addNotedClue(draft, note, `${ask} ${answers[0]}.`))];
  theory.set(key, toPart({ ask, options, answer: Object.keys(options)[0], evidence }));
  draft.index();
  varyAnswer(draft, theory.get(key));
}

/** Each answer is drawn for each game, and shown by a note in the room that is shown. @param {RoomDraft} draft */
export function addMystery(draft) {
  const theory = toPart({ text: "That is just how it happened." });
  draft.root.set("theory", theory);
  for (const key of Object.keys(NEW_QUESTIONS)) addQuestion(draft, theory, key);
  return theory;
}

/** The secret that `varyAnswer` made for a question, if it still does nothing else. @param {RoomDraft} draft @param {DraftPart} question */
export function ownSecretOf(draft, question) {
  const [cell] = answerCells(draft, question);
  const secret = cell && /** @type {DraftPart} */ (draft.parentOf(cell.entries));
  const isShared = draft
    .parts("Question")
    .some((one) => one !== question && one.get("answer") === question.get("answer"));
  return secret?.has("one_of") && String([...asMap(cell.entry).keys()]) === "id,name" && !isShared ? secret : undefined;
}

/** If a secret picks among all the answers, it can pick this one too. @param {RoomDraft} draft @param {DraftPart} question */
export function addOption(draft, question) {
  const [options, text] = [asMap(question.get("options")), "Another answer"];
  const [id, [cell]] = [idFrom(draft, text, "answer", options.keys()), answerCells(draft, question)];
  if (ownSecretOf(draft, question)) cell.entries.push(toPart({ id, name: text }));
  question.set("options", options.set(id, text));
}

/** Makes a secret that picks the answer. Evidence that named the old answer shows the secret instead. @param {RoomDraft} draft @param {DraftPart} question */
export function varyAnswer(draft, question) {
  const options = asMap(question.get("options"));
  const entries = [...options].map(([id, name]) => ({ id, name }));
  const secret = draft.idOf(addSecret(draft, draft.idOf(question), { one_of: entries }));
  const old = asText(options.get(question.get("answer")));
  for (const id of old ? asList(question.get("evidence")) : []) {
    const clue = draft.find(id, ["clues"]);
    clue?.set("text", asText(clue.get("text")).replaceAll(old, `{${secret}.name}`));
  }
  question.set("answer", `{${secret}.id}`);
}

/** Texts that showed the drawn answer name this one instead. @param {RoomDraft} draft @param {DraftPart} question @param {string} id */
export function fixAnswer(draft, question, id) {
  const secret = ownSecretOf(draft, question);
  if (secret) {
    rewritePlaceholders(draft, draft.idOf(secret), () => asText(asMap(question.get("options")).get(id)));
    remove(draft, secret);
  }
  question.set("answer", id);
}
