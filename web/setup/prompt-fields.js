/** The fold for a run's own prompts. Each starts from the built-in text, a file or the last one typed in this tab. */

import { request } from "../api/client.js";
import { drawProblem, runAction, taskButton } from "../lib/actions.js";
import { h, write } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { isPromptUsed, PROMPT_NAMES, PROMPT_TITLES } from "../run/roles.js";
import { drawOptionsFold } from "./options-fold.js";
import { isTooLong, readPromptFile, tooLongText } from "./prompt-file.js";

const HINT =
  "The puzzle’s rules are always added, and $act, $batch, $turns, $total, $parallel, $model and $cost are filled in. " +
  "Whoever can open the run can read its prompts.";

/** Fetched when a prompt is first edited. @type {BuiltInPrompts | undefined} */
let builtIn;

/** @returns {Promise<BuiltInPrompts>} */
async function loadBuiltIn() {
  const loaded = builtIn ?? (await request("/prompts"));
  builtIn = loaded;
  return loaded;
}

/** An empty text stands for the built-in one. @param {PromptName} name @param {string} first */
function drawPrompt(name, first) {
  const title = PROMPT_TITLES[name];
  const [text, state, problem] = [h("textarea", { rows: 8, "aria-label": title }, first), h("small"), drawProblem()];
  const changed = () => text.dispatchEvent(new Event("input", { bubbles: true }));
  /** @param {string} value */
  const enter = (value) => {
    [text.value, text.hidden] = [value, !value];
    changed();
    (value ? text : edit).focus();
    text.setSelectionRange(0, 0);
    text.scrollTop = 0;
  };
  const edit = taskButton("quiet", problem, async () => enter((await loadBuiltIn()).texts[name] ?? ""), "Edit");
  const reset = taskButton("quiet", problem, async () => enter(""), "Use the built-in one");
  // One stray key closes the form, so the text outlasts it. It is used again only when asked for.
  const item = `arcade.prompt.${name}`;
  const last = () => sessionStorage.getItem(item) ?? "";
  const restore = taskButton("quiet", problem, async () => enter(last()), "Restore my last");
  const chooser = h("input", { type: "file", hidden: true });
  const load = h("button", { type: "button", class: "quiet", onclick: () => chooser.click() }, "Load a file…");
  /** @param {File | undefined} file */
  const take = (file) =>
    file &&
    runAction(load, problem, async () => enter(await readPromptFile(file, (await loadBuiltIn()).max_characters)));
  chooser.onchange = () => {
    take(chooser.files?.[0]);
    chooser.value = "";
  };
  /** @param {DragEvent} event */
  const ondrop = (event) => take(event.dataTransfer?.files[0]) && event.preventDefault();
  /** @param {DragEvent} event */
  const ondragover = (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault();
  text.hidden = !first;
  text.oninput = () => {
    write(problem, "");
    // A form's draft may hold the built-in text. Until that is fetched, the service checks the length.
    if (text.value && !builtIn) loadBuiltIn().then(changed, () => {});
    else if (read()) sessionStorage.setItem(item, read());
  };
  const header = h("div", "wrap-row", h("p", {}, h("b", {}, title), state), edit, reset, restore, load, chooser);
  const element = h(
    "div",
    { class: "prompt", role: "group", "aria-label": `Prompt: ${title}`, ondrop, ondragover },
    header,
    text,
    problem,
  );

  const read = () => {
    const own = text.value.trim();
    return element.hidden || own === builtIn?.texts[name] ? "" : own;
  };
  /** @param {Mode[]} modes */
  const show = (modes) => {
    element.hidden = text.disabled = !modes.some((mode) => isPromptUsed(name, mode));
    if (text.value) text.hidden = false;
    [edit.hidden, reset.hidden] = [!text.hidden, text.hidden];
    const [own, most] = [read(), builtIn?.max_characters];
    restore.hidden = !!own || !last();
    write(state, own ? `Own, ${count([...own].length, "character")}` : "Built-in");
    text.setCustomValidity(most && isTooLong(own, most) ? tooLongText("This text", most) : "");
  };
  return { name, element, show, read };
}

/** @param {Prompts} [first] */
export function drawPromptFields(first) {
  const prompts = PROMPT_NAMES.map((name) => drawPrompt(name, first?.[name] ?? ""));
  const fold = drawOptionsFold("Prompts", ...prompts.map(({ element }) => element), h("p", "hint", HINT));
  const own = () => prompts.filter((prompt) => prompt.read());
  return {
    element: fold.element,
    /** @param {Mode[]} modes empty for an agent that reads no prompts */
    show(modes) {
      fold.show(modes.length > 0);
      for (const prompt of prompts) prompt.show(modes);
      fold.describe(own().length ? [`${own().length} of its own`] : [], "built-in");
    },
    /** @returns {Prompts | undefined} */
    read: () => (fold.element.hidden ? undefined : Object.fromEntries(own().map(({ name, read }) => [name, read()]))),
  };
}
