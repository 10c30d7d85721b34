/** A level in a gallery. */

import { getPreview } from "../api/levels.js";
import { drawLiveCover, drawPreview } from "../boards/board.js";
import { liveTraits } from "../lib/config.js";
import { fill, h } from "../lib/dom.js";

/** It fetches its preview when it first comes near the screen. @param {Level} level */
export function drawThumbnail(level) {
  const frame = h("div", "board-frame thumbnail centered pending");
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      (liveTraits(level.family) ? drawLiveCover(level) : getPreview(level.id).then(drawPreview))
        .catch(() => h("small", {}, "No preview"))
        .then((content) => fill(frame, content).classList.remove("pending"));
    },
    { rootMargin: "200px" },
  );
  observer.observe(frame);
  return frame;
}

/** @param {Level} level @param {number} number @param {(level: Level) => void} pick @param {Child[]} notes */
export function drawCard(level, number, pick, ...notes) {
  const title = h(
    "h3",
    {},
    h("small", {}, String(number).padStart(2, "0")),
    h("button", { class: "stretched", onclick: () => pick(level) }, level.title),
  );
  return h(
    "li",
    "level flex-column panel pressable",
    drawThumbnail(level),
    title,
    level.blurb !== "" && h("p", "blurb line-clamp muted", level.blurb),
    ...notes,
  );
}
