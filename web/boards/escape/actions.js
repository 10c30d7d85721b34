/** What a person can try with one thing. It only builds the moves: the service validates them. */

import { h } from "../../lib/dom.js";
import { closeButton } from "../../lib/icons.js";
import { capitalize, mention, stateOf, thingsAt } from "./action-text.js";
import { drawIcon } from "./things.js";

/** @typedef {(move: string) => unknown} Play */

/** @param {string} id @param {Thing} thing @param {() => unknown} onclick @param {string} [move] */
export const thingButton = (id, thing, onclick, move, label = thing.name) =>
  h("button", { onclick, "data-move": move }, drawIcon(id, thing), label);

/** @param {string} title @param {HTMLElement[]} buttons */
export const row = (title, buttons, name = "options") =>
  buttons.length > 0 &&
  h("div", { class: name, role: "group", "aria-label": title }, h("small", {}, title), ...buttons);

const tick = () => h("span", { class: "good", role: "img", "aria-label": "(done)" }, "✓");

/** @param {EscapeScene} scene @param {Thing} thing @param {string} verb */
function labelOf(scene, { rooms }, verb) {
  if (verb !== "go") return capitalize(verb);
  const beyond = rooms.find((room) => room !== scene.room);
  return beyond ? `Go to ${mention(scene, beyond)}` : "Go through";
}

/** @param {string} id @param {Play} play */
function drawKeypad(id, play) {
  const code = h("input", {
    "aria-label": "Code",
    placeholder: "Code",
    required: true,
    maxlength: 60,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const onsubmit = () => {
    // Anything else could end the action, or begin another.
    const typed = code.value.replace(/[^\p{L}\p{N}]/gu, "");
    if (typed) play(`enter ${typed} on ${id}`);
    else code.value = "";
  };
  return h("form", { class: "keypad", onsubmit }, code, h("button", "primary", "Enter"));
}

/** @param {EscapeScene} scene @param {string} id @param {Play} play @param {() => void} leave */
export function drawActions(scene, id, play, leave) {
  const thing = scene.things[id];
  /** @param {string} move @param {string} label @param {boolean} done */
  const act = (move, label, done, primary = false) =>
    h("button", { class: primary && "primary", "data-move": move, onclick: () => play(move) }, label, done && tick());
  const plain = thing.moves.map((move, i) => {
    const [verb] = move.split(" ");
    const done = thing.done.includes(verb);
    return act(move, labelOf(scene, thing, verb), done, !i && !done && !thing.lock && !thing.lines);
  });
  const lines = Object.entries(thing.lines ?? {}).map(([key, { say, said }]) =>
    act(`talk ${id} about ${key}`, say, said),
  );
  /** A button for each other thing. @param {string} title @param {Thing["where"]} where @param {(other: string) => string} move */
  const withEach = (title, where, move) => {
    const others = thingsAt(scene, where).filter(([other]) => other !== id);
    const buttons = others.map(([other, one]) => thingButton(other, one, () => play(move(other)), move(other)));
    return row(title, buttons);
  };
  const paired =
    thing.where === "carried"
      ? [
          withEach("Combine with", "carried", (item) => `combine ${[id, item].sort().join(" with ")}`),
          withEach("Use on", "here", (other) => `use ${id} on ${other}`),
        ]
      : [
          thing.lock === "key" && withEach("Unlock with", "carried", (item) => `unlock ${id} with ${item}`),
          withEach(thing.lines ? "Show or give" : "Use on it", "carried", (item) => `use ${item} on ${id}`),
        ];
  const contents = thingsAt(scene, "here")
    .filter(([, { inside, moves }]) => inside === id && moves.length)
    .map(([other, one]) => {
      const [move] = one.moves;
      const name = `${capitalize(move.split(" ")[0])} ${mention(scene, other)}`;
      return thingButton(other, one, () => play(move), move, name);
    });
  const standing = stateOf(thing);
  const facts = [standing && `${capitalize(standing)}.`, thing.hint];
  return [
    h(
      "header",
      {},
      drawIcon(id, thing),
      h("div", {}, h("h2", {}, thing.name), h("small", {}, facts.filter(Boolean).join(" "))),
      closeButton("Back to the room", leave),
    ),
    h("div", "options wrap-row", ...plain),
    row("Inside", contents),
    thing.lock === "code" && drawKeypad(id, play),
    row("Say", lines, "options lines"),
    ...paired,
  ];
}
