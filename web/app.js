/** Dresses the masthead and loads the screen that the address names. Each screen is a page load of its own. */

import { fill, h, placard } from "./dom.js";
import { icon, pixels } from "./marks.js";
import { sentence } from "./words.js";

/** @type {[RegExp, () => Promise<{show: (main: HTMLElement, run: string) => Promise<void>}>][]} */
const SCREENS = [
  [/^\/runs\/([^/]+)\/trace\/?$/, () => import("./screens/trace.js")],
  [/^\/runs\/([^/]+)\/?$/, () => import("./screens/run.js")],
  [/^\/runs\/?$/, () => import("./screens/runs.js")],
  [/^/, () => import("./screens/home.js")],
];

function themeButton() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem("arcade.theme") ?? "";
  const onclick = () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
    localStorage.setItem("arcade.theme", dataset.theme);
  };
  return h("button", { class: "quiet", "aria-label": "Switch between light and dark", onclick }, icon("theme"));
}

document.querySelector(".wordmark")?.append(pixels("Agent Arcade"));
document.querySelector(".masthead")?.append(themeButton());
for (const link of document.querySelectorAll("nav a")) {
  if (link.getAttribute("href") === location.pathname) link.setAttribute("aria-current", "page");
}

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
try {
  for (const [pattern, load] of SCREENS) {
    const match = pattern.exec(location.pathname);
    if (!match) continue;
    await (await load()).show(main, match[1]);
    break;
  }
} catch (error) {
  const retry = h("button", { onclick: () => location.reload() }, "Try again");
  const home = h("a", { class: "button primary", href: "/" }, "Back to the arcade");
  fill(main, placard("That did not load", sentence(error), h("div", "actions", home, retry)));
}
