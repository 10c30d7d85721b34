/** A text field in which each secret is a chip. A textarea could only show the file's brackets. */

import { h } from "../lib/dom.js";
import { withChips } from "./placeholders.js";

/** @param {Node} node @returns {string} */
function textOf(node) {
  if (node instanceof HTMLElement && node.dataset.path) return `{${node.dataset.path}}`;
  if (node instanceof Text) return node.data;
  return node.nodeName === "BR" ? "\n" : [...node.childNodes].map(textOf).join("");
}

/**
 * @param {RoomDraft} draft @param {string} label @param {string} text @param {boolean} isLong whether it may have lines
 * @param {(text: string) => void} changed
 */
export function drawTextBox(draft, label, text, isLong, changed) {
  const attributes = { contenteditable: "plaintext-only", role: "textbox", "aria-multiline": String(isLong) };
  const box = h(
    "div",
    { ...attributes, class: "text-box", tabindex: 0, "aria-label": label },
    ...withChips(draft, text),
  );
  /** Where the caret last was, since choosing a secret from a menu takes it away. @type {Range | undefined} */
  let caret;
  const noteCaret = () => {
    const selection = getSelection();
    if (selection?.rangeCount && box.contains(selection.anchorNode)) caret = selection.getRangeAt(0).cloneRange();
  };
  // A browser keeps one line end after the last line.
  const report = () => {
    changed(textOf(box).replace(/\n$/, ""));
    // For the fields that depend on this one. Pasting and inserting make no `input` event.
    box.dispatchEvent(new Event("changed", { bubbles: true }));
  };
  /** @param {string} more */
  const insert = (more) => {
    const range = caret ?? new Range();
    if (!caret) range.setStart(box, box.childNodes.length - Number(box.lastChild?.nodeName === "BR"));
    const [pieces, end] = [new DocumentFragment(), new Text()];
    pieces.append(...withChips(draft, isLong ? more : more.replace(/\s+/g, " ")), end);
    range.deleteContents();
    range.insertNode(pieces);
    box.focus();
    getSelection()?.collapse(end);
    report();
  };
  /** @param {ClipboardEvent} event */
  const copy = (event) => {
    noteCaret();
    if (!caret) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", textOf(caret.cloneContents()));
    if (event.type === "cut") insert("");
  };
  box.oninput = report;
  box.onblur = box.onkeyup = box.onpointerup = noteCaret;
  box.oncopy = box.oncut = copy;
  box.onpaste = (event) => {
    event.preventDefault();
    noteCaret();
    insert((event.clipboardData?.getData("text/plain") ?? "").replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]/gu, " "));
  };
  box.onkeydown = (event) => {
    if (event.key === "Enter" && !isLong && !event.isComposing) event.preventDefault();
  };
  return { box, insert };
}
