/** The form of a secret: digits, one entry of a list, or a whole list in a new order. */

import { h } from "../lib/dom.js";
import {
  bound,
  editButton,
  hint,
  menuField,
  numberField,
  removeButton,
  section,
  textField,
  wordsField,
} from "./fields.js";
import { asMap, asText, renameKey, valueAt } from "./json.js";
import { labelOf } from "./labels.js";
import { answerCells, detailsOf, entriesOf, inWords, plainText, rewritePlaceholders } from "./placeholders.js";
import { idFrom, rename } from "./references.js";

const KINDS = { digits: "A number", one_of: "One entry of a list", shuffle: "A whole list, shuffled" };
const FIRST_ENTRIES = ["APPLE", "CASTLE", "ROCKET", "TIGER"];

/** Texts that show it go on showing as much of it as they can. @param {RoomDraft} draft @param {DraftPart} secret @param {string} kind */
function changeKind(draft, secret, kind) {
  const [name, entries] = [draft.idOf(secret), entriesOf(secret)];
  rewritePlaceholders(draft, name, (rest) => {
    const [position, detail] = /^\d+$/.test(rest[0]) ? rest : [undefined, ...rest];
    const steps = { digits: [position], one_of: [detail], shuffle: [position ?? "1", detail] }[kind] ?? [];
    return [name, ...steps.flatMap((step) => step ?? [])];
  });
  for (const other of Object.keys(KINDS)) secret.delete(other);
  secret.set(kind, kind === "digits" ? 4 : entries.length ? entries : [...FIRST_ENTRIES]);
}

/** Entries that were texts keep those as their names. @param {RoomDraft} draft @param {DraftPart} secret */
function addDetail(draft, secret) {
  const [name, entries] = [draft.idOf(secret), entriesOf(secret)];
  if (!detailsOf(secret).length) rewritePlaceholders(draft, name, (rest) => [name, ...rest, "name"]);
  const detail = idFrom(draft, "detail", "detail", detailsOf(secret), "_");
  entries.forEach((entry, at) => {
    entries[at] = (entry instanceof Map ? entry : new Map([["name", entry]])).set(detail, "Something");
  });
}

/** @param {RoomDraft} draft @param {DraftPart} secret @param {string} first its key when the form is drawn @param {number} at */
function detailField(draft, secret, first, at) {
  let detail = first;
  /** @param {string} text */
  const write = (text) => {
    const [name, old] = [draft.idOf(secret), detail];
    detail = idFrom(
      draft,
      text,
      "detail",
      detailsOf(secret).filter((other) => other !== old),
      "_",
    );
    for (const entry of entriesOf(secret)) renameKey(asMap(entry), old, detail);
    rewritePlaceholders(draft, name, (rest) => [name, ...rest.map((step) => (step === old ? detail : step))]);
  };
  const drop = () => {
    const name = draft.idOf(secret);
    for (const entry of entriesOf(secret)) asMap(entry).delete(detail);
    rewritePlaceholders(draft, name, (rest) => (rest.includes(detail) ? "" : [name, ...rest]));
  };
  return h(
    "div",
    "pair",
    wordsField(draft, `Detail ${at + 1}`, inWords(detail), write, { noSecrets: true }),
    detailsOf(secret).length > 1 && removeButton(draft, `Delete detail ${at + 1}`, drop),
  );
}

/** The question whose answer a value of an entry is. @param {RoomDraft} draft @param {DraftNode} holder @param {DraftKey} key */
const questionOf = (draft, holder, key) =>
  draft
    .parts("Question")
    .find((one) => answerCells(draft, one).some((cell) => cell.holder === holder && cell.key === key));

/** An answer to the mystery is chosen, since the file holds its id. @param {RoomDraft} draft @param {string} label @param {DraftNode} holder @param {DraftKey} key */
function valueField(draft, label, holder, key) {
  const question = questionOf(draft, holder, key);
  if (!question) return textField(draft, label, holder, key, { isLong: asText(valueAt(holder, key)).includes("\n") });
  const answers = [...asMap(question.get("options"))].map(([id, text]) => ({
    label: plainText(asText(text)),
    chosen: id === valueAt(holder, key),
    pick: () => draft.set(holder, key, id),
  }));
  return bound(menuField(draft, `The answer to “${plainText(asText(question.get("ask")))}”`, answers), holder, key);
}

/** @param {RoomDraft} draft @param {DraftPart} secret @param {string} kind */
function entriesSection(draft, secret, kind) {
  const [entries, details] = [entriesOf(secret), detailsOf(secret)];
  const rows = entries.map((entry, at) => {
    const title = `Entry ${at + 1}`;
    const drop = removeButton(draft, `Delete: ${title}`, () => entries.splice(at, 1));
    if (!(entry instanceof Map)) return h("div", "pair", valueField(draft, title, entries, at), drop);
    const fields = details.map((detail) => valueField(draft, inWords(detail), entry, detail));
    const header = h("header", "flex-row spread", h("b", {}, title), drop);
    return bound(h("div", { class: "card stack", role: "group", "aria-label": title }, header, ...fields), entry);
  });
  const add = () => secret.set(kind, [...entries, details.length ? new Map(details.map((one) => [one, ""])) : ""]);
  return bound(section("Entries", ...rows, editButton(draft, "Add an entry", add)), secret, kind);
}

/** @param {RoomDraft} draft @param {DraftPart} secret @param {string} kind */
function listSections(draft, secret, kind) {
  const entries = h("div", {}, entriesSection(draft, secret, kind));
  const named = detailsOf(secret).filter((detail) => !questionOf(draft, entriesOf(secret)[0], detail));
  const details = section(
    "Details",
    hint("An entry can have several, such as a country for a clue to show, and its capital for the code."),
    ...named.map((detail, at) => detailField(draft, secret, detail, at)),
    editButton(draft, "Add a detail", () => addDetail(draft, secret)),
  );
  // The entries' fields edit each detail by its name.
  details.addEventListener("changed", () => entries.replaceChildren(entriesSection(draft, secret, kind)));
  return [details, entries];
}

/** @param {RoomDraft} draft @param {DraftPart} secret */
export function secretForm(draft, secret) {
  const kind = Object.keys(KINDS).find((one) => secret.get(one) != null) ?? "digits";
  const kinds = Object.entries(KINDS).map(([one, label]) => ({
    label,
    chosen: one === kind,
    pick: () => changeKind(draft, secret, one),
  }));
  return [
    hint("A secret is drawn anew for each game. Show it in any text with “+ Secret”."),
    wordsField(draft, "Name", labelOf(draft, secret), (text) => rename(draft, secret, text), { noSecrets: true }),
    bound(menuField(draft, "What it is", kinds), secret),
    ...(kind === "digits" ? [numberField(draft, "Digits", secret, "digits")] : listSections(draft, secret, kind)),
  ];
}
