/** The panels around a large room: the last action, the inventory and the map. */

import { fill, h, write } from "../../lib/dom.js";
import { describeLast, thingsAt } from "./action-text.js";
import { drawMap } from "./map.js";
import { drawIcon } from "./things.js";

/** @param {EscapeScene} scene */
function drawLastAction(scene) {
  const { action, outcome, finds } = describeLast(scene) ?? {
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

/** @param {SVGSVGElement} board */
export function drawHud(board) {
  const [place, map] = [h("p", "place-name"), drawMap()];
  const lastAction = h("div", { class: "last-action", tabindex: 0, role: "group", "aria-label": "What happened" });
  const inventory = h("ul", { class: "inventory flex-row", tabindex: 0, "aria-label": "Inventory" });
  const element = h("div", "hud", h("div", {}, h("div", "view", board, place), lastAction, inventory, map.element));
  /** @param {EscapeScene} scene */
  const show = (scene) => {
    const carried = thingsAt(scene, "carried").map(([id, thing]) =>
      h("li", {}, h("span", { "data-thing": id, title: thing.name }, drawIcon(id, thing), h("span", {}, thing.name))),
    );
    element.classList.toggle("opening", !scene.last && !carried.length);
    write(place, scene.rooms[scene.room].name);
    fill(lastAction, ...drawLastAction(scene)).scrollTop = 0;
    fill(inventory, ...(carried.length ? carried : [h("li", "hint", "Nothing carried")]));
    map.show(scene);
  };
  return { element, show };
}
