/** Chooses the level: a lesson's, any built-in or uploaded one, a fresh one, or one by its id. */

import { fill, h, set } from "../dom.js";
import { familyOf, freshId } from "../levels/ids.js";
import { LESSONS } from "./address.js";

/**
 * @param {Family[]} families
 * @param {Level[]} levels
 * @param {(level: string) => void} choose
 */
export function drawChooser(families, levels, choose) {
  const tabs = Object.entries(LESSONS).map(([name, level]) => ({
    family: familyOf(level),
    element: h("button", { onclick: () => choose(level) }, name),
  }));
  const groups = families
    .filter((family) => !family.base)
    .map(({ name, title, presets }) =>
      h(
        "optgroup",
        { label: title },
        ...levels.filter((one) => one.family === name).map((one) => h("option", { value: one.id }, one.title)),
        ...presets.map((one) =>
          h("option", { value: `${name}/${one.name}`, "data-fresh": one.name }, `Fresh: ${one.name}`),
        ),
      ),
    );
  const menu = h("select", { "aria-label": "Level" });
  menu.onchange = () => {
    const { fresh } = menu.selectedOptions[0].dataset;
    choose(fresh ? freshId(familyOf(menu.value), fresh) : menu.value);
  };
  const typed = h("input", {
    type: "text",
    "aria-label": "Level id",
    placeholder: "maze/15x15@42",
    title: "Any level's id, such as maze/15x15@42",
    required: true,
    maxlength: 200,
    spellcheck: "false",
    autocapitalize: "off",
  });
  const form = h("form", {}, menu, typed, h("button", {}, "Show"));
  form.onsubmit = (event) => {
    event.preventDefault();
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
      fill(menu, !levels.some((one) => one.id === level) && h("option", { value: level }, level), ...groups);
      menu.value = typed.value = level;
    },
  };
}
