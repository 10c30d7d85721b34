/** What the latest check says: whether the room can be finished, its faults, and a shortest solution. */

import { fill, h, write } from "../lib/dom.js";
import { errorMessage } from "../lib/errors.js";
import { count } from "../lib/format.js";
import { asMap, asText } from "./json.js";
import { labelOf, subjectAt } from "./labels.js";
import { withChips } from "./placeholders.js";
import { removeAt, rename, rewordOption } from "./references.js";

/** @param {DraftCheck} check */
function headline({ status, faults, more_faults, par, solution }) {
  if (status === "invalid")
    return [`${count(faults.length + more_faults, "fault")} to mend`, "Then it can be tried out."];
  if (status === "unfinishable") return ["It cannot be finished", "Press a fault to go to it."];
  const length = par
    ? `Par is ${count(par, "move")}.`
    : `It takes at most ${count(solution.length, "move")}. It is too open to prove a par.`;
  return ["It can be finished", length];
}

/** For a fault of an imported file that no field can mend. @param {RoomDraft} draft @param {DraftFault} fault */
function repair(draft, { place, repair }) {
  const [nodes, key] = [draft.along(place), place[place.length - 1]];
  const [holder, part] = [nodes[place.length - 1], /** @type {DraftPart} */ (nodes[place.length])];
  if (repair === "rename" && draft.kindOf(part)) rename(draft, part, labelOf(draft, part));
  else if (repair === "rename" && place.at(-2) === "options") {
    rewordOption(draft, asMap(draft.parentOf(holder)), key, asText(asMap(holder).get(key)));
  } else removeAt(holder, Array.isArray(holder) ? Number(key) - 1 : key);
}

/** For each part, whether a fault is at it or in it, or it is out of reach. @param {RoomDraft} draft @param {DraftCheck} check */
export function marksOf(draft, { faults, unreachable }) {
  const subjects = faults.map(({ place }) => (String(place) === "exits" ? draft.root : subjectAt(draft, place)));
  const faulty = new Set([...subjects, ...subjects.map((part) => draft.roomOf(part))]);
  const lost = new Set(unreachable.map((id) => draft.find(id, draft.format.unique_ids)));
  return (/** @type {DraftPart} */ part) => (faulty.has(part) ? "has a fault" : lost.has(part) ? "out of reach" : "");
}

/** @param {RoomDraft} draft @param {(fault: DraftFault) => void} goTo */
export function drawVerdict(draft, goTo) {
  const [title, detail, faults, steps] = [h("h2", {}, "Checking"), h("p", "hint"), h("ul", "faults"), h("ol")];
  const solution = h("details", { class: "fold solution", hidden: true }, h("summary", {}, "Show a solution"), steps);
  const element = h(
    "section",
    { class: "verdict panel", "aria-label": "Check" },
    h("div", { role: "status" }, title, detail),
    faults,
    solution,
  );

  /** @param {DraftFault} fault */
  const row = (fault) => {
    const subject = String(fault.place) === "exits" ? "Doors" : labelOf(draft, subjectAt(draft, fault.place));
    const words = h(
      "span",
      {},
      h("b", {}, `${fault.is_warning ? "Warning: " : ""}${subject}`),
      ...withChips(draft, fault.message),
    );
    // Its place may be another's once the draft has changed.
    const mend = () => element.ariaBusy || draft.edit(() => repair(draft, fault));
    return h(
      "li",
      fault.is_warning ? "warn" : "bad",
      h("button", { class: "fault", onclick: () => goTo(fault) }, words),
      !!fault.repair && h("button", { onclick: mend }, fault.repair === "remove" ? "Remove it" : "Mend it"),
    );
  };
  let shown = "";
  return {
    element,
    waiting() {
      element.ariaBusy = "true";
    },
    /** @param {DraftCheck} check */
    answered(check) {
      element.ariaBusy = null;
      element.dataset.status = check.status;
      const [words, more] = headline(check);
      write(title, words);
      write(detail, more);
      const rows = check.faults.map(row);
      const now = JSON.stringify([check, rows.map((one) => one.textContent)]);
      if (now === shown) return;
      shown = now;
      fill(faults, ...rows, check.more_faults > 0 && h("li", "hint", `And ${check.more_faults} more.`));
      fill(steps, ...check.solution.map((step) => h("li", {}, ...withChips(draft, step))));
      solution.hidden = check.solution.length === 0;
    },
    /** @param {unknown} error */
    failed(error) {
      shown = element.dataset.status = "";
      write(title, "Not checked");
      write(detail, `${errorMessage(error)} You can go on working.`);
      fill(faults);
      solution.hidden = true;
    },
  };
}
