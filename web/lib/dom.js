/** Builds elements. Strings only ever become text nodes, so nothing that a model writes is read as markup. */

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/** @template {Element} E @param {E} element @param {Attributes} attributes */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/** @template {Element} E @param {E} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child != null));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Attributes | string} attributes a string is the class @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  return fill(set(element, typeof attributes === "string" ? { class: attributes } : attributes), ...children);
}

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * Leaves equal text alone, which spares layout and screen readers.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Whether a node can stand for a newly drawn one. A link can while it leads to the same place. @param {Node} old @param {Node} fresh */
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

/**
 * Wraps `draw` so that it runs only when its key differs from the last.
 * @template T
 * @param {(key: T) => void} draw
 */
export function onChange(draw) {
  /** @type {unknown} */
  let last = draw;
  return (/** @type {T} */ key) => {
    if (key === last) return;
    last = key;
    draw(key);
  };
}

/**
 * A disclosure whose content is built when first opened.
 * @param {string} summary
 * @param {() => Child[]} content
 */
export function fold(summary, content) {
  const details = h("details", "fold", h("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(h("div", {}, ...content())), { once: true });
  return details;
}

/**
 * A state that fills the screen: empty, missing or broken.
 * @param {string} title
 * @param {string} text
 * @param {Child} action
 */
export function emptyState(title, text, action) {
  return h("div", "empty-state", h("h1", {}, title), h("p", {}, text), action);
}

/** A table with more columns than this is stacked where it is narrow, with a name over each figure. */
const MAX_NARROW_COLUMNS = 4;

/** @param {string} caption @param {string[]} columns @param {HTMLElement[]} rows */
export function table(caption, columns, rows) {
  for (const row of rows)
    for (const [index, cell] of [...row.children].entries()) set(cell, { "data-name": columns[index] });
  const stacks = columns.length > MAX_NARROW_COLUMNS;
  const head = h("thead", {}, h("tr", {}, ...columns.map((name) => h("th", { scope: "col" }, name))));
  const region = { class: stacks ? "table stacks" : "table", role: "region", tabindex: 0, "aria-label": caption };
  return h("div", region, h("table", {}, head, h("tbody", {}, ...rows)));
}

const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
export const prefersReducedMotion = () => REDUCED_MOTION.matches;
