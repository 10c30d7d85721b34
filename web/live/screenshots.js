/** One screenshot at a time. The last stays in view until the next has loaded, so that the board never flashes. */

import { set, svg } from "../lib/dom.js";

/** @param {PictureUrl} pictureUrl */
export function drawScreenshots(pictureUrl) {
  const missing = svg("text", { class: "missing", x: "50%", y: "50%" }, "This screenshot did not load");
  const element = svg("g", { class: "screenshots" }, svg("rect", { width: "100%", height: "100%" }), missing);
  /** By hash. Each is in the document, hidden, from when it is first asked for. @type {Map<string, SVGImageElement>} */
  const images = new Map();
  /** @type {SVGImageElement | undefined} */
  let wanted;
  /** @type {SVGImageElement | undefined} */
  let shown;

  const reveal = () => {
    if (!wanted?.dataset.state) return;
    shown?.classList.remove("shown");
    shown = wanted;
    shown.classList.toggle("shown", shown.dataset.state === "load");
    missing.classList.toggle("shown", shown.dataset.state === "error");
  };
  /** @param {LiveScene} scene */
  const imageOf = ({ screenshot, width, height }) => {
    const known = images.get(screenshot);
    if (known) return known;
    const image = svg("image", { width, height, decoding: "sync" });
    const settle = (/** @type {Event} */ { type }) => {
      image.dataset.state = type;
      reveal();
    };
    element.append(set(image, { onload: settle, onerror: settle, href: pictureUrl(screenshot) }));
    images.set(screenshot, image);
    return image;
  };

  /** @param {LiveScene} scene @param {LiveScene[]} nearby those to load ahead. Any other is dropped. */
  const show = (scene, nearby) => {
    wanted = imageOf(scene);
    const kept = [wanted, ...nearby.map(imageOf)];
    if (shown !== wanted) reveal();
    for (const [hash, image] of images) {
      if (image === shown || kept.includes(image)) continue;
      image.remove();
      images.delete(hash);
    }
  };
  return { element, show };
}
