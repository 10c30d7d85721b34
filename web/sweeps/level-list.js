/** The levels of a sweep, one name to a line. */

import { familyOf, offeredFamilies } from "../levels/ids.js";
import { h } from "../lib/dom.js";
import { field } from "../lib/form.js";

const FRESH = 5;

/** @param {Status} status @param {Level[]} builtIn @param {string[]} first @param {() => Observation[] | undefined} wantedNow in order of preference */
export function drawLevelList({ families, showcase }, builtIn, first, wantedNow) {
  const text = h("textarea", { required: true, rows: 9, spellcheck: "false", autocapitalize: "off" }, first.join("\n"));
  /** @param {string} name */
  const sizeOfFamily = (name) => {
    const family = families.find((one) => one.name === name);
    return family && builtIn.filter((level) => level.family === (family.base ?? name)).length;
  };
  const offers = offeredFamilies(families, builtIn).map(({ name, title, presets }) =>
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
  const offeredBy = (name) => families.find((one) => one.name === name.split("/")[0])?.observations ?? [];
  /** The first kind wanted, and as few more as give every level a run. With none, each family has its own. */
  const observations = () => {
    const wanted = wantedNow();
    if (!wanted) return undefined;
    const offers = read().map(offeredBy);
    const kinds = wanted.slice(0, 1).filter((kind) => offers.some((offer) => offer.includes(kind)));
    for (const offer of offers) {
      if (offer.length && !offer.some((kind) => kinds.includes(kind)))
        kinds.push(wanted.find((kind) => offer.includes(kind)) ?? offer[0]);
    }
    return kinds.length ? kinds : undefined;
  };
  /** Each level's name, with the ways that it is to be seen. */
  const plannedObservations = () => {
    const kinds = observations();
    return read().map((name) => ({
      name,
      seen: offeredBy(name).filter((kind, index) => (kinds ? kinds.includes(kind) : index === 0)),
    }));
  };
  const range = showcase.example_id.replace(/@.*/, "@1..20");
  const hint = h("p", "hint", `One to a line: a level’s id, a family, or a range of seeds such as ${range}.`);
  return {
    element: h("div", "stack", field("Levels", text), hint, field("Add levels", more)),
    read,
    /** What to install, if one of the levels cannot run here. */
    missing: () =>
      families.find(({ name, problem }) => problem && read().some((one) => familyOf(one) === name))?.problem,
    observations,
    /** The runs of one agent in one mode, before repeats. */
    size: () => plannedObservations().reduce((total, { name, seen }) => total + sizeOf(name) * (seen.length || 1), 0),
    needsVision: () => plannedObservations().some(({ seen }) => seen.some((kind) => kind !== "text")),
  };
}
