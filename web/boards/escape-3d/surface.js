/** A board's WebGL canvas. It exists while its holder is in the page and has a size, and three.js is fetched for the first. */

import { h } from "../../lib/dom.js";
import { onUnmount } from "../../lib/lifecycle.js";
import { withSheets } from "../../lib/stylesheets.js";

/** The most pixels to draw: with a graphics card, and in software. */
const [MOST_PIXELS, MOST_IN_SOFTWARE] = [2_400_000, 450_000];
const NO_WEBGL = "This browser has no WebGL";
const NOT_LOADED = "The 3D view did not load";
const LOST = "The browser stopped the 3D view";

/** @typedef {ReturnType<typeof import("./stage.js").createStage>} Stage */

/** @param {WebGL2RenderingContext} context */
function isSoftware(context) {
  const info = context.getExtension("WEBGL_debug_renderer_info");
  return /swiftshader|llvmpipe|software|basic render/i.test(
    info ? context.getParameter(info.UNMASKED_RENDERER_WEBGL) : "",
  );
}

/** @param {HTMLElement} holder @param {() => void} changed called when it must be drawn again */
export function attachSurface(holder, changed) {
  /** `stage` is there once it can be drawn on, and `problem` says why it cannot. */
  const surface = { stage: /** @type {Stage | undefined} */ (undefined), problem: "", width: 0, height: 0 };
  /** @type {{canvas: HTMLCanvasElement, events: AbortController, pixels: number, stage?: Stage} | undefined} */
  let current;

  const update = (problem = "") => {
    const { width, height } = surface;
    surface.problem = problem;
    surface.stage = problem ? undefined : current?.stage;
    if (current)
      surface.stage?.resize(width, height, Math.min(devicePixelRatio, 2, Math.sqrt(current.pixels / (width * height))));
    changed();
  };
  const open = async () => {
    const mine = { canvas: h("canvas"), events: new AbortController(), pixels: MOST_PIXELS };
    const { canvas, events } = mine;
    current = mine;
    const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
    if (!context) return update(NO_WEBGL);
    if (isSoftware(context)) mine.pixels = MOST_IN_SOFTWARE;
    const module = await withSheets("boards/escape-3d/stage.js", import("./stage.js")).catch(() => undefined);
    if (current !== mine) return context.getExtension("WEBGL_lose_context")?.loseContext();
    if (!module || context.isContextLost()) return update(module ? LOST : NOT_LOADED);
    current.stage = module.createStage(canvas, context);
    // After the stage's own listeners, which ask for the context back and rebuild what it held.
    canvas.addEventListener("webglcontextlost", () => update(LOST), { signal: events.signal });
    canvas.addEventListener("webglcontextrestored", () => update(), { signal: events.signal });
    holder.prepend(canvas);
    return update();
  };
  const close = () => {
    current?.events.abort();
    current?.stage?.release();
    current?.canvas.remove();
    current = surface.stage = undefined;
  };
  // It also reports a holder that has left the page, as one does when another branch's board takes its place.
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (!holder.isConnected) return close();
    if (contentRect.width < 1 || contentRect.height < 1) return undefined;
    [surface.width, surface.height] = [contentRect.width, contentRect.height];
    return current ? update(surface.problem) : open();
  });
  observer.observe(holder);
  onUnmount(close);
  return surface;
}
