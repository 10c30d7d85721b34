/** Sends the visitor's own file to the service, and shows what came of it. */

import { ownerToken } from "../api/credentials.js";
import { updateOwned } from "../api/owner.js";
import { drawProblem } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { openDraft } from "../lib/drafts.js";
import { field } from "../lib/form.js";
import { errorMessage, megabytes } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { trackNewest } from "../lib/newest-request.js";
import { drawUploads } from "../owner/uploads.js";
import { drawCollection } from "./collection.js";
import { textFile } from "./drop-zone.js";
import { findUpload, getUpload, noteOpened } from "./stored-uploads.js";
import { sendFile } from "./upload-cache.js";

const PHOTO_FAMILY = "jigsaw";
const SHOWN = "arcade.uploads.shown";
const SIZES = [2, 3, 4, 5, 6];
const EXAMPLE = "#######\n#@ $ .#\n#######";

/** @param {number} limit in bytes @param {(file: File) => void} take */
function drawUploadForm(limit, take) {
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
  openDraft("typed level").attach(form);
  form.hidden = !text.value;
  const type = h("button", { "aria-expanded": String(!form.hidden) }, "Type a level");
  type.onclick = () => {
    form.hidden = !form.hidden;
    type.ariaExpanded = String(!form.hidden);
    text.focus();
  };
  const kinds = `Sokoban levels (.txt, .xsb, .sok, .slc), mazes or Klotski boards as text, an escape room (.json), or a photo (JPEG, PNG, WebP). Up to ${megabytes(limit)}.`;
  return h(
    "div",
    "upload-form",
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

/** @param {Cut} cut @param {(cut: Cut) => void} cutAgain */
function drawCutOptions(cut, cutAgain) {
  const sizes = SIZES.map((value) => h("option", { value, selected: value === cut.size }, `${value} × ${value}`));
  const size = h("select", { id: "cut-size" }, ...sizes);
  const reference = h("input", { id: "cut-reference", type: "checkbox", checked: cut.reference });
  return h(
    "div",
    { class: "cut-options", onchange: () => cutAgain({ size: Number(size.value), reference: reference.checked }) },
    h("label", {}, "Tiles", size),
    h("label", {}, reference, "Show the finished picture"),
  );
}

/** The service words its advice for the command line. @param {string} cause */
const forThePage = (cause) =>
  cause
    .replace(/give (the family|that) with --family/, "choose its kind below")
    .replace("of another family", "another kind of puzzle")
    .replace(" Leave out --family.", "");

/** @param {ServiceStatus} status @param {(level: Level) => void} pick */
export function drawUpload(status, pick) {
  const { families } = status;
  const progress = h("p", { class: "alert searching", role: "status" });
  const problem = drawProblem();
  const [retries, result] = [h("div", "actions retries"), h("div")];
  const startLoad = trackNewest();
  /** Changes of a cut go one at a time, so that the last one stands. @type {Promise<unknown>} */
  let cutting = Promise.resolve();

  /** @param {Upload} [upload] none, to show none */
  const show = (upload) => {
    const family = families.find((one) => one.name === upload?.family);
    const address = new URL(location.href);
    if (address.searchParams.has("upload") && address.searchParams.get("upload") !== upload?.id) {
      address.searchParams.delete("upload");
      history.replaceState(history.state, "", address);
    }
    if (!upload || !family) {
      localStorage.removeItem(SHOWN);
      fill(result);
      return;
    }
    localStorage.setItem(SHOWN, upload.id);
    noteOpened(upload.id);
    const focused = result.querySelector(":focus")?.id;
    const cut = upload.cut && !!ownerToken(upload.id) && drawCutOptions(upload.cut, (other) => cutAgain(upload, other));
    const close = h("button", { class: "quiet", onclick: () => show() }, "Close");
    fill(result, drawCollection(upload, family, pick, cut, close));
    if (focused) document.getElementById(focused)?.focus();
  };
  /** @param {string} doing @param {() => Promise<Upload>} work @param {(cause: string) => void} failed */
  const load = async (doing, work, failed) => {
    const isNewest = startLoad();
    write(progress, doing);
    fill(problem);
    fill(retries);
    try {
      const upload = await work();
      if (isNewest()) show(upload);
    } catch (error) {
      if (isNewest()) failed(errorMessage(error));
    }
    if (isNewest()) write(progress, "");
    uploads.refresh();
  };
  /** @param {Upload} upload @param {Cut} cut */
  const cutAgain = (upload, cut) => {
    const changed = cutting.then(() => updateOwned("uploads", upload.id, cut)).then(() => getUpload(upload.id));
    cutting = changed.catch(() => {});
    load(
      "",
      () => changed,
      (cause) => {
        show(upload);
        write(problem, `The tiles were not changed. ${cause}`);
      },
    );
  };
  /** @param {File} file @param {string} family */
  const take = (file, family = "") =>
    load(
      `Reading ${file.name}`,
      () => sendFile(status, file, family),
      (cause) => {
        fill(problem, h("b", {}, `${file.name} did not load.`), cause.includes("\n") ? "\n" : " ", forThePage(cause));
        if (!cause.includes("--family")) return;
        const others = families.filter(({ name, base }) => !base && name !== PHOTO_FAMILY && name !== family);
        fill(
          retries,
          ...others.map(({ name, title }) => h("button", { onclick: () => take(file, name) }, `Read it as ${title}`)),
        );
      },
    );
  /** @param {string} id */
  const open = async (id) => {
    await load(
      "",
      () => getUpload(id),
      (cause) => write(problem, cause),
    );
    (result.hasChildNodes() ? result : problem).scrollIntoView({ block: "start" });
  };
  const uploads = drawUploads(status, open, (id) => id === localStorage.getItem(SHOWN) && show());

  const isUntouched = startLoad();
  findUpload(localStorage.getItem(SHOWN)).then(
    (upload) => upload && isUntouched() && show(upload),
    (error) => write(problem, errorMessage(error)),
  );
  const form = drawUploadForm(status.max_file_bytes, take);
  const element = h("div", "gallery-body upload", form, progress, problem, retries, result, uploads.element);
  /** @param {File[]} files */
  const takeOne = async (files) =>
    files.length > 1
      ? write(problem, `Bring one file at a time. None of these ${files.length} was read.`)
      : take(files[0]);
  return { element, take: takeOne, refresh: uploads.refresh, open };
}
