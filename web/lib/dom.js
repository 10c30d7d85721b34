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

/** The page's security policy forbids `style` attributes. @template {HTMLElement} E @param {E} element @param {Partial<CSSStyleDeclaration>} style */
export function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

/**
 * Leaves equal text alone, which spares layout and screen readers.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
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
  return h("div", "empty-state centered muted", h("h1", {}, title), h("p", {}, text), action);
}

/** @param {string} name the class @param {Child[][]} pairs each a term and its description */
export const definitionList = (name, pairs) =>
  h("dl", name, ...pairs.flatMap(([term, description]) => [h("dt", {}, term), h("dd", {}, description)]));

/** @param {string} name the class @param {string[][]} keys each a key and what it does */
export function drawKeyHelp(name, keys) {
  const pairs = keys.map(([key, does]) => [h("kbd", {}, key), does]);
  return definitionList(name, pairs);
}

/** The button that covers a card, and puts its board on the big one. @param {string} name @param {() => void} onclick */
export const focusButton = (name, onclick) =>
  h("button", { class: "stretched", title: "Show on the big board", onclick }, name);

/** @param {string} text */
export const loadingState = (text) => h("p", { class: "empty-state centered muted loading", role: "status" }, text);

const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
export const prefersReducedMotion = () => REDUCED_MOTION.matches;

/** @param {Element} element */
export const scrollToShow = (element) =>
  element.scrollIntoView({ block: "nearest", behavior: prefersReducedMotion() ? "auto" : "smooth" });
