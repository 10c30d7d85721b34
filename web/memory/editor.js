/** The dialog in which an owner reads, edits and clears a memory as it is now. */

import { addLesson, changeEntry, clearMemory, deleteEntry, getMemory } from "../api/memories.js";
import { drawProblem, runAction, taskButton } from "../lib/actions.js";
import { openModal } from "../lib/dialog.js";
import { fill, h, write } from "../lib/dom.js";
import { field, openForm } from "../lib/form.js";
import { KINDS, sourceOf } from "./entries.js";

const INTRO =
  "This is what the next run will recall, and it will appear in that run’s journal. A run in play adds to it when it ends.";
const CLEARING = "All its lessons and notes are deleted. The journals of past runs keep what they recalled.";

/** @param {string} name */
export async function openEditor(name) {
  const first = await getMemory(name);
  const status = h("p", { class: "hint", role: "status", tabindex: -1 });
  const lists = KINDS.map(() => h("ul", "stack"));
  /** By id. A row stays while its entry does, and so does what was typed in it. @type {Map<string, HTMLElement>} */
  let rows = new Map();

  /** @param {Memory} memory @param {string} news */
  const show = ({ entries }, news) => {
    rows = new Map(entries.map((entry) => [entry.id, rows.get(entry.id) ?? drawRow(entry)]));
    for (const [index, [kind]] of KINDS.entries()) {
      const own = entries.filter((entry) => entry.kind === kind).flatMap(({ id }) => rows.get(id) ?? []);
      fill(lists[index], ...own.toReversed(), !own.length && h("li", "hint", "None yet."));
    }
    clear.hidden = !entries.length;
    write(status, news);
    if (news) status.focus({ preventScroll: true });
  };
  /** @param {StoredEntry} entry */
  const drawRow = (entry) => {
    const text = h("textarea", { rows: 2, required: true, "aria-label": `Text of the ${entry.kind}` }, entry.text);
    const [save, problem] = [h("button", { class: "primary", hidden: true }, "Save"), drawProblem()];
    const remove = async () => show(await deleteEntry(name, entry.id), "Deleted.");
    const actions = h(
      "div",
      "actions",
      h("small", {}, sourceOf(entry)),
      save,
      taskButton("quiet", problem, remove, "Delete"),
    );
    const form = h("form", {}, text, actions, problem);
    text.oninput = () => (save.hidden = text.value === entry.text);
    form.onsubmit = () =>
      runAction(save, problem, async () => show(await changeEntry(name, entry.id, text.value), "Saved."));
    return h("li", {}, form);
  };

  const [lesson, add, problem] = [
    h("input", { required: true, autocomplete: "off" }),
    h("button", {}, "Add"),
    drawProblem(),
  ];
  const adding = h("form", "new-lesson", field("A lesson of your own", lesson), add, problem);
  adding.onsubmit = () =>
    runAction(add, problem, async () => {
      show(await addLesson(name, lesson.value), "Added.");
      lesson.value = "";
    });
  const clear = h("button", "danger", "Clear the memory…");
  clear.onclick = () => {
    const confirm = h("button", "danger large", "Clear it");
    const asking = openForm(`Clear ${name}?`, "", [h("p", "intro muted", CLEARING)], confirm, async () => {
      await clearMemory(name);
      asking.close();
      show({ name, entries: [] }, "Cleared.");
    });
  };

  show(first, "");
  const sections = KINDS.map(([, title], index) => h("section", "stack", h("h3", {}, title), lists[index]));
  const title = `Memory: ${name}`;
  const body = h("div", "stack", h("p", "intro muted", INTRO), adding, ...sections);
  openModal(
    { class: "memory-editor", "aria-label": title },
    h("h2", {}, title),
    body,
    h("footer", "flex-row spread", status, clear),
  );
}
