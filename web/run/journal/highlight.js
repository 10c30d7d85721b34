/** Shows where a search matched: marks in the text, and a few words from each fold that hides one. */

import { fold, h } from "../../lib/dom.js";

const MAX_MARKS = 500;
const CONTEXT = 32;

/** @type {WeakMap<Node, () => string>} */
const hiddenText = new WeakMap();

/**
 * A fold that a search can see into before it is opened.
 * @param {string} summary @param {() => string} text @param {() => Child[]} content
 */
export function searchableFold(summary, text, content) {
  const details = fold(summary, content);
  hiddenText.set(details, text);
  return details;
}

/** @param {Child} child */
export const textIn = (child) =>
  child instanceof Node ? (hiddenText.get(child)?.() ?? child.textContent) : child || "";

/** @param {Element} root @param {RegExp | undefined} pattern @param {boolean} open whether to open the folds too */
export function revealMatches(root, pattern, open) {
  if (!pattern) return;
  for (const details of root.querySelectorAll("details")) {
    const text = hiddenText.get(details)?.() ?? "";
    const at = text.search(pattern);
    if (at < 0) continue;
    const words = text.slice(Math.max(0, at - CONTEXT), at + pattern.source.length + CONTEXT);
    if (!details.querySelector(".snippet")) details.firstChild?.appendChild(h("span", "snippet muted", `…${words}…`));
    details.open ||= open;
  }
}

/** A match may cross the colours of code, so each block's text is searched whole. @param {Element} block @param {RegExp} pattern */
function* matchesIn(block, pattern) {
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  let [node, passed] = [/** @type {Text} */ (walker.nextNode()), 0];
  /** @param {number} offset @returns {[Text, number]} */
  const place = (offset) => {
    while (passed + node.length < offset) {
      passed += node.length;
      node = /** @type {Text} */ (walker.nextNode());
    }
    return [node, offset - passed];
  };
  for (const { 0: text, index } of (block.textContent ?? "").matchAll(pattern)) {
    const [[startContainer, startOffset], [endContainer, endOffset]] = [place(index), place(index + text.length)];
    yield new StaticRange({ startContainer, startOffset, endContainer, endOffset });
  }
}

/**
 * Marks the matches without touching the document.
 * @param {Element[]} roots the most wanted first, since the marks are limited
 * @param {RegExp | undefined} pattern
 */
export function highlight(roots, pattern) {
  /** @type {StaticRange[]} */
  const ranges = [];
  const blocks = pattern ? roots.flatMap((root) => [...root.querySelectorAll("p, pre, dt, dd, .snippet")]) : [];
  for (const block of new Set(blocks)) {
    for (const range of matchesIn(block, /** @type {RegExp} */ (pattern))) if (ranges.push(range) > MAX_MARKS) break;
    if (ranges.length > MAX_MARKS) break;
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
}

/** The line to scroll to: that of the first match on show, or else `root`. @param {Element} root @param {RegExp | undefined} pattern */
export function firstMatch(root, pattern) {
  for (const block of pattern ? root.querySelectorAll("p, pre") : []) {
    for (const found of matchesIn(block, /** @type {RegExp} */ (pattern))) {
      const range = new Range();
      range.setStart(found.startContainer, found.startOffset);
      range.setEnd(found.endContainer, found.endOffset);
      return range;
    }
  }
  return root;
}
