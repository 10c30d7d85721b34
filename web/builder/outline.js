/** Every part of the scenario as a list, with the buttons that add those which have no place in a room. */

import { drawIcon } from "../boards/escape/things.js";
import { fill, h, set } from "../lib/dom.js";
import { addClue, addCombination, addMystery, addObjective, addSecret, addUse } from "./additions.js";
import { keepingFocus } from "./focus.js";
import { labelOf, nounOf, pluralOf, subjectAt, THINGS } from "./labels.js";
import { thingOf, thingsIn } from "./scene.js";

/** @type {Record<string, (draft: RoomDraft) => DraftPart>} */
const ADDERS = {
  Clue: addClue,
  Secret: addSecret,
  Use: addUse,
  Combination: addCombination,
  Objective: addObjective,
  Theory: addMystery,
};

/** @param {RoomDraft} draft @param {() => void} added @param {() => void} chosen */
export function drawOutline(draft, added, chosen) {
  const element = h("nav", { class: "outline panel", "aria-label": "Parts" });
  /** @type {(part: DraftPart) => string} */
  let markOf = () => "";
  /** @type {Map<HTMLElement, DraftPart>} */
  const rows = new Map();

  /** @param {DraftPart} part */
  const row = (part, label = labelOf(draft, part)) => {
    const picture =
      THINGS.includes(draft.kindOf(part)) && drawIcon(draft.idOf(part), { ...thingOf(draft, part), open: false });
    const attributes = {
      "data-key": String(draft.placeOf(part)),
      "aria-current": part === draft.selected && "true",
      title: label,
    };
    const onclick = () => {
      draft.select(part);
      chosen();
    };
    const button = h("button", { ...attributes, class: "quiet", onclick }, picture, h("span", "truncate", label));
    rows.set(button, part);
    return h("li", {}, button);
  };
  /** @param {string} title @param {DraftPart[]} parts @param {Child} [add] */
  const group = (title, parts, add) =>
    (parts.length > 0 || !!add) &&
    h(
      "section",
      {},
      h("header", "flex-row spread", h("h2", "truncate", title), add),
      parts.length > 0 && h("ul", {}, ...parts.map((part) => row(part))),
    );
  /** @param {string} kind */
  const addButton = (kind) => {
    const noun = nounOf(kind).toLowerCase();
    const onclick = () => {
      draft.edit(() => (draft.selected = ADDERS[kind](draft)));
      chosen();
      added();
    };
    const isFull = kind === "Theory" && draft.parts(kind).length > 0;
    return (
      !isFull &&
      h(
        "button",
        { class: "quiet", "aria-label": `Add ${noun.startsWith("o") ? "an" : "a"} ${noun}`, onclick },
        "+ Add",
      )
    );
  };
  const mark = () => {
    for (const [button, part] of rows) set(button, { "data-mark": markOf(part) });
  };
  const show = () => {
    rows.clear();
    const loose = draft.parts(...THINGS).filter((thing) => !draft.roomOf(thing));
    const strayLocks = draft.parts("Lock").filter((lock) => subjectAt(draft, draft.placeOf(lock)) === lock);
    keepingFocus(element, () =>
      fill(
        element,
        h("ul", {}, row(draft.root, "Title and opening")),
        !!draft.room && group(`In ${labelOf(draft, draft.room)}`, thingsIn(draft, draft.room)),
        group("In no room", [...loose, ...strayLocks]),
        ...Object.keys(ADDERS).map((kind) => group(pluralOf(kind), draft.parts(kind), addButton(kind))),
      ),
    );
    mark();
  };
  draft.listen(show);
  show();
  return {
    element,
    /** @param {(part: DraftPart) => string} marks */
    showMarks(marks) {
      markOf = marks;
      mark();
    },
  };
}
