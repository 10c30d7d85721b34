/** The button that says that a run has its own prompts, and shows them. */

import { openModal } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { ownPrompts } from "./roles.js";

const TITLE = "This run’s own prompts";
const INTRO = "They replace built-in ones. The puzzle’s rules are added, and placeholders such as $act are filled in.";

/** @param {RunStarted} start */
export function drawPromptsButton(start) {
  const prompts = ownPrompts(start);
  const onclick = () => {
    const texts = prompts.flatMap(({ title, text }) => [h("h3", {}, title), h("pre", {}, text)]);
    const body = h("div", { class: "stack", tabindex: 0 }, h("p", "intro muted", INTRO), ...texts);
    openModal({ class: "own-prompts", "aria-label": TITLE }, h("h2", {}, TITLE), body);
  };
  return prompts.length > 0 && h("button", { class: "chip prompts-button", onclick }, "Own prompts…");
}
