/** Stores what was entered in a form for as long as the tab lasts. Password fields, which hold keys, are never stored. */

import { onWindow } from "./lifecycle.js";
import { isReturnVisit } from "./page-state.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

const FIELDS = "input:not([type=password], [type=file], [readonly]), select, textarea";

/** @param {Field} field @returns {field is HTMLInputElement} */
const isCheckable = (field) => field.type === "checkbox" || field.type === "radio";

/** Named by their group and label, so that a name is stable while other fields come and go. @param {HTMLElement} form */
function fieldsOf(form) {
  /** @type {Map<string, Field>} */
  const fields = new Map();
  for (const field of /** @type {NodeListOf<Field>} */ (form.querySelectorAll(FIELDS))) {
    const label = field.closest("label")?.querySelector("span, b") ?? field.closest("label");
    let name = `${field.closest("fieldset[aria-label]")?.ariaLabel ?? ""}/${field.ariaLabel ?? label?.textContent}`;
    while (fields.has(name)) name += "+";
    fields.set(name, field);
  }
  return fields;
}

/** @param {Field} field */
const read = (field) => (isCheckable(field) ? field.checked : field.value);

/** Enters a value as a person would, so that the form's own listeners follow. @param {Field} field @param {string | boolean} value */
function enter(field, value) {
  if (read(field) === value || (field.type === "radio" && !value)) return;
  if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) return;
  if (isCheckable(field)) field.checked = value === true;
  else field.value = String(value);
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}

/**
 * `layout` is what the fields do not say, such as how many rows there are. Build the form by it, and then `attach`.
 * @param {string} [name] for a form that shows its draft wherever it is opened in this tab. Without one, the draft
 * belongs to the address: a reload or the back button finds it, and a link opens a blank form.
 */
export function openDraft(name) {
  const item = `arcade.draft.${name ?? location.pathname + location.search}`;
  /** @type {{layout: any, values: [string, string | boolean][]} | null} */
  const saved = name || isReturnVisit() ? JSON.parse(sessionStorage.getItem(item) ?? "null") : null;
  let discarded = false;
  return {
    discard() {
      discarded = true;
      sessionStorage.removeItem(item);
    },
    layout: saved?.layout,
    /** Fills the form in from the draft, and stores each later change. @param {HTMLElement} form @param {() => unknown} [layout] */
    attach(form, layout) {
      // A choice may bring further fields, so each is looked for when its turn comes.
      for (const [name, value] of saved?.values ?? []) {
        const field = fieldsOf(form).get(name);
        if (field) enter(field, value);
      }
      let touched = false;
      const save = () => {
        if (discarded) return;
        touched = true;
        const values = [...fieldsOf(form)].map(([name, field]) => [name, read(field)]);
        sessionStorage.setItem(item, JSON.stringify({ layout: layout?.(), values }));
      };
      for (const type of ["input", "change", "click"]) form.addEventListener(type, save);
      // A press may change the form only when its request is answered.
      onWindow("pagehide", () => touched && form.isConnected && save());
    },
  };
}
