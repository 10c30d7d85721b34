// The page as it is drawn: one tree through open shadow roots and frames of the same origin.
// A frame's elements are no instances of this window's classes, so kinds are told apart by name.

/** @type {Required<PageOptions>} */
const pageOptions = { scale: 1, masks: true, secrets: [] };

/** Why an action cannot be done. */
class PageRefusal extends Error {}

/** @param {Node} node @returns {node is Element} */
const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;

/** @param {Node} node @returns {node is Text} */
const isText = (node) => node.nodeType === Node.TEXT_NODE;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} element @param {Tag[]} tags @returns {element is HTMLElementTagNameMap[Tag]}
 */
const isTag = (element, ...tags) => tags.includes(/** @type {Tag} */ (element.localName));

/** @param {Element} element */
const isFrame = (element) => ["iframe", "frame", "object", "embed", "fencedframe"].includes(element.localName);

/** A frame's document, or null if it cannot be read. @param {Element} element */
const documentIn = (element) =>
  (isFrame(element) && /** @type {HTMLIFrameElement} */ (element).contentDocument) || null;

/** @param {Element} element @param {string} [pseudo] */
const styleOf = (element, pseudo) => getComputedStyle(element, pseudo);

/** @param {Element} element @returns {Node[]} */
function drawnChildren(element) {
  if (isFrame(element)) return [documentIn(element)?.documentElement ?? []].flat();
  const assigned = isTag(element, "slot") ? element.assignedNodes() : [];
  return assigned.length ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

/** @param {Element | Text} node @returns {Element | null} */
function drawnParent(node) {
  const parent = node.assignedSlot ?? node.parentNode;
  if (!parent || isElement(parent)) return parent;
  if (parent.nodeType !== Node.DOCUMENT_NODE) return /** @type {ShadowRoot} */ (parent).host ?? null;
  return parent === document ? null : (node.ownerDocument.defaultView?.frameElement ?? null);
}

/** The element, then each one that holds it. @param {Element | null} element */
function lineage(element) {
  const found = [];
  for (let at = element; at; at = drawnParent(at)) found.push(at);
  return found;
}

/** Every element and text, in the order drawn. @returns {Generator<Element | Text>} */
function* drawnNodes() {
  /** @type {Node[]} */
  const stack = document.documentElement ? [document.documentElement] : [];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (isText(node)) yield node;
    if (!isElement(node) || isTag(node, "script", "style", "noscript", "head")) continue;
    yield node;
    for (const child of drawnChildren(node).reverse()) stack.push(child);
  }
}

/** The element that takes keys, or null if only the page does. */
function focusedElement() {
  let element = document.activeElement;
  while (element) {
    const inner = (element.shadowRoot ?? documentIn(element))?.activeElement;
    if (!inner) break;
    element = inner;
  }
  return element && isTag(element, "body") && !element.isContentEditable ? null : element;
}

/** One line of at most `limit` characters. @param {string} text @param {number} limit */
const oneLine = (text, limit) => shortened(text.replace(/\s+/g, " ").trim(), limit);

/** @param {string} text @param {number} limit */
function shortened(text, limit) {
  const cut = text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
  // Half of a surrogate pair cannot be stored, and neither can a null.
  return cut.replace(/[\p{Surrogate}\0]/gu, "\ufffd");
}
