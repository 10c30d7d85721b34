/** Modal dialogs. Each is removed from the page when it closes. */

import { h } from "./dom.js";
import { closeButton } from "./icons.js";

/** @param {import("./dom.js").Attributes} attributes @param {HTMLElement} heading @param {Child[]} body */
export function openModal(attributes, heading, ...body) {
  const close = closeButton("Close", () => dialog.close());
  const dialog = h(
    "dialog",
    { ...attributes, onclose: () => dialog.remove() },
    h("header", "flex-row spread", heading, close),
    ...body,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
