/** The part of the picker that shows the level: its preview, id and par, and the ways in which it can be played. */

import { getPreview } from "../api/levels.js";
import { drawThumbnail } from "../levels/card.js";
import { familyOf, freshId, inFamily, is3d, offeredFamilies, presetOf, variantOf } from "../levels/ids.js";
import { drawPar } from "../levels/par.js";
import { drawProblem, runAction } from "../lib/actions.js";
import { liveTraits } from "../lib/config.js";
import { fill, fold, h, write } from "../lib/dom.js";
import { choices, field } from "../lib/form.js";
import { observationsOf } from "../lib/format.js";
import { icon } from "../lib/icons.js";

const CONTROLS = [
  { value: "moves", title: "Moves", detail: "Names each move" },
  { value: "cursor", title: "Cursor", detail: "Drags on a screenshot" },
];

const VIEWS = [
  { value: "flat", title: "Illustrated", detail: "The whole room at once" },
  { value: "3d", title: "In 3D", detail: "Turn to see, and walk to reach" },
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

/** The level that an id names. A variant plays another's levels. @param {FamilyCard[]} families @param {string} id */
export async function findLevel(families, id) {
  const base = families.find(({ name }) => name === familyOf(id))?.base;
  return { level: await getPreview(base ? inFamily(id, base) : id), asVariant: !!base };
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
 * @param {boolean} asVariant whether it is first offered by cursor, or in 3D
 */
export function drawLevelFields(families, levels, first, asVariant) {
  // A live level is listed once, and its seed has a field of its own.
  const unseeded = liveTraits(first.family) && levels.find(({ id }) => id === first.id.split("@")[0]);
  let level = unseeded || first;
  const seed = h("input", {
    inputmode: "numeric",
    pattern: "0|[1-9][0-9]{0,17}",
    placeholder: "New in each run",
    title: "A whole number",
    autocomplete: "off",
    value: unseeded && first.id.split("@")[1],
  });
  const seedField = field("Seed, to repeat a task exactly", seed);
  const missing = h("p", { class: "alert warn", role: "status" });
  /** The fresh or uploaded level that the list offers beside the built-in ones. */
  let extra = levels.some(({ id }) => id === level.id) ? undefined : first;
  const list = h("select");
  const reroll = h("button", { type: "button" }, icon("dice"), "New level");
  const problem = drawProblem();
  const [preview, naming, observationField] = [h("div", "stack"), h("div", "stack"), h("div", "observation-field")];
  const [toPlay, toRace] = [h("a", "button", "Play it yourself"), h("a", "button", "Race on this level")];
  const ways = h("div", "actions other-actions", toPlay, toRace);
  const controls = choices("The agent plays by", "controls", CONTROLS);
  const views = choices("The room is shown", "view", VIEWS);
  const firstIn3d = is3d(variantOf(families, first.family)?.name ?? "");
  controls.value = asVariant && !firstIn3d ? "cursor" : "moves";
  views.value = asVariant && firstIn3d ? "3d" : "flat";
  /** @type {ReturnType<typeof choices> | undefined} */
  let observation;

  const base = () => /** @type {FamilyCard} */ (families.find(({ name }) => name === level.family));
  const variant = () => variantOf(families, level.family);
  const has3d = () => is3d(variant()?.name ?? "");
  const family = () => ((has3d() ? views.value === "3d" : controls.value === "cursor") && variant()) || base();
  const id = () =>
    inFamily(level.id, family().name) + (!seed.disabled && seed.value && seed.validity.valid ? `@${seed.value}` : "");

  const showPlay = () => {
    const kinds = family().observations;
    const before = /** @type {Observation | undefined} */ (observationField.hidden ? undefined : observation?.value);
    const options = kinds.map((value) => ({ value, title: observationsOf(level.family)[value].title }));
    observation = choices(base().live ? "It sees" : "It sees the board as", "observation", options);
    if (before && kinds.includes(before)) observation.value = before;
    fill(observationField, observation.element).hidden = kinds.length < 2;
    controls.element.hidden = !variant() || has3d();
    views.element.hidden = !has3d();
    showId();
  };
  const showId = () => {
    fill(naming, drawId(id()), drawRules(id()));
    [toPlay.href, toRace.href] = [linkTo("/play", id()), linkTo("/race", id())];
  };
  const show = () => {
    const offered = extra ? [extra, ...levels] : levels;
    const option = (/** @type {Level} */ one) =>
      h("option", { value: one.id, selected: one.id === level.id }, one.title);
    const group = (/** @type {FamilyCard} */ { name, title }) =>
      h("optgroup", { label: title }, ...offered.filter((one) => one.family === name).map(option));
    fill(
      list,
      ...offeredFamilies(families, levels)
        .filter((one) => !one.base)
        .map(group),
    );
    fill(
      preview,
      drawThumbnail(level),
      drawPar(level, base(), true),
      level.blurb !== "" && h("p", {}, level.blurb),
      ...(level.warnings ?? []).map((warning) => h("p", "alert warn", warning)),
    );
    reroll.hidden = !presetOf(level.id);
    seedField.hidden = seed.disabled = !base().live;
    write(missing, base().problem ?? "");
    ways.hidden = !!base().problem;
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
  controls.element.onchange = views.element.onchange = showPlay;
  seed.oninput = showId;
  show();
  return {
    element: h("div", "stack", h("div", "pair", field("Level", list), reroll), problem, preview, seedField, naming),
    play: h("div", "stack", controls.element, views.element, observationField),
    ways,
    /** Says what to install, and is empty if the level can run. It takes the place of the button that starts it. */
    missing,
    read: () => ({ level: id(), observation: /** @type {Observation} */ (observation?.value) }),
  };
}
