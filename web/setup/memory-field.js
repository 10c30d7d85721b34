/** The switch for a memory, and its name. It is off until it is chosen, each time. */

import { drawProblem, taskButton } from "../lib/actions.js";
import { fill, h } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { withSheets } from "../lib/stylesheets.js";

const TERMS = "What it recalls appears in the run’s journal. The run does not rank with those that had no memory.";

/** @param {string} [first] the name of a memory to start with */
export function drawMemoryField(first) {
  const box = h("input", { type: "checkbox", role: "switch", checked: !!first });
  const words = h("span", {}, h("b", {}, "Memory"), h("small", {}, "Keep its notes and lessons from run to run"));
  const known = h("datalist", { id: "memory-names" });
  const name = h("input", {
    required: true,
    value: first ?? "my-agent",
    list: known.id,
    autocomplete: "off",
    pattern: String.raw`[A-Za-z0-9][\w.\-]{0,39}`,
    title: "Up to 40 letters, digits, hyphens, underscores and dots, with no spaces",
  });
  const problem = drawProblem();
  const open = async () => {
    if (name.reportValidity())
      await (await withSheets("memory/editor.js", import("../memory/editor.js"))).openEditor(name.value);
  };
  const row = h("div", "memory-name", field("Name of the memory", name), taskButton("", problem, open, "Read or edit"));
  const details = h("fieldset", "stack", row, known, problem, h("p", "hint", TERMS));
  const element = h("div", "stack", h("label", "lessons-switch flex-row", box, words), details);
  const suggest = async () => {
    const memories = await (await import("../api/memories.js")).listMemories();
    fill(known, ...memories.map((one) => h("option", { value: one.name })));
  };
  name.onfocus = () => suggest().catch(() => {});
  return {
    element,
    /** @param {boolean} canRemember */
    show(canRemember) {
      element.hidden = !canRemember;
      details.hidden = details.disabled = !canRemember || !box.checked;
    },
    read: () => (element.hidden || !box.checked ? {} : { remember: name.value }),
  };
}
