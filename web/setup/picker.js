/** Chooses the level and who plays it, and starts the run. */

import { startOnce } from "../actions.js";
import { startRun } from "../api.js";
import { h } from "../dom.js";
import { familyOf } from "../levels/ids.js";
import { icon } from "../marks.js";
import { drawAgentFields } from "./agent-fields.js";
import { openForm } from "./form.js";
import { drawLevelFields } from "./level-fields.js";

/** @param {ServiceStatus} status @param {Level[]} levels @param {Level} first */
export function openPicker(status, levels, first, byCursor = false) {
  const level = drawLevelFields(status.families, levels, first, byCursor);
  const agent = drawAgentFields(
    status,
    () => level.read().observation !== "text",
    () => familyOf(level.read().level),
  );
  const content = h(
    "div",
    { class: "columns", oninput: agent.refresh, onchange: agent.refresh },
    level.element,
    h("div", "stack", agent.element, level.play),
    agent.caps,
  );
  const start = h("button", { class: "primary large", autofocus: true }, icon("play"), "Start the run");
  const dialog = openForm("Set up a run", "picker", [content], start, async () => {
    const { setup, account } = agent.read();
    await startOnce(async () => `/runs/${await startRun({ ...level.read(), ...setup }, account)}`);
    dialog.close();
  });
  start.before(level.ways);
}
