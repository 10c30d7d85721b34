/** What an action tells and turns up, what turns a part up, and how words change. Many forms share these. */

import { h } from "../lib/dom.js";
import { addClue, addListed, addSearch, addThing } from "./additions.js";
import {
  bound,
  editButton,
  hint,
  labelled,
  linkList,
  menu,
  menuField,
  partButton,
  referencesField,
  removeButton,
  section,
  textField,
} from "./fields.js";
import { actionName, labelOf } from "./labels.js";
import { link, referencesTo, remove, unlink } from "./references.js";

/** @type {Record<string, string>} */
const AFTER = {
  search: "It has been searched",
  open: "It is open",
  use: "Every item has been used on it",
  theory: "The mystery is solved",
};

/** @param {RoomDraft} draft @param {DraftPart} part @param {string} textLabel @param {string} subject of "reveals" and "gives" */
export const findingFields = (draft, part, textLabel, subject) => [
  textField(draft, textLabel, part, "text"),
  h(
    "div",
    "fields",
    referencesField(draft, `${subject} reveals`, part, "reveals", [["A new clue", () => addClue(draft)]]),
    referencesField(draft, `${subject} gives`, part, "gives", [
      ["A new item", () => addThing(draft, "Item", { in: undefined })],
    ]),
  ),
];

/** The same connections from their other end. @param {RoomDraft} draft @param {string} label @param {DraftPart} target @param {"reveals" | "gives"} key */
export function sourcesField(draft, label, target, key) {
  const sources = referencesTo(draft, target).flatMap((one) => (one.key === key ? one.part : []));
  const links = sources.map((part) => ({
    face: partButton(draft, part, actionName(draft, part)),
    remove: () => unlink(draft, part, key, draft.idOf(target)),
  }));
  const others = draft.parts().filter((part) => part !== target && !sources.includes(part));
  const entries = [
    ...others
      .filter((part) => draft.takes(part, key))
      .map((part) => ({ label: actionName(draft, part), pick: () => link(draft, part, key, target) })),
    ...others
      .filter((part) => draft.takes(part, key) && draft.takes(part, "search") && !draft.kindOf(part.get("search")))
      .map((part) => ({
        label: `Searching ${labelOf(draft, part)}`,
        pick: () => link(draft, addSearch(draft, part), key, target),
      })),
  ].sort((one, other) => one.label.localeCompare(other.label));
  return labelled(label, linkList(draft, links), menu(draft, label, entries, "Add…"));
}

/** A part within a form, with the button that deletes it. @param {RoomDraft} draft @param {DraftPart} part @param {string} title @param {Child[]} content */
export function card(draft, part, title, ...content) {
  const header = h(
    "header",
    "flex-row spread",
    h("b", {}, title),
    removeButton(draft, `Delete: ${title}`, () => remove(draft, part)),
  );
  return bound(h("div", { class: "card stack", role: "group", "aria-label": title }, header, ...content), part);
}

/** @param {RoomDraft} draft @param {DraftPart} change @param {number} at */
function changeCard(draft, change, at) {
  const moments = ["", ...(draft.specAt(change, "after").enum ?? [])].map((after) => ({
    label: AFTER[after] ?? "Nothing of its own",
    chosen: after === (change.get("after") ?? ""),
    pick: () => draft.set(change, "after", after),
  }));
  return card(
    draft,
    change,
    `Change ${at + 1}`,
    draft.takes(change, "after") && bound(menuField(draft, "It waits for", moments), change, "after"),
    referencesField(draft, "Once the player has found or unlocked", change, "needs"),
    textField(draft, "Its name becomes", change, "name"),
    textField(draft, "Its text becomes", change, "text"),
    draft.takes(change, "search") && textField(draft, "Searching it then says", change, "search"),
  );
}

/** @param {RoomDraft} draft @param {DraftPart} part a room or a thing */
export function changesSection(draft, part) {
  const isUsedOn = draft.parts("Use").some((use) => use.get("on") === draft.idOf(part));
  const after = isUsedOn ? "use" : part.has("search") ? "search" : undefined;
  const changes = draft.partsIn(part, "changes");
  const element = section(
    "Words that change",
    changes.length === 0 && hint("For example, a muddy coin that shines once it has been washed."),
    ...changes.map((change, at) => changeCard(draft, change, at)),
    editButton(draft, "Add a change", () =>
      addListed(draft, part, "changes", { after, text: "It looks different now." }),
    ),
  );
  return bound(element, part, "changes");
}
