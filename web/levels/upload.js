/** Sends the visitor's own file to the service, and shows what came of it. */

import { uploadLevels } from "../api.js";
import { fill, h, write } from "../dom.js";
import { icon } from "../marks.js";
import { field } from "../setup/form.js";
import { megabytes, sentence } from "../words.js";
import { drawCollection } from "./collection.js";
import { textFile } from "./intake.js";
import { forgetUpload, keepUpload, lastUpload } from "./keeping.js";

const PHOTO_FAMILY = "jigsaw";
const SIZES = [2, 3, 4, 5, 6];
const EXAMPLE = "#######\n#@ $ .#\n#######";

/** @param {number} limit in bytes @param {(file: File) => void} take */
function drawSlot(limit, take) {
  const input = h("input", { type: "file", hidden: true });
  input.onchange = () => {
    if (input.files?.length) take(input.files[0]);
    input.value = "";
  };
  const text = h("textarea", { rows: 7, required: true, wrap: "off", spellcheck: "false", placeholder: EXAMPLE });
  const form = h("form", { hidden: true }, field("Level text", text), h("button", "primary", "Read it"));
  form.onsubmit = (event) => {
    event.preventDefault();
    take(textFile(text.value));
  };
  const type = h("button", { "aria-expanded": "false" }, "Type a level");
  type.onclick = () => {
    form.hidden = !form.hidden;
    type.ariaExpanded = String(!form.hidden);
    text.focus();
  };
  const kinds = `Sokoban (XSB, .sok, .slc, Boxoban), maze and Klotski grids, or a JPEG, PNG or WebP. Up to ${megabytes(limit)}.`;
  return h(
    "div",
    "slot",
    h("div", "about", h("h3", {}, "Drop or paste it anywhere on this page"), h("p", {}, kinds)),
    h(
      "div",
      "actions",
      h("button", { class: "primary", onclick: () => input.click() }, icon("send"), "Choose a file"),
      type,
    ),
    input,
    form,
  );
}

/** @param {UploadOptions} options @param {(options: UploadOptions) => void} cut */
function drawCutting(options, cut) {
  const sizes = SIZES.map((value) => h("option", { value, selected: value === options.size }, `${value} × ${value}`));
  const size = h("select", { id: "cut-size" }, ...sizes);
  const reference = h("input", { id: "cut-reference", type: "checkbox", checked: options.reference });
  return h(
    "div",
    { class: "cutting", onchange: () => cut({ ...options, size: Number(size.value), reference: reference.checked }) },
    h("label", {}, "Tiles", size),
    h("label", {}, reference, "Show the finished picture"),
  );
}

/** @param {ServiceStatus} status @param {(level: Level) => void} pick */
export function drawUpload({ families, max_file_bytes: limit }, pick) {
  const progress = h("p", { class: "alert searching", role: "status" });
  const problem = h("p", { class: "alert bad", role: "alert" });
  const [retries, result] = [h("div", "actions retries"), h("div")];
  /** Counts uploads, so that a slow answer cannot replace a later one. */
  let latest = 0;

  /** @param {KeptUpload | undefined} kept */
  const show = (kept) => {
    const family = families.find(({ name }) => name === kept?.upload.family);
    if (!kept || !family) {
      fill(result);
      return;
    }
    const clear = h("button", { class: "quiet", onclick: () => forgetUpload().then(() => show(undefined)) }, "Clear");
    const cutting = family.name === PHOTO_FAMILY && drawCutting(kept.options, (options) => take(kept.file, options));
    const focused = result.querySelector(":focus")?.id;
    fill(result, drawCollection(kept, family, pick, cutting, clear));
    if (focused) document.getElementById(focused)?.focus();
  };

  /** @param {File} file @param {UploadOptions} options */
  const take = async (file, options = { size: 3, reference: true }) => {
    const ticket = ++latest;
    write(progress, `Reading ${file.name}`);
    fill(problem);
    fill(retries);
    try {
      if (file.size > limit) throw new Error(`It is ${megabytes(file.size)}, and the limit is ${megabytes(limit)}.`);
      const kept = { file, options, upload: await uploadLevels(file, options) };
      if (ticket === latest) await keepUpload(kept);
      if (ticket !== latest) return;
      show(kept);
    } catch (error) {
      if (ticket !== latest) return;
      // The service words its advice for the command line.
      const cause = sentence(error).replace("with --family", "with a button below");
      fill(problem, h("b", {}, `${file.name} did not load. `), cause);
      if (/\bfamily\b/.test(cause)) {
        const others = families.filter(({ name, base }) => !base && name !== PHOTO_FAMILY && name !== options.family);
        const retry = (/** @type {Family} */ { name, title }) =>
          h("button", { onclick: () => take(file, { ...options, family: name }) }, `Read it as ${title}`);
        fill(retries, ...others.map(retry));
      }
    }
    write(progress, "");
  };

  lastUpload().then((kept) => result.hasChildNodes() || show(kept));
  return { element: h("div", "shelf upload", drawSlot(limit, take), progress, problem, retries, result), take };
}
