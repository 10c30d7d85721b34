/** What surrounds a large live board: the goal, the title and address, the action and the verdict. None covers the screenshot. */

import { h, set, write } from "../lib/dom.js";

/** The whole of a text that is cut short is in its tooltip. @param {HTMLElement} element */
function writeWithTooltip(element, text = "") {
  if (element.textContent !== text) write(set(element, { title: text }), text);
}

/** @param {SVGSVGElement} board */
export function drawFrame(board) {
  const [goal, title, address] = [h("p", "line-clamp"), h("b", "truncate"), h("span", "truncate")];
  const [note, action, verdict] = [h("span", "live-note line-clamp"), h("p", "live-action line-clamp"), h("p")];
  const [goalPart, bar] = [
    h("div", "live-goal", h("small", {}, "Goal"), goal, note),
    h("div", "live-bar", title, address),
  ];
  const window = h("div", "live-window", bar, h("div", "live-picture", board));
  const [stage, story] = [h("div", "live-stage", window), h("div", "live-story", action, verdict)];
  const element = h("div", "live-frame", h("div", {}, goalPart, stage, story));

  /** @param {LiveScene} scene the one in view @param {string} text of the action that is under way, or was last */
  const show = ({ width, height, about, verdict: judged }, text) => {
    element.style.setProperty("--ratio", String(width / height));
    element.classList.toggle("upright", height > width);
    writeWithTooltip(goal, about.goal);
    writeWithTooltip(note, about.note);
    writeWithTooltip(title, about.title);
    writeWithTooltip(address, about.address);
    goalPart.hidden = !about.goal;
    bar.hidden = !about.title && !about.address;
    writeWithTooltip(action, text);
    writeWithTooltip(verdict, judged && `${judged.solved ? "✓" : "✗"} ${judged.text}`);
    verdict.className = `live-verdict line-clamp ${judged?.solved ? "good" : "bad"}`;
  };
  return { element, show };
}
