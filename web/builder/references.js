/** Renames and deletes parts, and keeps every reference to them whole. The schema says which fields refer to what. */

import { asList, asMap, asText, renameKey } from "./json.js";
import { nounOf } from "./labels.js";
import { answerCells, rewritePlaceholders, withoutPlaceholders } from "./placeholders.js";

/** Players type ids, so those made from a long sentence are cut short. */
const [MAX_WORDS, MAX_LETTERS] = [4, 32];

/** @param {FieldSpec} spec */
export const tablesOf = ({ refers = [], refersIfHidden = [] }) => [...refers, ...refersIfHidden];

/** @param {unknown} value one id, or a list of them */
const idsIn = (value) => (Array.isArray(value) ? value : [value]);

/** @param {RoomDraft} draft */
const referringFields = (draft) =>
  draft.parts().flatMap((part) =>
    Object.entries(draft.specOf(part).properties ?? {})
      .filter(([key, spec]) => spec.refers && part.has(key))
      .map(([key, spec]) => ({ part, key, tables: tablesOf(spec) })),
  );

/** @param {RoomDraft} draft @param {DraftPart} target */
export function referencesTo(draft, target) {
  const [table, id, ...deeper] = draft.placeOf(target);
  if (deeper.length) return [];
  return referringFields(draft).filter(
    (one) => one.tables.includes(table) && idsIn(one.part.get(one.key)).includes(id),
  );
}

/**
 * An id that reads like a name.
 * @param {RoomDraft} draft @param {string} name @param {string} fallback for a name with no Latin letters
 * @param {Iterable<string>} taken @param {"-" | "_"} [joint]
 */
export function idFrom(draft, name, fallback, taken, joint = "-") {
  const plain = withoutPlaceholders(name)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’]|[^\P{L}a-z]/gu, "");
  const reserved = joint === "-" ? draft.format.reserved_ids : [];
  const words = (plain.match(/[a-z0-9]+/g) ?? []).filter((word) => !reserved.includes(word));
  const short = words.slice(0, MAX_WORDS).join(joint).slice(0, MAX_LETTERS).replace(/[-_]$/, "") || fallback;
  const stem = joint === "_" && /^\d/.test(short) ? `${fallback}_${short}`.slice(0, MAX_LETTERS + 4) : short;
  const used = new Set([...taken, ...reserved]);
  let id = stem;
  for (let number = 2; used.has(id); number++) id = `${stem}${joint}${number}`;
  return id;
}

/** The ids that a new part of a table cannot have. @param {RoomDraft} draft @param {DraftPart} table @param {DraftPart} [own] */
export function takenIds(draft, table, own) {
  const shared = draft.format.unique_ids.map((name) => asMap(draft.root.get(name)));
  const ids = (shared.includes(table) ? shared : [table]).flatMap((one) => [...one]);
  // A name that is being typed must not take over a reference to something that is missing.
  const wanted = shared.includes(table) ? referringFields(draft).flatMap(({ part, key }) => idsIn(part.get(key))) : [];
  return [
    ...ids.flatMap(([id, part]) => (part === own ? [] : id)),
    ...wanted.filter((id) => !own || id !== draft.idOf(own)),
  ];
}

/** Gives a part the id that suits a name. @param {RoomDraft} draft @param {DraftPart} part @param {string} name */
export function rename(draft, part, name) {
  const [table, kind, old] = [asMap(draft.parentOf(part)), draft.kindOf(part), draft.idOf(part)];
  const id = idFrom(
    draft,
    name,
    nounOf(kind).toLowerCase(),
    takenIds(draft, table, part),
    kind === "Secret" ? "_" : "-",
  );
  for (const { part: other, key } of referencesTo(draft, part)) {
    const value = other.get(key);
    other.set(key, Array.isArray(value) ? value.map((one) => (one === old ? id : one)) : id);
  }
  if (kind === "Secret") rewritePlaceholders(draft, old, (rest) => [id, ...rest]);
  renameKey(table, old, id);
  draft.index();
}

