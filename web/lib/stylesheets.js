/**
 * Style sheets of modules that load on demand. The page holds a link for every sheet, in cascade order (`arcade/web_assets.py`).
 * A link lists the modules that need it in `data-for`, and has no `href` until one of them is loaded.
 */

import { failUnreachable } from "./errors.js";

/** @type {WeakMap<Element, Promise<unknown>>} */
const loads = new WeakMap();

/** @param {HTMLLinkElement} link */
function unload(link) {
  const blank = /** @type {HTMLLinkElement} */ (link.cloneNode());
  blank.removeAttribute("href");
  link.replaceWith(blank);
}

/** @param {HTMLLinkElement} link */
function load(link) {
  if (!link.href) {
    const loading = new Promise((resolve, reject) => {
      link.onload = resolve;
      link.onerror = (error) => {
        unload(link);
        reject(error);
      };
    });
    link.href = new URL(`../${link.dataset.sheet}`, import.meta.url).href;
    loads.set(link, loading);
  }
  return loads.get(link);
}

/** @param {string} selector @returns {HTMLLinkElement[]} */
const links = (selector) => [.../** @type {NodeListOf<HTMLLinkElement>} */ (document.querySelectorAll(selector))];

/**
 * Gives a module once its sheets, and those of all that it imports, apply.
 * @template T
 * @param {string} name its path within `web/` @param {Promise<T>} module
 */
export async function withSheets(name, module) {
  const [loaded] = await Promise.all([module, ...links(`link[data-for~="${name}"]`).map(load)]).catch(failUnreachable);
  return /** @type {T} */ (loaded);
}

/** Keeps only the sheets that every screen has. */
export function unloadSheets() {
  for (const link of links("link[data-for][href]")) unload(link);
}
