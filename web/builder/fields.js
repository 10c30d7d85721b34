/** The controls that forms are made of. Each edits one value of the draft, within the limits that the schema gives. */

import { fill, h } from "../lib/dom.js";
import { closeButton } from "../lib/icons.js";
import { asList, asText, valueAt } from "./json.js";
import { labelOf, pluralOf, subjectAt } from "./labels.js";
import { inWords, pathsOf, placeholderName } from "./placeholders.js";
import { link, rename, tablesOf, unlink } from "./references.js";
import { drawTextBox } from "./text-box.js";

/** A text that may be longer than this may have several lines. */
const ONE_LINE = 200;

/** What each element edits, so that a fault can be shown at it. @type {WeakMap<Element, [DraftNode, DraftKey?]>} */
export const bindings = new WeakMap();

/** @template {HTMLElement} E @param {E} element @param {DraftNode} node @param {DraftKey} [key] */
export function bound(element, node, key) {
  element.classList.add("bound");
  bindings.set(element, [node, key]);
  return element;
}

/** @param {HTMLSelectElement} select @param {MenuEntry[]} entries @param {string} [prompt] shown while none is chosen */
function fillMenu(select, entries, prompt) {
  const options = entries.map(({ label, chosen }, at) => h("option", { value: at, selected: chosen }, label));
  const grouped = [...new Set(entries.map(({ group }) => group))].flatMap((group) => {
    const own = options.filter((_, at) => entries[at].group === group);
    return group ? [h("optgroup", { label: group }, ...own)] : own;
  });
  const first =
    !entries.some(({ chosen }) => chosen) && h("option", { value: "", selected: true }, prompt ?? "Choose…");
  return fill(select, first, ...grouped);
}

/** @param {RoomDraft} draft @param {string} label @param {MenuEntry[]} entries @param {string} [prompt] */
export function menu(draft, label, entries, prompt) {
  const select = fillMenu(h("select", { "aria-label": label }), entries, prompt);
  select.onchange = () => select.value && draft.edit(entries[Number(select.value)].pick);
  return select;
}

/** @param {string} label @param {Child[]} content */
export const labelled = (label, ...content) => h("div", "field", h("span", {}, label), ...content);

/** @param {RoomDraft} draft @param {string} label @param {MenuEntry[]} entries @param {string} [prompt] */
export const menuField = (draft, label, entries, prompt) => labelled(label, menu(draft, label, entries, prompt));

/** @param {RoomDraft} draft @param {string} label @param {() => unknown} work */
export const editButton = (draft, label, work) =>
  h("button", { type: "button", onclick: () => draft.edit(work) }, label);

/** @param {RoomDraft} draft @param {string} label @param {() => unknown} work */
export const removeButton = (draft, label, work) => closeButton(label, () => draft.edit(work));

/** Opens a part's form. @param {RoomDraft} draft @param {DraftPart} part */
export const partButton = (draft, part, label = labelOf(draft, part)) =>
  h(
    "button",
    { type: "button", class: "part-link", onclick: () => draft.select(subjectAt(draft, draft.placeOf(part))) },
    label,
  );

/** @param {string} title @param {Child[]} content */
export const section = (title, ...content) => h("section", "stack", h("h3", {}, title), ...content);

/** @param {string} text */
export const hint = (text) => h("p", "hint", text);

/** It is filled when first needed, since a mystery has a hundred placeholders. @param {RoomDraft} draft @param {string} label @param {(text: string) => void} insert */
function secretMenu(draft, label, insert) {
  const select = fillMenu(
    h("select", { class: "insert-secret", "aria-label": `Insert a secret in: ${label}` }),
    [],
    "+ Secret",
  );
  /** @type {MenuEntry[]} */
  let entries = [];
  const prepare = () => {
    if (entries.length) return;
    entries = draft.parts("Secret").flatMap((secret) => {
      const group = labelOf(draft, secret);
      return pathsOf(draft, secret).map((path) => ({
        label: placeholderName(path),
        group,
        pick: () => insert(`{${path}}`),
      }));
    });
    fillMenu(select, entries, "+ Secret");
  };
  select.onpointerdown = select.onfocus = prepare;
  select.onchange = () => {
    entries[Number(select.value || Number.NaN)]?.pick();
    select.value = "";
  };
  return select;
}

/**
 * @param {RoomDraft} draft @param {string} label @param {string} text @param {(text: string) => unknown} write
 * @param {{isLong?: boolean, noSecrets?: boolean}} [options]
 */
export function wordsField(draft, label, text, write, { isLong = false, noSecrets = false } = {}) {
  const { box, insert } = drawTextBox(draft, label, text, isLong, (typed) => draft.edit(() => write(typed), box));
  const secrets = !noSecrets && draft.parts("Secret").length > 0 && secretMenu(draft, label, insert);
  return h("div", "field words", h("span", {}, label), box, secrets);
}

/**
 * @param {RoomDraft} draft @param {string} label @param {DraftNode} node @param {DraftKey} key
 * @param {{isLong?: boolean, noSecrets?: boolean, after?: (text: string) => void}} [options]
 */
export function textField(draft, label, node, key, { after, ...options } = {}) {
  const write = (/** @type {string} */ text) => {
    draft.set(node, key, text);
    after?.(text);
  };
  const isLong = (draft.specAt(node, key).maxLength ?? 0) > ONE_LINE;
  return bound(wordsField(draft, label, asText(valueAt(node, key)), write, { isLong, ...options }), node, key);
}

