/** The part of the picker that shows the level: its preview, id and par, and the ways in which it can be played. */

import { getPreview } from "../api/levels.js";
import { drawThumbnail } from "../levels/card.js";
import { familyOf, freshId, inFamily, presetOf } from "../levels/ids.js";
import { drawPar } from "../levels/par.js";
import { drawProblem, runAction } from "../lib/actions.js";
import { fill, fold, h, write } from "../lib/dom.js";
import { choices, field } from "../lib/form.js";
import { OBSERVATIONS } from "../lib/format.js";
import { icon } from "../lib/icons.js";

const CONTROLS = [
  { value: "moves", title: "Moves", detail: "Names each move" },
  { value: "cursor", title: "Cursor", detail: "Drags on a screenshot" },
];

/** @param {string} label @param {string} text @param {HTMLInputElement} source */
function copyButton(label, text, source) {
  const button = h("button", { type: "button", "aria-live": "polite", onblur: () => write(button, label) }, label);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      write(button, "Copied");
    } catch {
      // Over plain HTTP there is no clipboard to write to, so the visitor gets the text selected.
      source.value = text;
      source.select();
    }
  };
  return button;
}

/** @param {string} path @param {string} id */
const linkTo = (path, id) => `${path}?level=${encodeURIComponent(id).replace("%2F", "/").replace("%40", "@")}`;

/** The level that an id names. A cursor family plays another's levels. @param {FamilyCard[]} families @param {string} id */
export async function findLevel(families, id) {
  const base = families.find(({ name }) => name === familyOf(id))?.base;
  return { level: await getPreview(base ? inFamily(id, base) : id), byCursor: !!base };
}

/** @param {string} id */
function drawId(id) {
  const input = h("input", { readonly: true, value: id, "aria-label": "Level id", onfocus: () => input.select() });
  const link = linkTo(`${location.origin}/`, id);
  return h("div", "level-id", input, copyButton("Copy", id, input), copyButton("Link", link, input));
}

/** @param {string} id */
function drawRules(id) {
  return fold("Rules, as the agent gets them", () => {
    const rules = h("p", "rules muted");
    getPreview(id).then(
      (found) => write(rules, found.rules),
      () => write(rules, "The rules did not load."),
    );
    return [rules];
  });
}

/**
 * @param {FamilyCard[]} families
 * @param {Level[]} levels the built-in ones
 * @param {Level} first
 * @param {boolean} byCursor
 */
export function drawLevelFields(families, levels, first, byCursor) {
  let level = first;
  /** The fresh or uploaded level that the list offers beside the built-in ones. */
  let extra = levels.some(({ id }) => id === first.id) ? undefined : first;
  const list = h("select");
  const reroll = h("button", { type: "button" }, icon("dice"), "New level");
  const problem = drawProblem();
  const [preview, naming, observationField] = [h("div", "stack"), h("div", "stack"), h("div", "observation-field")];
  const [toPlay, toRace] = [h("a", "button", "Play it yourself"), h("a", "button", "Race on this level")];
  const controls = choices("The agent plays by", "controls", CONTROLS);
  controls.value = byCursor ? "cursor" : "moves";
  /** @type {ReturnType<typeof choices> | undefined} */
  let observation;

  const base = () => /** @type {FamilyCard} */ (families.find(({ name }) => name === level.family));
  const variant = () => families.find((family) => family.base === level.family);
  const family = () => (controls.value === "cursor" && variant()) || base();
  const id = () => inFamily(level.id, family().name);

  const showPlay = () => {
    const kinds = family().observations;
    const before = /** @type {Observation | undefined} */ (observationField.hidden ? undefined : observation?.value);
    const options = kinds.map((value) => ({ value, title: OBSERVATIONS[value].title }));
    observation = choices("It sees the board as", "observation", options);
    if (before && kinds.includes(before)) observation.value = before;
    fill(observationField, observation.element).hidden = kinds.length < 2;
    controls.element.hidden = !variant();
    fill(naming, drawId(id()), drawRules(id()));
    [toPlay.href, toRace.href] = [linkTo("/play", id()), linkTo("/race", id())];
  };
  const show = () => {
    const offered = extra ? [extra, ...levels] : levels;
    const option = (/** @type {Level} */ one) =>
      h("option", { value: one.id, selected: one.id === level.id }, one.title);
    const group = (/** @type {FamilyCard} */ { name, title }) =>
      h("optgroup", { label: title }, ...offered.filter((one) => one.family === name).map(option));
    fill(list, ...families.filter((one) => !one.base).map(group));
    fill(
      preview,
      drawThumbnail(level),
      drawPar(level, base(), true),
      level.blurb !== "" && h("p", {}, level.blurb),
      ...(level.warnings ?? []).map((warning) => h("p", "alert warn", warning)),
    );
    reroll.hidden = !presetOf(level.id);
    write(problem, "");
    showPlay();
  };
  list.onchange = () => {
    level = levels.find((one) => one.id === list.value) ?? extra ?? first;
    show();
  };
  reroll.onclick = () =>
    runAction(reroll, problem, async () => {
      const replaced = level;
      const fresh = await getPreview(freshId(level.family, presetOf(level.id) ?? ""));
      // A level that was chosen from the list meanwhile wins.
      if (level !== replaced) return;
      level = extra = fresh;
      show();
    });
  controls.element.onchange = showPlay;
  show();
  return {
    element: h("div", "stack", h("div", "pair", field("Level", list), reroll), problem, preview, naming),
    play: h("div", "stack", controls.element, observationField),
    ways: h("div", "actions other-actions", toPlay, toRace),
    read: () => ({ level: id(), observation: /** @type {Observation} */ (observation?.value) }),
  };
}
