/** Playing in first person: the escape room's own controls, with walking, turning and a prompt for what is in reach. */

import { drawKeyHelp, fill, fold, h, onChange } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { bindKeys } from "../../lib/keyboard.js";
import { onUnmount } from "../../lib/lifecycle.js";
import { lookup, stateOf, subjectOf } from "../escape/action-text.js";
import { attachRoomControls } from "../escape/input.js";
import { distance, offCentre } from "./space.js";
import { attachSteering } from "./steering.js";
import { createWalker } from "./walker.js";

const HINTS = [
  ["W A S D", "Walk. So do ↑, ↓ and the stick on a touch screen."],
  ["← →", "Turn. So does a drag."],
  ["E", "Choose what is in reach. Again, to use it."],
  ["Click", "Walk to a thing, and choose it."],
];
/** A person who walks this close to an open exit, in metres, and within so many degrees of it, goes through. */
const [THRESHOLD, TOWARDS] = [0.75, 60];

/** @param {import("./view.js").View} view @param {EventTarget} redraws @param {Player} player @returns {Controls} */
export function attachFirstPerson(view, redraws, player) {
  const { state, surface, eyes } = view;
  const scene = () => /** @type {SpatialScene} */ (player.scene());
  const attached = new AbortController();
  const { signal } = attached;
  const walker = createWalker(view, player, () => room.refresh());
  /** @type {Promise<unknown>} */
  let turn = Promise.resolve();

  /** The moves are chosen when their turn comes, by where the service then has the person. @param {() => string[]} choose */
  const play = (choose) => {
    const before = turn;
    turn = walker.standFor(async () => {
      await before;
      const moves = signal.aborted ? [] : choose();
      if (moves.length) await player.play(moves);
      room.refresh();
    });
    return turn;
  };
  /** The walk to a thing in the room, unless the person is well placed. @param {string | undefined} id @param {(place: Placement) => boolean} isWellPlaced */
  const walkTo = (id, isWellPlaced) => {
    const place = lookup(scene().space.things, id ?? "");
    return place && !isWellPlaced(place) ? [`go to ${id}`] : [];
  };
  /** @param {string[]} moves */
  const act = (moves) => play(() => [...walkTo(subjectOf(scene(), moves[0]), ({ near }) => near), ...moves]);
  /** @param {string | undefined} id */
  const approach = (id) => {
    showPrompt();
    if (!id || !lookup(scene().space.things, id)) return;
    const onScreen = surface.stage && (id === state.aimed || !!surface.stage.anchorOf(id));
    play(() => walkTo(id, ({ near, in_view }) => near && (onScreen ?? in_view)));
  };
  const room = attachRoomControls(view.element, view.hud, redraws, { scene, play: act }, approach);

  /** @type {import("./steering.js").Move} */
  const move = (by) => {
    if (!surface.stage || !walker.move(by) || !state.steered) return false;
    const [{ things, space }, viewpoint] = [scene(), state.steered];
    const chosen = lookup(space.things, room.chosen() ?? "");
    if (chosen && distance(viewpoint.at, chosen.at) > space.reach) room.forget();
    const ahead = Object.entries(space.things).filter(
      ([, { at }]) =>
        (by.ahead ?? 0) > 0 && distance(viewpoint.at, at) < THRESHOLD && offCentre(viewpoint, at) < TOWARDS,
    );
    // Leaving for good ends the game, so that takes a press.
    const way = ahead.flatMap(([id]) => things[id].moves).find((one) => one.startsWith("go "));
    if (way) {
      steering.stop();
      act([way]);
    }
    return true;
  };
  const steering = attachSteering(view, move, signal);

  /** What the chosen thing offers first: its keypad, taking what is in it, or its main action. */
  const firstOffer = () =>
    [".keypad input", "[aria-label=Inside] button", "button.primary[data-move]"]
      .map((selector) => /** @type {HTMLElement | null} */ (room.card.querySelector(selector)))
      .find(Boolean);
  const use = () => {
    const offer = room.chosen() === state.aimed && firstOffer();
    if (offer instanceof HTMLInputElement) offer.focus();
    else if (offer) offer.click();
    else if (state.aimed) room.choose(state.aimed);
  };
  const prompt = h("button", { class: "reach-prompt", "aria-keyshortcuts": "E", onclick: use });
  const writePrompt = onChange((/** @type {string} */ text) => {
    fill(prompt, h("kbd", { "aria-hidden": "true" }, "E"), h("span", "truncate", text)).hidden = !text;
  });
  const showPrompt = () => {
    const thing = lookup(scene().things, state.aimed ?? "");
    const offer = thing && room.chosen() === state.aimed && firstOffer();
    const name = [thing?.name, thing && stateOf(thing)].filter(Boolean).join(", ");
    writePrompt(offer instanceof HTMLInputElement ? "Type the code" : offer ? (offer.textContent ?? "") : name);
    if (state.marks.chosen === room.chosen()) return;
    state.marks.chosen = room.chosen();
    view.redraw();
  };
  redraws.addEventListener("viewed", showPrompt, { signal });

  /** @param {MouseEvent} event */
  const thingUnder = ({ clientX, clientY, target }) => {
    const { x, y } = eyes.getBoundingClientRect();
    return /** @type {HTMLElement} */ (target).dataset.thing ?? surface.stage?.thingAt(clientX - x, clientY - y);
  };
  /** @param {string | undefined} id */
  const hover = (id) => {
    state.marks.hovered = id;
    eyes.classList.toggle("over-thing", !!id);
    view.redraw();
  };
  eyes.addEventListener("pointermove", (event) => event.buttons || hover(thingUnder(event)), { signal });
  eyes.addEventListener("pointerleave", () => hover(undefined), { signal });
  /** @param {MouseEvent} event */
  const click = (event) => {
    const id = thingUnder(event);
    if (!id) return;
    event.stopPropagation();
    hover(undefined);
    room.choose(id);
  };
  eyes.addEventListener("click", click, { signal });

  const turnTo = (/** @type {string} */ side) => () => play(() => [`turn ${side} 90`]);
  const turnButton = (/** @type {string} */ side) =>
    h(
      "button",
      { class: `turn ${side}`, "aria-label": `Turn ${side}`, title: `Turn ${side}`, onclick: turnTo(side) },
      icon("up"),
    );
  const overlay = h("div", "walk-controls", turnButton("left"), turnButton("right"), steering.stick, prompt);
  // A press elsewhere in the room puts down the chosen thing.
  overlay.addEventListener("click", (event) => event.stopPropagation());
  view.element.append(overlay);
  bindKeys(
    {
      e: use,
      get ArrowLeft() {
        return !surface.stage && turnTo("left");
      },
      get ArrowRight() {
        return !surface.stage && turnTo("right");
      },
    },
    signal,
  );
  const help = fold("How to move", () => [drawKeyHelp("hints muted", HINTS)]);
  help.classList.add("controls", "walk-help");
  help.open = true;
  room.card.after(help);

  const detach = () => {
    attached.abort();
    walker.letGo();
  };
  onUnmount(detach);
  state.playing = true;
  eyes.classList.add("playable");
  showPrompt();
  view.redraw();
  return {
    element: room.element,
    refresh() {
      walker.refresh();
      room.refresh();
    },
    finish: walker.finish,
    release() {
      detach();
      room.release();
      overlay.remove();
      eyes.classList.remove("playable");
      view.element.removeAttribute("role");
      Object.assign(state.marks, { hovered: undefined, chosen: undefined });
      state.playing = false;
    },
  };
}