/** The part's id follows it. @param {RoomDraft} draft @param {string} label @param {DraftPart} part @param {string} key @param {(text: string) => void} [after] */
export const nameField = (draft, label, part, key, after) =>
  textField(draft, label, part, key, {
    after(text) {
      rename(draft, part, text);
      after?.(text);
    },
  });

/** @param {RoomDraft} draft @param {string} label @param {FieldSpec} spec @param {unknown} value @param {(value?: number) => unknown} write */
export function numberBox(draft, label, { minimum, maximum }, value, write) {
  const input = h("input", { type: "number", min: minimum, max: maximum, value: asText(value) });
  input.oninput = () => draft.edit(() => write(input.value ? input.valueAsNumber : undefined), input);
  return h("label", "field", h("span", {}, label), input);
}

/** @param {RoomDraft} draft @param {string} label @param {DraftPart} part @param {string} key */
export function numberField(draft, label, part, key) {
  const box = numberBox(draft, label, draft.specAt(part, key), part.get(key), (value) => draft.set(part, key, value));
  return bound(box, part, key);
}

/** @param {RoomDraft} draft @param {string} label @param {DraftPart} part @param {string} key @param {(on: boolean) => void} [write] */
export function checkField(draft, label, part, key, write = (on) => draft.set(part, key, on)) {
  const input = h("input", { type: "checkbox", checked: !!part.get(key), "aria-label": label });
  input.onchange = () => draft.edit(() => write(input.checked));
  return bound(h("div", "switch", h("label", "flex-row", input, label)), part, key);
}

/** @param {RoomDraft} draft @param {DraftPart} part @param {() => void} [after] */
export function artField(draft, part, after) {
  const spec = draft.specAt(part, "art");
  const entries = (spec.enum ?? []).toSorted().map((art) => ({
    label: inWords(art),
    chosen: art === (part.get("art") ?? spec.default),
    pick() {
      part.set("art", art);
      after?.();
    },
  }));
  return bound(menuField(draft, "Picture", entries), part, "art");
}

/** An entry for each part of these tables. @param {RoomDraft} draft @param {string[]} tables @param {(part: DraftPart) => unknown} pick */
export const partEntries = (draft, tables, pick) =>
  tables
    .flatMap((table) => draft.partsIn(draft.root, table))
    .map((part) => ({
      part,
      label: labelOf(draft, part),
      group: tables.length > 1 ? pluralOf(draft.kindOf(part)) : undefined,
      pick: () => pick(part),
    }));

/** An entry that makes a part, and chooses it. @typedef {[label: string, make: () => DraftPart]} Maker */

/** @param {Maker[]} makers @param {(part: DraftPart) => unknown} pick @returns {MenuEntry[]} */
const makerEntries = (makers, pick) => makers.map(([label, make]) => ({ label, pick: () => pick(make()) }));

/**
 * Chooses the one part that a field refers to.
 * @param {RoomDraft} draft @param {string} label @param {DraftPart} holder @param {string} key
 * @param {{none?: string, makers?: Maker[]}} [options] `none` is what leaving it out means
 */
export function referenceField(draft, label, holder, key, { none, makers = [] } = {}) {
  const pick = (/** @type {DraftPart} */ part) => draft.set(holder, key, draft.idOf(part));
  const entries = partEntries(draft, tablesOf(draft.specAt(holder, key)), pick)
    .filter(({ part }) => part !== holder)
    .map((entry) => ({ ...entry, chosen: draft.idOf(entry.part) === holder.get(key) }));
  const nothing = none ? [{ label: none, chosen: holder.get(key) == null, pick: () => holder.delete(key) }] : [];
  return bound(menuField(draft, label, [...nothing, ...makerEntries(makers, pick), ...entries]), holder, key);
}

/** Things that are connected, each with a button that takes it off. @param {RoomDraft} draft @param {{face: HTMLElement, remove: () => unknown}[]} links */
export const linkList = (draft, links) =>
  links.length > 0 &&
  h(
    "ul",
    "links",
    ...links.map(({ face, remove }) => h("li", {}, face, removeButton(draft, `Take off ${face.textContent}`, remove))),
  );

/**
 * Chooses the parts that a list refers to. One that must be hidden is hidden when it is chosen.
 * @param {RoomDraft} draft @param {string} label @param {DraftPart} holder @param {string} key @param {Maker[]} [makers]
 */
export function referencesField(draft, label, holder, key, makers = []) {
  const [spec, ids] = [draft.specAt(holder, key), asList(holder.get(key))];
  const pick = (/** @type {DraftPart} */ part) => {
    if (spec.refersIfHidden?.includes(draft.placeOf(part)[0])) part.set("hidden", true);
    link(draft, holder, key, part);
  };
  const offered = partEntries(draft, tablesOf(spec), pick).filter(
    ({ part }) => part !== holder && !ids.includes(draft.idOf(part)),
  );
  const links = ids.map((id) => {
    const part = draft.find(id, tablesOf(spec));
    const face = part ? partButton(draft, part) : h("span", "bad", `Missing: ${inWords(asText(id))}`);
    return { face, remove: () => unlink(draft, holder, key, part ? draft.idOf(part) : id) };
  });
  const more = menu(draft, label, [...makerEntries(makers, pick), ...offered], "Add…");
  return bound(labelled(label, linkList(draft, links), more), holder, key);
}
