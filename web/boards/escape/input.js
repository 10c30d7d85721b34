/** Playing by hand: choose a thing in the room or the inventory, and then what to do with it. */

import { fill, h, scrollToShow, set } from "../../lib/dom.js";
import { bindKeys } from "../../lib/keyboard.js";
import { onUnmount } from "../../lib/lifecycle.js";
import { persistState, savedState, saveState } from "../../lib/page-state.js";
import { lookup, stateOf, thingsAt } from "./action-text.js";
import { drawActions, row, thingButton } from "./actions.js";
import { drawNotebook } from "./notebook.js";
import { openTheory } from "./theory.js";

/**
 * @param {Element} board
 * @param {HTMLElement} hud it holds the board and the inventory
 * @param {EventTarget} redraws says `redrawn` when they have been
 * @param {Player} player
 * @param {(chosen: string | undefined) => void} [onChoose] called when a person chooses a thing, or none
 * @returns {Controls & {card: HTMLElement, chosen(): string | undefined, choose(id: string): void, forget(): void}}
 */
export function attachRoomControls(board, hud, redraws, player, onChoose) {
  const scene = () => /** @type {EscapeScene} */ (player.scene());
  const card = h("section", { class: "action-panel stack", "aria-label": "Actions", tabindex: -1 });
  const notebook = drawNotebook();
  const saved = savedState("room");
  const draft = { answers: saved?.answers ?? {}, cited: new Set(saved?.cited) };
  const attached = new AbortController();
  /** @type {string | undefined} */
  let chosen;
  /** @type {HTMLDialogElement | undefined} */
  let form;
  /** @type {EscapeScene | undefined} */
  let shown;
  let busy = false;

  /** One at a time, so that a double click is one action. @param {string} move */
  const play = async (move) => {
    if (busy) return;
    busy = true;
    card.ariaBusy = "true";
    await player.play([move]);
    busy = false;
    card.ariaBusy = null;
    refresh();
    // On a phone, the room and the actions are not always in view together.
    scrollToShow(hud);
  };
  const updateThings = () => {
    for (const element of hud.querySelectorAll("[data-thing]")) {
      const id = element.getAttribute("data-thing") ?? "";
      const thing = !attached.signal.aborted && lookup(scene().things, id);
      set(element, {
        role: !!thing && "button",
        tabindex: !!thing && 0,
        "aria-label": thing && [thing.name, stateOf(thing)].filter(Boolean).join(", "),
        "aria-pressed": !!thing && String(id === chosen),
      });
    }
    for (const name of board.querySelectorAll("[data-name]"))
      name.classList.toggle("chosen", name.getAttribute("data-name") === chosen);
  };
  const draw = () => {
    const now = scene();
    const focused = card.contains(document.activeElement) && document.activeElement;
    if (chosen && !lookup(now.things, chosen)?.moves.length) chosen = undefined;
    const list = (/** @type {Thing["where"]} */ where) =>
      thingsAt(now, where).map(([id, thing]) => thingButton(id, thing, () => choose(id)));
    const { name, text } = now.rooms[now.room];
    if (chosen) fill(card, ...drawActions(now, chosen, play, () => choose(undefined)));
    else
      fill(
        card,
        h("div", {}, h("h2", {}, name), h("small", {}, text)),
        row("Choose a thing, here or in the picture", list("here")),
        row("Or one that you carry", list("carried")),
      );
    updateThings();
    if (!focused) return;
    const move = focused.getAttribute("data-move");
    const again = [...card.querySelectorAll("button")].find((button) => move && button.dataset.move === move);
    (again ?? card).focus({ preventScroll: true });
  };
  /** @param {string | undefined} id */
  const choose = (id) => {
    chosen = id;
    draw();
    card.focus({ preventScroll: true });
    scrollToShow(card);
    onChoose?.(id);
  };
  const openForm = () => {
    const { theory } = scene();
    form = theory && openTheory(scene(), theory, draft, play);
  };
  const theoryButton = h("button", { onclick: openForm }, "Put forward a theory");
  const refresh = () => {
    const now = scene();
    if (now === shown || attached.signal.aborted) return;
    if (now.room !== shown?.room) chosen = undefined;
    // A move that changes no thing must not replace the button under a finger.
    const unchanged = now.room === shown?.room && now.things === shown.things;
    shown = now;
    theoryButton.hidden = !now.theory || now.theory.accepted;
    notebook.show(now);
    if (unchanged) return;
    const [keypad, typing] = [card.querySelector(".keypad"), document.activeElement?.closest(".keypad")];
    draw();
    // A code that is half typed is kept.
    if (keypad) card.querySelector(".keypad")?.replaceWith(keypad);
    if (typing?.isConnected) typing.querySelector("input")?.focus({ preventScroll: true });
  };

  /** @param {Event} event */
  const thingAt = ({ target }) =>
    /** @type {Element} */ (target).closest("[data-thing]")?.getAttribute("data-thing") ?? undefined;
  const { signal } = attached;
  hud.addEventListener(
    "click",
    (event) => (thingAt(event) || board.contains(/** @type {Node} */ (event.target))) && choose(thingAt(event)),
    { signal },
  );
  hud.addEventListener(
    "keydown",
    (event) => {
      if (!["Enter", " "].includes(event.key) || !thingAt(event)) return;
      event.preventDefault();
      choose(thingAt(event));
    },
    { signal },
  );
  bindKeys(
    {
      get Escape() {
        return !!chosen && (() => choose(undefined));
      },
    },
    signal,
  );
  const state = () => ({ answers: draft.answers, cited: [...draft.cited], open: form?.open });
  persistState("room", state, signal);
  redraws.addEventListener("redrawn", updateThings, { signal });
  onUnmount(() => {
    attached.abort();
    form?.close();
  });
  set(board, { role: "group" });
  refresh();
  if (saved?.open && !theoryButton.hidden) openForm();

  const element = h("div", "room-controls stack", card, theoryButton, notebook.element);
  return {
    element,
    refresh,
    card,
    chosen: () => chosen,
    choose,
    forget() {
      chosen = undefined;
      draw();
    },
    finish() {},
    release() {
      attached.abort();
      chosen = undefined;
      updateThings();
      form?.close();
      saveState("room", state());
      element.remove();
      set(board, { role: "img" });
    },
  };
}
