/** Chooses the level: a lesson's, any built-in or uploaded one that can be shown, a fresh one, or one by its id. */

import { request } from "../api/client.js";
import { listVisible } from "../api/owner.js";
import { withRetry } from "../api/poll.js";
import { familyOf, familyTitle, freshId } from "../levels/ids.js";
import { fill, h, set } from "../lib/dom.js";

/** @param {string} [upload] @returns {Promise<SearchableGroup[]>} */
export const getGroups = (upload) => withRetry(() => request(`/searches/levels${upload ? `?upload=${upload}` : ""}`));

/** An upload that was deleted meanwhile is left out. */
async function uploadedGroups() {
  const uploads = await withRetry(() => listVisible("uploads", {}));
  return (await Promise.all(uploads.map(({ id }) => getGroups(id).catch(() => [])))).flat();
}

/** @param {SearchableGroup} group */
function drawGroup({ title, levels, presets }) {
  const fresh = presets.map((value) => {
    const [, name] = value.split("/");
    return h("option", { value, "data-fresh": name }, `Fresh: ${name}`);
  });
  return h("optgroup", { label: title }, ...levels.map((one) => h("option", { value: one.id }, one.title)), ...fresh);
}

/**
 * Uploads are added to the menu when they arrive.
 * @param {Status} status @param {SearchableGroup[]} builtIn @param {(level: string) => void} choose
 */
export function drawChooser({ families, showcase }, builtIn, choose) {
  const tabs = showcase.search_lessons.map((level) => ({
    family: familyOf(level),
    element: h("button", { onclick: () => choose(level) }, familyTitle(families, familyOf(level))),
  }));
  const other = h("option");
  const menu = h("select", { "aria-label": "Level" }, ...builtIn.map(drawGroup));
  let shown = "";
  const select = () => {
    other.remove();
    menu.value = shown;
    if (menu.selectedIndex >= 0) return;
    menu.prepend(fill(set(other, { value: shown }), shown));
    menu.value = shown;
  };
  uploadedGroups().then((groups) => {
    menu.append(...groups.map(drawGroup));
    select();
  });
  menu.onchange = () => {
    const { fresh } = menu.selectedOptions[0].dataset;
    choose(fresh ? freshId(familyOf(menu.value), fresh) : menu.value);
  };
  const typed = h("input", {
    type: "text",
    "aria-label": "Level id",
    placeholder: showcase.example_id,
    title: `Any level's id, such as ${showcase.example_id}`,
    required: true,
    maxlength: 200,
    spellcheck: "false",
    autocapitalize: "off",
  });
  const form = h("form", "flex-row", menu, typed, h("button", {}, "Show"));
  form.onsubmit = () => {
    // The field is done with, and Space is now for the searches.
    typed.blur();
    choose(typed.value.trim());
  };
  return {
    tabs: h("div", { class: "lessons", role: "group", "aria-label": "Puzzle" }, ...tabs.map((tab) => tab.element)),
    form,
    /** @param {string} level */
    show(level) {
      for (const tab of tabs) set(tab.element, { "aria-pressed": String(tab.family === familyOf(level)) });
      shown = typed.value = level;
      select();
    },
  };
}
