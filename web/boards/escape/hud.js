/** The panels around a large room: the last action, the inventory and the map. */

import { fill, h, onChange, write } from "../../lib/dom.js";
import { describeLast, thingsAt } from "./action-text.js";
import { drawMap } from "./map.js";
import { drawIcon } from "./things.js";

/** @param {EscapeScene} scene @param {MoveDescription | undefined} description */
function drawLastAction(scene, description) {
  const { action, outcome, finds } = description ?? {
    action: scene.story.title,
    outcome: scene.story.intro,
    finds: [],
  };
  // What a new clue says is often the whole point of the action.
  const clues = Object.entries(scene.clues).filter(([id]) => scene.last?.found.includes(id));
  return [
    h("p", "action", h("b", {}, action), ...finds.map((find) => h("span", "find", find))),
    h("p", {}, outcome, ...clues.map(([, { text }]) => h("em", {}, ` ${text}`))),
  ];
}

/** @param {Element} board @param {{element: Element, show(scene: EscapeScene): void}} map */
export function drawHud(board, map = drawMap(), describe = describeLast) {
  const place = h("p", "place-name");
  const lastAction = h("div", { class: "last-action", tabindex: 0, role: "group", "aria-label": "What happened" });
  const inventory = h("ul", { class: "inventory flex-row", tabindex: 0, "aria-label": "Inventory" });
  const element = h("div", "hud", h("div", {}, h("div", "view", board, place), lastAction, inventory, map.element));
  const showAction = onChange((/** @type {EscapeScene} */ scene) => {
    fill(lastAction, ...drawLastAction(scene, describe(scene))).scrollTop = 0;
  });
  /** @param {EscapeScene} scene @param {EscapeScene} [told] an earlier one, whose action stays on show */
  const show = (scene, told = scene) => {
    const carried = thingsAt(scene, "carried").map(([id, thing]) =>
      h("li", {}, h("span", { "data-thing": id, title: thing.name }, drawIcon(id, thing), h("span", {}, thing.name))),
    );
    element.classList.toggle("opening", !told.last && !carried.length);
    write(place, scene.rooms[scene.room].name);
    showAction(told);
    fill(inventory, ...(carried.length ? carried : [h("li", "hint", "Nothing carried")]));
    map.show(scene);
  };
  return { element, show };
}
