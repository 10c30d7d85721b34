/** The levels of a sweep, one name to a line. */

import { h } from "../dom.js";
import { field } from "../setup/form.js";

const FRESH = 5;

/** @param {Family[]} families @param {Level[]} builtIn @param {string[]} first */
export function drawLevelList(families, builtIn, first) {
  const text = h("textarea", { required: true, rows: 9, spellcheck: "false", autocapitalize: "off" }, first.join("\n"));
  /** @param {string} name */
  const sizeOfFamily = (name) => {
    const family = families.find((one) => one.name === name);
    return family && builtIn.filter((level) => level.family === (family.base ?? name)).length;
  };
  const offers = families.map(({ name, title, presets }) =>
    h(
      "optgroup",
      { label: title },
      h("option", { value: name }, `${title}: all ${sizeOfFamily(name)} built-in levels`),
      ...presets.map((preset) =>
        h("option", { value: `${name}/${preset.name}@1..${FRESH}` }, `${title}: ${FRESH} fresh, ${preset.name}`),
      ),
    ),
  );
  const more = h("select", {}, h("option", { value: "" }, "Choose…"), ...offers);
  const read = () => [...new Set(text.value.split(/[\s,]+/).filter(Boolean))];
  more.onchange = () => {
    text.value = [...new Set([...read(), more.value])].join("\n");
    more.value = "";
  };
  /** @param {string} name */
  const sizeOf = (name) => {
    const [, from, to] = /@(\d+)\.\.(\d+)$/.exec(name) ?? [];
    return from ? Math.max(0, Number(to) - Number(from) + 1) : (sizeOfFamily(name) ?? 1);
  };
  /** @param {string} name */
  const isPicture = (name) => families.some((one) => one.name === name.split("/")[0] && one.observations[0] !== "text");
  const hint = h("p", "hint", "One to a line: a level’s id, a family, or a range of seeds such as maze/15x15@1..20.");
  return {
    element: h("div", "stack", field("Levels", text), hint, field("Add levels", more)),
    read,
    size: () => read().reduce((total, name) => total + sizeOf(name), 0),
    needsVision: () => read().some(isPicture),
  };
}
