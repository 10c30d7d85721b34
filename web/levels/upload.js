/** Sends the visitor's own file to the service, and shows what came of it. */

import { uploadLevels } from "../api.js";
import { fill, h, write } from "../dom.js";
import { icon } from "../marks.js";
import { drawUploads } from "../owning/uploads.js";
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
  const kinds = `Sokoban (XSB, .sok, .slc, Boxoban), maze and Klotski grids, an escape room’s scenario (.json), or a JPEG, PNG or WebP. Up to ${megabytes(limit)}.`;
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
export function drawUpload(status, pick) {
  const { families, max_file_bytes: limit } = status;
  const progress = h("p", { class: "alert searching", role: "status" });
  const problem = h("p", { class: "alert bad", role: "alert" });
  const [retries, result] = [h("div", "actions retries"), h("div")];
  /** Counts uploads, so that a slow answer cannot replace a later one. */
  let latest = 0;

  let shown = "";
  const clear = () => forgetUpload().then(() => fill(result));

  /** @param {string} name @param {Upload} upload @param {Child} [cutting] */
  const show = (name, upload, cutting) => {
    const family = families.find((one) => one.name === upload.family);
    const focused = result.querySelector(":focus")?.id;
    const close = h("button", { class: "quiet", onclick: clear }, "Close");
    shown = upload.id;
    fill(result, family && drawCollection(name, upload, family, pick, cutting, close));
    if (focused) document.getElementById(focused)?.focus();
  };
  /** Only with the file at hand can a photo be cut again. @param {KeptUpload} kept */
  const showKept = ({ file, options, upload }) =>
    show(file.name, upload, upload.family === PHOTO_FAMILY && drawCutting(options, (other) => take(file, other)));
  const uploads = drawUploads(
    status,
    (name, upload) => {
      show(name, upload);
      result.scrollIntoView({ block: "start" });
    },
    async (id) => {
      if (id === shown) fill(result);
      if (id === (await lastUpload())?.upload.id) await forgetUpload();
    },
  );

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
      showKept(kept);
      uploads.refresh();
    } catch (error) {
      if (ticket !== latest) return;
      // The service words its advice for the command line.
      const cause = sentence(error).replace("with --family", "with a button below");
      fill(problem, h("b", {}, `${file.name} did not load.`), cause.includes("\n") ? "\n" : " ", cause);
      if (/\bfamily\b/.test(cause)) {
        const others = families.filter(({ name, base }) => !base && name !== PHOTO_FAMILY && name !== options.family);
        const retry = (/** @type {Family} */ { name, title }) =>
          h("button", { onclick: () => take(file, { ...options, family: name }) }, `Read it as ${title}`);
        fill(retries, ...others.map(retry));
      }
    }
    write(progress, "");
  };

  lastUpload().then((kept) => kept && !result.hasChildNodes() && showKept(kept));
  const element = h("div", "shelf upload", drawSlot(limit, take), progress, problem, retries, result, uploads.element);
  return { element, take, refresh: uploads.refresh, open: uploads.show };
}
