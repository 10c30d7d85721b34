/** Catches what is dropped or pasted anywhere on the screen. */

import { h } from "../lib/dom.js";
import { pixelText } from "../lib/icons.js";
import { onWindow } from "../lib/lifecycle.js";

/** @param {string} text */
export const textFile = (text) => new File([text], "Pasted text");

/** @param {DataTransfer | null} data */
function filesIn(data) {
  const text = data?.getData("text/plain");
  return data?.files.length ? [...data.files] : text?.trim() ? [textFile(text)] : [];
}

/** @param {(files: File[]) => void} take @returns {HTMLElement} an overlay that shows while a file hovers */
export function drawDropZone(take) {
  const overlay = h("div", { class: "drop-zone centered", hidden: true });
  overlay.append(pixelText("Drop it"), h("p", {}, "A level file or a photo"));
  const busy = () => document.querySelector("dialog[open]") !== null;
  /** @param {DragEvent} event */
  const holdsFile = (event) => event.dataTransfer?.types.includes("Files");
  onWindow("dragover", (event) => {
    if (!holdsFile(event)) return;
    // Even behind a dialog, or the browser would leave the page to show the file.
    event.preventDefault();
    overlay.hidden = busy();
  });
  onWindow("dragleave", (event) => {
    if (!event.relatedTarget) overlay.hidden = true;
  });
  onWindow("drop", (event) => {
    overlay.hidden = true;
    if (!holdsFile(event)) return;
    event.preventDefault();
    const files = filesIn(event.dataTransfer);
    if (files.length && !busy()) take(files);
  });
  onWindow("paste", (event) => {
    const typing = /** @type {Element} */ (event.target).matches("input:not([type=radio], [type=checkbox]), textarea");
    const files = filesIn(event.clipboardData);
    if (!files.length || busy() || (typing && !event.clipboardData?.files.length)) return;
    event.preventDefault();
    take(files);
  });
  return overlay;
}
