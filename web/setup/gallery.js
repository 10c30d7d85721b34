/** The levels of one family at a time, easiest first. */

import { getPreview } from "../api.js";
import { drawPreview } from "../boards/board.js";
import { fill, h } from "../dom.js";
import { choices } from "./form.js";

/** @param {Level} level */
export function drawThumbnail(level) {
  const screen = h("div", "screen thumbnail pending");
  getPreview(level.id)
    .then(drawPreview, () => h("small", {}, "No preview"))
    .then((content) => fill(screen, content).classList.remove("pending"));
  return screen;
}

/** @param {Family[]} families @param {Level[]} levels @param {(level: Level) => void} pick */
export function drawGallery(families, levels, pick) {
  const [tagline, list] = [h("p", "tagline"), h("ul", "levels")];
  const tabs = choices(
    "Family",
    "family",
    families.map(({ name, title }) => ({ value: name, title })),
  );
  /** @param {Level} level @param {number} index */
  const card = (level, index) => {
    const title = h(
      "h3",
      {},
      h("small", {}, String(index + 1).padStart(2, "0")),
      h("button", { onclick: () => pick(level) }, level.title),
    );
    return h("li", "level", drawThumbnail(level), title, h("p", {}, level.blurb));
  };
  const show = () => {
    const family = families.find(({ name }) => name === tabs.value);
    fill(tagline, `${family?.tagline} Easiest first.`);
    fill(list, ...levels.filter((level) => level.family === tabs.value).map(card));
  };
  tabs.element.onchange = show;
  show();
  return h(
    "section",
    "gallery",
    h("header", {}, h("div", {}, h("h2", {}, "Pick a level"), tagline), tabs.element),
    list,
  );
}
