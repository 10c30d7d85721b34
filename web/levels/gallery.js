/** The levels of one family at a time, easiest first, and a last tab for the visitor's own. */

import { fill, h, write } from "../lib/dom.js";
import { choices } from "../lib/form.js";
import { drawCard } from "./card.js";
import { drawDropZone } from "./drop-zone.js";
import { drawGenerateForm } from "./generate.js";
import { baseId, is3d, offeredFamilies, variantOf } from "./ids.js";
import { drawLiveLevels } from "./live-levels.js";
import { drawPar } from "./par.js";
import { drawUpload } from "./upload.js";

const OWN = "own";
const TAB = "arcade.tab";

/**
 * @param {Status} status
 * @param {Level[]} levels
 * @param {(level: Level, asVariant?: boolean) => void} pick
 * @param {(id: string) => Promise<void>} open
 */
export function drawGallery(status, levels, pick, open) {
  const families = offeredFamilies(status.families, levels).filter(({ name, base }) => !base || is3d(name));
  const [tagline, body] = [h("p", "tagline muted"), h("div", "gallery-body stack")];
  const options = [...families.map(({ name, title }) => ({ value: name, title })), { value: OWN, title: "Your own" }];
  const tabs = choices("Family", "family", options);
  const upload = drawUpload(status, pick);

  const show = () => {
    sessionStorage.setItem(TAB, tabs.value);
    const family = families.find(({ name }) => name === tabs.value);
    if (!family) {
      write(tagline, "One level, a whole collection, or a photo to cut into tiles.");
      fill(body, upload.element);
      upload.refresh();
      return;
    }
    const own = levels.filter((level) => level.family === family.name);
    if (family.live) {
      write(tagline, family.tagline);
      fill(body, ...drawLiveLevels(status, family, own, pick));
      return;
    }
    const variant = variantOf(status.families, family.name);
    const also = variant ? ` Each can be played ${is3d(variant.name) ? "in 3D" : "by cursor"} too.` : "";
    write(tagline, `${family.tagline} Easiest first.${also}`);
    const choose = (/** @type {Level} */ level) =>
      pick(levels.find(({ id }) => id === baseId(level.id)) ?? level, !!family.base);
    const cards = own.map((level, index) => drawCard(level, index + 1, choose, drawPar(level, family)));
    const build =
      family.has_builder && h("p", {}, h("a", { class: "button", href: "/builder" }, "Build your own room"));
    fill(body, h("ul", "levels", ...cards), family.presets.length > 0 && drawGenerateForm(family, open), build);
  };
  tabs.value = (options.find(({ value }) => value === sessionStorage.getItem(TAB)) ?? options[0]).value;
  const linked = new URLSearchParams(location.search).get("upload");
  if (linked) {
    tabs.value = OWN;
    upload.open(linked);
  }
  tabs.element.onchange = show;
  show();

  const header = h("header", "wrap-row spread", h("div", {}, h("h2", {}, "Pick a level"), tagline), tabs.element);
  const overlay = drawDropZone((files) => {
    tabs.value = OWN;
    show();
    upload.take(files).then(() => header.scrollIntoView());
    header.scrollIntoView();
  });
  return h("section", "gallery", header, body, overlay);
}
