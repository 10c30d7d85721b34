/** Icons, pixel lettering and the badges that tell branches apart. */

import { h, svg } from "./dom.js";
import { branchName, branchNumber } from "./format.js";

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M7 5v14h2V5zM15 5v14h2V5z",
  replay: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
  end: "M5 5v14l10-7zM19 5v14",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  link: "M10 14l4-4M11 6.5l1.3-1.3a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5l-1.3 1.3a4.6 4.6 0 0 1-6.5-6.5L6.5 11",
  stop: "M6 6h12v12H6z",
  key: "M11 12a4 4 0 1 1-8 0 4 4 0 0 1 8 0h10v4M17 12v3",
  theme: "M11 3.5a8.5 8.5 0 1 0 9.5 9.5A7 7 0 0 1 11 3.5z",
  dice: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8 8h1v1H8zM11.5 11.5h1v1h-1zM15 15h1v1h-1z",
  send: "M12 15V4M7 9l5-5 5 5M5 15v5h14v-5",
  close: "M6 6l12 12M18 6 6 18",
  up: "M5 15l7-7 7 7",
  speaker: "M4 9.5v5h3.5L12 18.5v-13L7.5 9.5zM15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12",
  history: "M4 6h16M4 12h16M4 18h10",
  enlarge: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg(
    "svg",
    { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}

/** @param {string} label @param {() => unknown} onclick */
export const closeButton = (label, onclick) =>
  h("button", { type: "button", class: "quiet", "aria-label": label, onclick }, icon("close"));

// A to Z, five rows each; a row is one base-32 digit whose bits are its five pixels.
const LETTERS = (
  "ehvhh uhuhu fgggf uhhhu vgugv vgugg fgjhf hhvhh v444v 722ic hisih ggggv hrlhh " +
  "hpljh ehhhe uhugg ehlid uhuih fge1u v4444 hhhhe hhha4 hhlrh ha4ah ha444 v248v"
).split(" ");

/** Marquee lettering. It is decoration: the caller supplies the words as text too. @param {string} text */
export function pixelText(text) {
  let d = "";
  let left = 0;
  for (const letter of text.toUpperCase()) {
    [...(LETTERS[letter.charCodeAt(0) - 65] ?? "")].forEach((digit, y) => {
      for (let x = 0; x < 5; x++) if (Number.parseInt(digit, 32) & (16 >> x)) d += `M${left + x} ${y}h1v1h-1z`;
    });
    left += letter === " " ? 3 : 6;
  }
  const viewBox = `0 0 ${left - 1} 5`;
  return svg("svg", { class: "pixels", viewBox, "aria-hidden": "true" }, svg("path", { d }));
}

const EXPLORER_COLOURS = 6;

/** The class that sets `--who` to a branch's colour. @param {string} branch */
export function colourClass(branch) {
  const number = branchNumber(branch);
  return `who-${number && ((number - 1) % EXPLORER_COLOURS) + 1}`;
}

/** Of whoever an event is by. @param {RunEvent} event */
export const authorBadge = ({ type, branch }) =>
  type === "hint"
    ? h("span", { class: "badge marker person", role: "img", "aria-label": "A person" }, "P")
    : badge(branch);

/** @param {string} branch */
export function badge(branch) {
  const attributes = { class: `badge marker ${colourClass(branch)}`, role: "img", "aria-label": branchName(branch) };
  return h("span", attributes, String(branchNumber(branch) || "L"));
}
