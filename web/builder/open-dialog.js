/** Opens a saved draft, or starts another: a new one, a built-in or fresh room, or a file. */

import { getLevels } from "../api/levels.js";
import { freshId, typedId } from "../levels/ids.js";
import { drawProblem, runAction, taskButton } from "../lib/actions.js";
import { openModal } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { formatDate } from "../lib/format.js";
import { FAMILY, getSource, readFile } from "./api.js";
import { asText, parse } from "./json.js";
import { inWords } from "./placeholders.js";
import { deleteDraft, savedDrafts } from "./storage.js";

/** @typedef {(text: string, id?: string) => void} Open */

/** @param {string} present the id of the one that is open @param {Open} open @param {() => void} freed */
function drawDrafts(present, open, freed) {
  const list = h("ul", "drafts");
  /** @param {SavedDraft} saved */
  const row = ({ id, text, savedAt }) => {
    const title = asText(parse(text).get("title")) || "Untitled";
    const when = h("small", {}, formatDate(new Date(savedAt).toISOString()));
    const sure = h("button", { class: "danger", hidden: true }, "Delete for good");
    const drop = h("button", { class: "quiet", "aria-label": `Delete ${title}` }, "Delete");
    drop.onclick = () => {
      [drop.hidden, sure.hidden] = [true, false];
      sure.focus();
    };
    sure.onclick = () => {
      deleteDraft(id);
      freed();
      show();
    };
    const choose = h(
      "button",
      { class: "quiet draft", onclick: () => open(text, id) },
      h("b", "truncate", title),
      when,
    );
    return h("li", "flex-row", choose, ...(id === present ? [h("span", "chip", "Open now")] : [drop, sure]));
  };
  const show = () => fill(list, ...savedDrafts().map(row));
  return show();
}

/** @param {Status} status @param {DraftFormat} format @param {string} present @param {Open} start @param {() => void} freed */
export async function openRooms(status, format, present, start, freed) {
  const problem = drawProblem();
  /** @type {Open} */
  const open = (text, id) => {
    start(text, id);
    dialog.close();
  };
  const levels = (await getLevels().catch(() => [])).filter(({ family }) => family === FAMILY);
  const presets = status.families.find(({ name }) => name === FAMILY)?.presets ?? [];
  const source = h(
    "select",
    { "aria-label": "Start from" },
    h("optgroup", { label: "Built-in rooms" }, ...levels.map(({ id, title }) => h("option", { value: id }, title))),
    h(
      "optgroup",
      { label: "Fresh rooms" },
      ...presets.map(({ name }) => h("option", { value: name }, `Fresh: ${inWords(name)}`)),
    ),
  );
  const seed = h("input", { inputmode: "numeric", maxlength: 60, placeholder: "Any" });
  const seedField = field("Its number", seed);
  source.onchange = () => (seedField.hidden = source.value.includes("/"));
  seedField.hidden = source.value.includes("/");
  const chosen = () => {
    if (seedField.hidden) return source.value;
    return seed.value.trim() ? typedId(seed.value.trim(), FAMILY, source.value) : freshId(FAMILY, source.value);
  };
  const copy = taskButton("", problem, async () => open(await getSource(chosen())), "Make a copy");

  const input = h("input", { type: "file", accept: ".json,.txt", hidden: true });
  const choose = h("button", { onclick: () => input.click() }, "Import a file");
  input.onchange = () => {
    const [file] = input.files ?? [];
    if (file) runAction(choose, problem, async () => open(await readFile(file))).then(() => (input.value = ""));
  };
  const blank = h("button", { class: "primary", onclick: () => open(format.starter) }, "Start a new one");
  const dialog = openModal(
    { class: "rooms-dialog", "aria-label": "Your rooms" },
    h("h2", {}, "Your rooms"),
    h(
      "div",
      "stack",
      h("p", "hint", "Each is kept in this browser, so starting another loses nothing."),
      h("div", "actions", blank, choose, input),
      h("div", "pair", field("Start from", source), seedField, copy),
      problem,
      drawDrafts(present, open, freed),
    ),
  );
}
