/** Catches what is dropped or pasted anywhere on the screen. */

import { h } from "../dom.js";
import { pixels } from "../marks.js";
import { onWindow } from "../visit.js";

/** @param {string} text */
export const textFile = (text) => new File([text], "Pasted text");

/** @param {DataTransfer | null} data */
function fileIn(data) {
  const text = data?.getData("text/plain");
  return data?.files[0] ?? (text?.trim() ? textFile(text) : undefined);
}

/** @param {(file: File) => void} take @returns {HTMLElement} a veil that shows while a file hovers */
export function catchFiles(take) {
  const veil = h("div", { class: "veil", hidden: true }, pixels("Drop it"), h("p", {}, "A level file or a photo"));
  const busy = () => document.querySelector("dialog[open]") !== null;
  /** @param {DragEvent} event */
  const holdsFile = (event) => event.dataTransfer?.types.includes("Files");
  onWindow("dragover", (event) => {
    if (!holdsFile(event)) return;
    // Even behind a dialog, or the browser would leave the page to show the file.
    event.preventDefault();
    veil.hidden = busy();
  });
  onWindow("dragleave", (event) => {
    if (!event.relatedTarget) veil.hidden = true;
  });
  onWindow("drop", (event) => {
    veil.hidden = true;
    if (!holdsFile(event)) return;
    event.preventDefault();
    const file = fileIn(event.dataTransfer);
    if (file && !busy()) take(file);
  });
  onWindow("paste", (event) => {
    const typing = /** @type {Element} */ (event.target).matches("input:not([type=radio], [type=checkbox]), textarea");
    const file = fileIn(event.clipboardData);
    if (!file || busy() || (typing && !event.clipboardData?.files.length)) return;
    event.preventDefault();
    take(file);
  });
  return veil;
}
