/** Sends the visitor's own file to the service, and shows what came of it. */

import { ApiError } from "../api/client.js";
import { updateOwned } from "../api/owner.js";
import { ownerToken } from "../api/owner-tokens.js";
import { drawProblem, trackNewest } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { openDraft } from "../lib/drafts.js";
import { errorMessage, showError } from "../lib/errors.js";
import { field } from "../lib/form.js";
import { megabytes } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { drawUploads } from "../owner/uploads.js";
import { drawCollection } from "./collection.js";
import { textFile } from "./drop-zone.js";
import { findUpload, getUpload, noteOpened } from "./stored-uploads.js";
import { sendFile } from "./upload-cache.js";

const SHOWN = "arcade.uploads.shown";
const SIZES = [2, 3, 4, 5, 6];

/** @param {Status} status @param {(file: File) => void} take */
function drawUploadForm({ families, showcase, max_file_bytes }, take) {
  const input = h("input", { type: "file", hidden: true });
  input.onchange = () => {
    if (input.files?.length) take(input.files[0]);
    input.value = "";
  };
  const text = h("textarea", { rows: 7, required: true, wrap: "off", spellcheck: "false" });
  text.placeholder = showcase.example_text;
  const form = h("form", { hidden: true }, field("Level text", text), h("button", "primary", "Read it"));
  form.onsubmit = () => take(textFile(text.value));
  openDraft("typed level").attach(form);
  form.hidden = !text.value;
  const type = h("button", { "aria-expanded": String(!form.hidden) }, "Type a level");
  type.onclick = () => {
    form.hidden = !form.hidden;
    type.ariaExpanded = String(!form.hidden);
    text.focus();
  };
  const choose = h("button", { class: "primary", onclick: () => input.click() }, icon("send"), "Choose a file");
  const formats = families.flatMap(({ title, extensions }) =>
    extensions.length ? `${title} (.${extensions.join(", .")})` : [],
  );
  const kinds = `Levels as text: ${formats.join(", ")}, or any of them as .txt. Or a photo (JPEG, PNG, WebP). Up to ${megabytes(max_file_bytes)}.`;
  return h(
    "div",
    "upload-form wrap-row",
    h("div", "about", h("h3", {}, "Drop or paste it anywhere on this page"), h("p", {}, kinds)),
    h("div", "actions", choose, type, h("a", { class: "button", href: "/builder" }, "Build a room")),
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
    {
      class: "cut-options wrap-row",
      onchange: () => cutAgain({ size: Number(size.value), reference: reference.checked }),
    },
    h("label", "wrap-row", "Tiles", size),
    h("label", "wrap-row", reference, "Show the finished picture"),
  );
}

/** @param {Status} status @param {(level: Level) => void} pick */
export function drawUpload(status, pick) {
  const { families } = status;
  const progress = h("p", { class: "alert searching", role: "status" });
  const problem = drawProblem();
  const [retries, result] = [h("div", "actions retries"), h("div")];
  const startLoad = trackNewest();
  /** Changes of a cut go one at a time, so that the last one wins. @type {Promise<unknown>} */
  let cutting = Promise.resolve();

  /** @param {StoredUpload} [upload] none, to show none */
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
  /** @param {string} doing @param {() => Promise<StoredUpload>} work @param {(error: unknown) => void} [failed] */
  const load = async (doing, work, failed = (error) => showError(problem, error)) => {
    const isNewest = startLoad();
    write(progress, doing);
    fill(problem);
    fill(retries);
    try {
      const upload = await work();
      if (isNewest()) show(upload);
    } catch (error) {
      if (isNewest()) failed(error);
    }
    if (isNewest()) write(progress, "");
    uploads.refresh();
  };
  /** @param {StoredUpload} upload @param {Cut} cut */
  const cutAgain = (upload, cut) => {
    const changed = cutting.then(() => updateOwned("uploads", upload.id, cut)).then(() => getUpload(upload.id));
    cutting = changed.catch(() => {});
    load(
      "",
      () => changed,
      (error) => {
        show(upload);
        showError(problem, error, `The tiles were not changed. ${errorMessage(error)}`);
      },
    );
  };
  /** @param {File} file @param {string} family */
  const take = (file, family = "") =>
    load(
      `Reading ${file.name}`,
      () => sendFile(status, file, family),
      (error) => {
        const cause = errorMessage(error);
        showError(problem, error, h("b", {}, `${file.name} did not load.`), cause.includes("\n") ? "\n" : " ", cause);
        if (!(error instanceof ApiError && error.fault === "unclear_family")) return;
        const others = families.filter(({ name, extensions }) => extensions.length && name !== family);
        fill(
          retries,
          ...others.map(({ name, title }) => h("button", { onclick: () => take(file, name) }, `Read it as ${title}`)),
        );
      },
    );
  /** @param {string} id */
  const open = async (id) => {
    await load("", () => getUpload(id));
    (result.hasChildNodes() ? result : problem).scrollIntoView({ block: "start" });
  };
  const uploads = drawUploads(status, open, (id) => id === localStorage.getItem(SHOWN) && show());

  const isUntouched = startLoad();
  findUpload(localStorage.getItem(SHOWN)).then(
    (upload) => upload && isUntouched() && show(upload),
    (error) => showError(problem, error),
  );
  const form = drawUploadForm(status, take);
  const element = h("div", "gallery-body upload stack", form, progress, problem, retries, result, uploads.element);
  /** @param {File[]} files */
  const takeOne = async (files) =>
    files.length > 1
      ? write(problem, `Bring one file at a time. None of these ${files.length} was read.`)
      : take(files[0]);
  return { element, take: takeOne, refresh: uploads.refresh, open };
}
