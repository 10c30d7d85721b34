/** What the page calls each part of a scenario. */

import { asList, asText } from "./json.js";
import { inWords, plainText } from "./placeholders.js";

export const THINGS = ["Exit", "Object", "Container", "Item", "Document", "Character"];

/** By the kind's name in the schema: its noun, and the plural. @type {Record<string, [string, string]>} */
const NOUNS = {
  Scenario: ["Story", "Story"],
  Room: ["Room", "Rooms"],
  Exit: ["Door", "Doors"],
  Object: ["Object", "Objects"],
  Container: ["Container", "Containers"],
  Item: ["Item", "Items"],
  Document: ["Note", "Notes"],
  Character: ["Person", "People"],
  Lock: ["Lock", "Locks"],
  Clue: ["Clue", "Clues"],
  Secret: ["Secret", "Secrets"],
  Use: ["Use", "Uses"],
  Combination: ["Combination", "Combinations"],
  Objective: ["Objective", "Objectives"],
  Theory: ["Mystery", "Mystery"],
  Line: ["Line", "Lines"],
};

/** @param {string} kind */
export const nounOf = (kind) => NOUNS[kind]?.[0] ?? "Part";

/** @param {string} kind */
export const pluralOf = (kind) => NOUNS[kind]?.[1] ?? "Others";

/** @param {RoomDraft} draft @param {DraftPart} part @returns {string} */
export function labelOf(draft, part) {
  const kind = draft.kindOf(part);
  const named = (/** @type {unknown} */ id) => {
    const found = draft.find(id, draft.format.unique_ids);
    return found && draft.kindOf(found) !== "Lock" ? labelOf(draft, found) : "something";
  };
  if (kind === "Scenario") return asText(part.get("title")).trim() || "Untitled";
  if (kind === "Theory") return "The mystery";
  if (kind === "Secret") return inWords(draft.idOf(part));
  if (kind === "Lock") return `Lock on ${named(part.get("on"))}`;
  if (kind === "Use") return `${named(part.get("item"))} on ${named(part.get("on"))}`;
  if (kind === "Combination") return asList(part.get("items")).map(named).join(" with ") || "Two items";
  const words = asText(part.get("name") ?? part.get("say") ?? part.get("text")).trim();
  return plainText(words) || `Unnamed ${nounOf(kind).toLowerCase()}`;
}

/** What a player does to get what a part reveals and gives. @param {RoomDraft} draft @param {DraftPart} part */
export function actionName(draft, part) {
  const [kind, label] = [draft.kindOf(part), labelOf(draft, part)];
  const owner = () => labelOf(draft, /** @type {DraftPart} */ (draft.along(draft.placeOf(part))[2]));
  if (kind === "Finding") return `Searching ${owner()}`;
  if (kind === "Line") return `Saying to ${owner()}: ${label}`;
  if (kind === "Theory") return "Solving the mystery";
  return `${{ Use: "Using", Combination: "Combining", Document: "Reading" }[kind] ?? "Looking at"} ${label}`;
}

/** The part whose form has a place. @param {RoomDraft} draft @param {DraftPlace} place @returns {DraftPart} */
export function subjectAt(draft, place) {
  const part = /** @type {DraftPart | undefined} */ (draft.along(place).find((one, at) => at && draft.kindOf(one)));
  // A missing way out is added in a room's form.
  if (!part) return (String(place) === "exits" && draft.room) || draft.root;
  const locked = draft.kindOf(part) === "Lock" && draft.find(part.get("on"), draft.specAt(part, "on").refers ?? []);
  return locked && lockOn(draft, locked) === part ? locked : part;
}

/** @param {RoomDraft} draft @param {DraftPart} thing */
export const lockOn = (draft, thing) => draft.parts("Lock").find((lock) => lock.get("on") === draft.idOf(thing));
