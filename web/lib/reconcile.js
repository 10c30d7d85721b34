/** Redraws a list in place, for screens that poll. */

import { h, set } from "./dom.js";

/** Whether a node can be reused for a newly drawn one. A link can if its `href` is the same. @param {Node} old @param {Node} fresh */
const canReuse = (old, fresh) =>
  old instanceof HTMLAnchorElement && fresh instanceof HTMLAnchorElement
    ? old.href === fresh.href
    : old.cloneNode().isEqualNode(fresh.cloneNode());

/** A control is left as it is while it is busy, or while its `data-keep` is the same. @param {HTMLElement} old @param {HTMLElement} fresh */
const ownsState = (old, fresh) => old.ariaBusy || (old.dataset.keep && old.dataset.keep === fresh.dataset.keep);

/**
 * Like `fill`, but keeps each node that it can. A node that was replaced would lose the focus, its scroll position, or
 * a press that is half done. Children with a `data-key` are matched by it, and others by their place.
 * @template {Element} E @param {E} element @param {Child[]} children
 */
export function update(element, ...children) {
  const keyOf = (/** @type {Node} */ node, /** @type {number} */ place) =>
    (node instanceof HTMLElement && node.dataset.key) || place;
  const before = new Map([...element.childNodes].map((node, place) => [keyOf(node, place), node]));
  const after = [...h("div", {}, ...children).childNodes].map((node, place) => {
    const old = before.get(keyOf(node, place));
    before.delete(keyOf(node, place));
    if (old?.isEqualNode(node)) return old;
    if (old instanceof HTMLElement && node instanceof HTMLElement && ownsState(old, node)) return old;
    if (!(old instanceof Element && node instanceof Element && canReuse(old, node))) return node;
    for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
      if (old.getAttribute(name) !== node.getAttribute(name)) set(old, { [name]: node.getAttribute(name) });
    }
    return update(old, ...node.childNodes);
  });
  const kept = new Set(after);
  for (const node of [...element.childNodes]) if (!kept.has(node)) node.remove();
  after.forEach((node, place) => {
    // A node that is moved loses the focus, so the others move round the one that has it.
    if (node.contains(document.activeElement))
      while (element.childNodes[place] !== node) element.append(element.childNodes[place]);
    if (element.childNodes[place] !== node) element.insertBefore(node, element.childNodes[place] ?? null);
  });
  return element;
}
