/** The panel that edits the selected part, and shows a fault at its field. */

import { fill, h, scrollToShow, write } from "../lib/dom.js";
import { bindings } from "./fields.js";
import { keepingFocus } from "./focus.js";
import { formOf } from "./forms.js";
import { labelOf, nounOf, subjectAt } from "./labels.js";
import { withChips } from "./placeholders.js";

/** @param {RoomDraft} draft @param {(part: DraftPart) => void} deletePart */
export function drawInspector(draft, deletePart) {
  const [noun, title] = [h("small"), h("h2", { tabindex: -1 })];
  const drop = h("button", { class: "quiet", onclick: () => deletePart(draft.selected) }, "Delete");
  const form = h("div", "form stack");
  const element = h(
    "section",
    { class: "inspector panel", "aria-label": "Details" },
    h("header", "flex-row spread", h("div", {}, noun, title), drop),
    form,
  );
  /** @type {DraftFault[]} */
  let faults = [];
  let shown = "";

  /** The innermost field on the way to a place. @param {DraftPlace} place */
  const fieldAt = (place) => {
    const found = [.../** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll(".bound"))].flatMap((field) => {
      const [node, key] = bindings.get(field) ?? [];
      const own = draft.placeOf(node, key);
      return own.every((step, at) => step === place[at]) ? { field, depth: own.length } : [];
    });
    return found.sort((one, other) => one.depth - other.depth).at(-1)?.field;
  };
  const markFaults = () => {
    const own = faults.filter(({ place }) => subjectAt(draft, place) === draft.selected);
    const faulty = own.map(({ place }) => fieldAt(place));
    for (const field of form.querySelectorAll(".bound"))
      field.classList.toggle(
        "faulty",
        faulty.some((one) => one === field),
      );
  };
  const showHeading = () => {
    const kind = draft.kindOf(draft.selected);
    write(noun, nounOf(kind));
    write(title, labelOf(draft, draft.selected));
    drop.hidden = kind === "Scenario" || (kind === "Room" && draft.parts("Room").length === 1);
  };
  const show = () => {
    const place = String(draft.placeOf(draft.selected));
    const [isAnother, hadFocus] = [place !== shown, form.contains(document.activeElement)];
    showHeading();
    keepingFocus(form, () => fill(form, ...formOf(draft, draft.selected)));
    markFaults();
    if (!isAnother) return;
    shown = place;
    form.scrollTop = 0;
    if (hadFocus) title.focus();
  };
  draft.listen((change) => {
    if (change !== "typed") return show();
    shown = String(draft.placeOf(draft.selected));
    form.querySelector(".fault-note")?.remove();
    return showHeading();
  });
  show();
  return {
    element,
    /** @param {DraftFault[]} found */
    showFaults(found) {
      faults = found;
      markFaults();
    },
    /** @param {DraftFault} fault */
    goTo({ place, message }) {
      draft.select(subjectAt(draft, place));
      const [field, note] = [fieldAt(place), h("p", "fault-note alert bad", ...withChips(draft, message))];
      const control = field?.matches("button")
        ? field
        : field?.querySelector("[role=textbox], input, select, button:not(.quiet)");
      const first = field?.querySelector(":scope > select") ?? control ?? title;
      if (field) (field.closest(".fields") ?? field).before(note);
      else form.prepend(note);
      /** @type {HTMLElement} */ (first).focus({ preventScroll: true });
      note.scrollIntoView({ block: "center" });
    },
    /** On a narrow screen it may be far from the list of parts. */
    bringIntoView: () => scrollToShow(title),
    /** For a part that was just added, so that typing replaces the name that it came with. */
    focusName() {
      const box = /** @type {HTMLElement | null} */ (form.querySelector("[role=textbox]"));
      // On a phone that would scroll the room away, and raise the keyboard.
      if (!box || matchMedia("(pointer: coarse)").matches) return;
      box.focus();
      getSelection()?.selectAllChildren(box);
    },
  };
}
