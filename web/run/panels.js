/** The panels beside the board, as tabs. Where there is room, the branches have a column of their own. */

import { h, set } from "../lib/dom.js";

const NARROW = matchMedia("(width < 1100px)");

/** @typedef {"Journal" | "Notebook" | "Memory" | "Branches" | "Review"} PanelName */

/** @param {Partial<Record<PanelName, HTMLElement>>} contents @param {() => void} changed */
export function drawPanels(contents, changed) {
  /** @type {PanelName} */
  let chosen = "Journal";
  const names = /** @type {PanelName[]} */ (Object.keys(contents)).filter((name) => contents[name]);
  const panels = names.map((name) => {
    const id = name.toLowerCase();
    const tab = h("button", { role: "tab", id: `${id}-tab`, "aria-controls": `${id}-panel` }, name);
    const element = h("div", { class: `pane ${id}-pane`, id: `${id}-panel`, tabindex: -1 }, contents[name]);
    tab.onclick = () => choose(name);
    return { name, tab, element };
  });
  const docked = (/** @type {PanelName} */ name) => name === "Branches" && !NARROW.matches;
  const showing = (/** @type {PanelName} */ name) => name === chosen || docked(name);

  /** @param {PanelName} wanted */
  const choose = (wanted) => {
    chosen = docked(wanted) ? "Journal" : wanted;
    for (const { name, tab, element } of panels) {
      set(tab, { hidden: docked(name), "aria-selected": String(name === chosen), tabindex: name === chosen ? 0 : -1 });
      const tabbed = !docked(name);
      set(element, { hidden: !showing(name), role: tabbed && "tabpanel", "aria-labelledby": tabbed && tab.id });
    }
    changed();
  };
  const tabs = h("div", { role: "tablist", "aria-label": "Panels" }, ...panels.map(({ tab }) => tab));
  tabs.onkeydown = (event) => {
    const tabbed = panels.filter(({ name }) => !docked(name));
    const at = tabbed.findIndex(({ name }) => name === chosen);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabbed.length, Home: 0, End: -1 }[event.key];
    const next = to !== undefined && tabbed.at(to);
    if (!next) return;
    event.preventDefault();
    choose(next.name);
    next.tab.focus();
  };
  NARROW.addEventListener("change", () => choose(chosen));
  choose(chosen);
  return { tabs, elements: panels.map(({ element }) => element), showing };
}
