/** Chooses the level and who plays it, and starts the run. */

import { startRun } from "../api/start-run.js";
import { familyOf } from "../levels/ids.js";
import { startOnce } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { openDraft } from "../lib/drafts.js";
import { openForm } from "../lib/form.js";
import { icon } from "../lib/icons.js";
import { screenSignal } from "../lib/lifecycle.js";
import { isReturnVisit } from "../lib/page-state.js";
import { drawAgentFields } from "./agent-fields.js";
import { drawLevelFields } from "./level-fields.js";
import { loadSetup, storeSetup } from "./preferences.js";

/** @param {Status} status @param {Level[]} levels @param {Level} first */
export function openPicker(status, levels, first, asVariant = false) {
  const level = drawLevelFields(status.families, levels, first, asVariant);
  const agent = drawAgentFields(
    status,
    () => level.read().observation !== "text",
    () => familyOf(level.read().level),
    "share",
    loadSetup(status.limits),
  );
  // The address names the level, so that a reload opens the picker as it was.
  const showAddress = () =>
    history.replaceState(history.state, "", `/?${new URLSearchParams({ level: level.read().level })}`);
  const offerStart = () => (start.hidden = start.disabled = !!level.missing.textContent);
  const changed = () => {
    agent.refresh();
    offerStart();
    if (agent.caps.matches(":valid")) storeSetup(agent.read().setup, status.limits);
    showAddress();
  };
  const content = h(
    "div",
    { class: "columns", oninput: changed, onchange: changed },
    level.element,
    h("div", "stack", agent.element, level.play),
    agent.caps,
  );
  const left = openDraft("picker");
  if (!isReturnVisit() || left.layout !== level.read().level) left.discard();
  const draft = openDraft("picker");
  const start = h("button", { class: "primary large", autofocus: true }, icon("play"), "Start the run");
  const dialog = openForm("Set up a run", "picker", [content], start, async () => {
    const { setup, ...roles } = agent.read();
    await startOnce(async () => {
      const id = await startRun({ ...level.read(), ...setup }, roles);
      draft.discard();
      history.replaceState(history.state, "", "/");
      return `/runs/${id}`;
    });
    dialog.close();
  });
  start.before(level.ways, level.missing);
  offerStart();
  draft.attach(content, () => level.read().level);
  dialog.addEventListener("close", draft.discard);
  showAddress();
  const closed = () => document.querySelector(".picker[open]") || history.replaceState(history.state, "", "/");
  dialog.addEventListener("close", closed, { signal: screenSignal() });
}