/** Rewords an answer to a question, and gives its new id. @param {RoomDraft} draft @param {DraftPart} question @param {string} old @param {string} text */
export function rewordOption(draft, question, old, text) {
  const options = asMap(question.get("options"));
  const id = idFrom(
    draft,
    text,
    "answer",
    [...options.keys()].filter((other) => other !== old),
  );
  for (const { holder, key, value } of answerCells(draft, question)) {
    if (value !== old) continue;
    if (holder instanceof Map && holder.get("name") === options.get(old)) holder.set("name", text);
    draft.set(holder, key, id);
  }
  if (question.get("answer") === old) question.set("answer", id);
  renameKey(options.set(old, text), old, id);
  return id;
}

/** @param {RoomDraft} draft @param {DraftPart} question @param {string} id */
export function removeOption(draft, question, id) {
  for (const { entries, entry, value } of answerCells(draft, question)) {
    if (value === id) entries.splice(entries.indexOf(entry), 1);
  }
  asMap(question.get("options")).delete(id);
  if (question.get("answer") === id) question.delete("answer");
}

/** Takes a part off one field's list. @param {RoomDraft} draft @param {DraftPart} holder @param {string} key @param {unknown} id */
export function unlink(draft, holder, key, id) {
  draft.set(
    holder,
    key,
    asList(holder.get(key)).filter((other) => other !== id),
  );
}

/** @param {RoomDraft} draft @param {DraftPart} holder @param {string} key @param {DraftPart} target */
export function link(draft, holder, key, target) {
  draft.set(holder, key, [...new Set([...asList(holder.get(key)), draft.idOf(target)])]);
}

/** Only a hidden thing can be revealed. @param {RoomDraft} draft @param {DraftPart} thing @param {boolean} hidden */
export function setHidden(draft, thing, hidden) {
  draft.set(thing, "hidden", hidden);
  for (const { part, key } of hidden ? [] : referencesTo(draft, thing)) {
    if (key === "reveals") unlink(draft, part, key, draft.idOf(thing));
  }
}

/** @param {DraftNode | undefined} holder @param {DraftKey} key */
export function removeAt(holder, key) {
  if (Array.isArray(holder)) holder.splice(Number(key), 1);
  else holder?.delete(String(key));
}

/** Deletes a part, and those that mean nothing without it. What was in a container stays where that stood. @param {RoomDraft} draft @param {DraftPart} part */
export function remove(draft, part) {
  const [kind, id, references] = [draft.kindOf(part), draft.idOf(part), referencesTo(draft, part)];
  if (!kind) return;
  if (kind === "Secret") rewritePlaceholders(draft, id, () => "");
  const contents = kind === "Room" ? draft.parts().filter((one) => one !== part && draft.roomOf(one) === part) : [];
  removeAt(draft.parentOf(part), id);
  draft.index();
  for (const { part: other, key } of references) {
    const { type, prefixItems } = draft.specAt(other, key);
    if (key === "start") draft.set(other, key, [...asMap(draft.root.get("rooms")).keys()][0]);
    else if (key === "in" && kind === "Container") draft.set(other, key, asText(part.get("in")));
    else if (key === "key") other.delete(key);
    else if (type === "array" && !prefixItems) unlink(draft, other, key, id);
    else contents.push(other);
    if (/Change$/.test(draft.kindOf(other)) && !other.has("needs") && !other.has("after")) contents.push(other);
  }
  for (const other of contents) remove(draft, other);
}

/** It keeps all that it has, since a container can do whatever an object can. @param {RoomDraft} draft @param {DraftPart} object */
export function makeContainer(draft, object) {
  const id = draft.idOf(object);
  object.set("art", object.get("art") ?? draft.specAt(object, "art").default);
  removeAt(draft.parentOf(object), id);
  draft.root.set("containers", asMap(draft.root.get("containers")).set(id, object));
}
