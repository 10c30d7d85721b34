/** The builder's panels, around one draft. */

import { drawProblem, taskButton } from "../lib/actions.js";
import { fill, h, set, write } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { setTitle } from "../lib/header.js";
import { bindKeys } from "../lib/keyboard.js";
import { startChecking } from "./checker.js";
import { drawInspector } from "./inspector.js";
import { labelOf, THINGS } from "./labels.js";
import { drawMap } from "./map.js";
import { openRooms } from "./open-dialog.js";
import { drawOutline } from "./outline.js";
import { remove } from "./references.js";
import { drawPlayButtons, exportFile } from "./sharing.js";
import { drawStage } from "./stage.js";
import { keepSaved } from "./storage.js";
import { drawVerdict, marksOf } from "./verdict.js";

const FULL = "This browser’s storage is full";
/** @type {Record<import("./storage.js").SaveState, string>} */
const SAVE_WARNINGS = {
  saved: "",
  copied: "",
  "tab only": `${FULL}, so your changes last only while this tab is open. Export them, or delete a room that you do not need.`,
  unsaved: `${FULL}, so your changes are not saved. Export them, or delete a room that you do not need.`,
};

/**
 * @param {Status} status @param {RoomDraft} draft @param {string} id @param {AbortSignal} signal ends all that it does
 * @param {import("./open-dialog.js").Open} open shows another draft
 */
export function drawBuilder(status, draft, id, signal, open) {
  const [problem, warning] = [drawProblem(), h("p", { class: "alert warn", role: "alert" })];
  const notice = h("p", { class: "alert notice", role: "status" });
  const savedMark = h("small");
  draft.listen((change) => change === "selected" || [notice, problem].map((line) => fill(line)));
  const saving = keepSaved(draft, id, signal, (state) => {
    write(warning, SAVE_WARNINGS[state]);
    write(savedMark, SAVE_WARNINGS[state] ? "Not saved" : "Saved in this browser");
    if (state === "copied") write(notice, "Another tab changed this room too, so your version is now a separate copy.");
  });

  /** @param {DraftPart} part */
  const deletePart = (part) => {
    const size = () =>
      draft.parts(...THINGS, "Room", "Lock", "Use", "Combination").filter((one) => one !== part).length;
    const [label, before] = [labelOf(draft, part), size()];
    draft.edit(() => remove(draft, part));
    const others = before > size() ? `, and ${count(before - size(), "part")} that went with it` : "";
    write(notice, `Deleted “${label}”${others}. Undo brings it back.`);
  };
  const inspector = drawInspector(draft, deletePart);
  const stage = drawStage(draft, deletePart, inspector.focusName);
  const map = drawMap(draft, deletePart, inspector.focusName);
  const outline = drawOutline(draft, inspector.focusName, inspector.bringIntoView);
  const verdict = drawVerdict(draft, inspector.goTo);
  const checker = startChecking(draft, signal, {
    ...verdict,
    answered(check) {
      verdict.answered(check);
      inspector.showFaults(check.faults);
      const marks = marksOf(draft, check);
      for (const panel of [stage, map, outline]) panel.showMarks(marks);
    },
  });
  const requireFinishable = async () => {
    const { status, faults } = await checker.current();
    if (status === "finishable") return;
    if (faults.length) inspector.goTo(faults[0]);
    throw new Error("It cannot be played until its faults are mended.");
  };

  /** @type {import("./open-dialog.js").Open} */
  const openAnother = (text, other) => {
    // There is no room to keep it, and opening another would lose it.
    if (saving.isLost()) exportFile(draft);
    open(text, other);
  };
  const rooms = taskButton(
    "",
    problem,
    () => openRooms(status, draft.format, saving.id(), openAnother, saving.save),
    "New or open",
  );
  const [undo, redo] = [h("button", { onclick: draft.undo }, "Undo"), h("button", { onclick: draft.redo }, "Redo")];
  const title = h("h1", "truncate");
  const show = () => {
    write(title, labelOf(draft, draft.root));
    setTitle(`Build ${title.textContent}`);
    set(undo, { "aria-disabled": String(!draft.past.length) });
    set(redo, { "aria-disabled": String(!draft.future.length) });
  };
  draft.listen(show);
  show();
  bindKeys({ "Control+z": draft.undo, "Control+y": draft.redo, "Control+Shift+z": draft.redo }, signal);

  const header = h(
    "header",
    "wrap-row",
    h("div", "heading", title, savedMark),
    h("div", "wrap-row", rooms, h("button", { onclick: () => exportFile(draft) }, "Export"), undo, redo),
    h("div", "wrap-row", ...drawPlayButtons(status, draft, problem, notice, requireFinishable)),
  );
  const element = h(
    "div",
    "builder",
    header,
    h("div", "notices", warning, problem, notice),
    h("div", "side", verdict.element, outline.element),
    h("div", "middle", stage.element, map.element),
    inspector.element,
  );
  return { element, problem, openAnother };
}
