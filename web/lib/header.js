/** The site header and the tab's title. */

import { h } from "./dom.js";
import { icon, pixelText } from "./icons.js";

/** @param {Storage} [storage] */
function themeButton(storage) {
  const { dataset } = document.documentElement;
  dataset.theme = storage?.getItem("arcade.theme") ?? "";
  const onclick = () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
    storage?.setItem("arcade.theme", dataset.theme);
  };
  return h("button", { class: "quiet", "aria-label": "Switch between light and dark", onclick }, icon("theme"));
}

/** @param {Storage} [storage] remembers the theme. A replay in a sandboxed frame may use none. */
export function initHeader(storage) {
  document.querySelector(".wordmark")?.append(pixelText("Agent Arcade"));
  document.querySelector(".site-header")?.append(themeButton(storage));
  markCurrentPage();
}

export function markCurrentPage() {
  for (const link of document.querySelectorAll(".site-header nav a")) {
    link.ariaCurrent = link.getAttribute("href") === location.pathname ? "page" : null;
  }
}

/** @param {string} name of what the screen shows */
export const setTitle = (name) => (document.title = `${name} · Agent Arcade`);
