/** Reads a document and takes its screenshot, with what is secret painted over. */

/** Providers rescale a larger picture, which would shift the agent's coordinates. */
const [LONG_SIDE, SHORT_SIDE] = [1280, 768];
const [ATTEMPTS, MASK_MARGIN, JPEG_QUALITY] = [3, 3, 0.8];

/** Runs in the page. */
export const viewport = () => ({ innerWidth, innerHeight, scrollX, scrollY, pinch: visualViewport?.scale ?? 1 });

/** Pixels of the screenshot for each CSS pixel. @param {ReturnType<typeof viewport>} view */
export const scaleFor = ({ innerWidth: width, innerHeight: height }) =>
  Math.min(1, LONG_SIDE / Math.max(width, height), SHORT_SIDE / Math.min(width, height));

/** @param {number} width @param {number} height */
export function blankCanvas(width = SHORT_SIDE, height = SHORT_SIDE / 2) {
  const canvas = new OffscreenCanvas(Math.max(1, Math.round(width)), Math.max(1, Math.round(height)));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "#444";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  return pen;
}

/**
 * The picture is kept only if the masked boxes were in the same places before and after it. Otherwise it is blank.
 * @param {import("./debugger.js").TabDebugger} tab @param {import("./documents.js").TabDocument} page @param {number} scale
 */
export async function capture(tab, page, scale) {
  const measure = async () => {
    const [reading, view] = await Promise.all([page.run(() => arcadePage.read()), page.run(viewport)]);
    return { reading, view, layout: JSON.stringify([reading.masked, view]) };
  };
  let before = await measure();
  for (let attempt = 1; ; attempt++) {
    // Boxes and input are in the layout's pixels, which a pinch would magnify in the picture alone.
    if (before.view.pinch !== 1) await tab.send("Emulation.setPageScaleFactor", { pageScaleFactor: 1 });
    const { data } = await tab.send("Page.captureScreenshot", { optimizeForSpeed: true });
    const after = await measure();
    const { reading, view } = after;
    const isSteady = after.layout === before.layout && view.pinch === 1;
    before = after;
    if (!isSteady && attempt < ATTEMPTS) continue;
    const pen = blankCanvas(view.innerWidth * scale, view.innerHeight * scale);
    if (isSteady) {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64(data)]));
      pen.imageSmoothingQuality = "high";
      pen.drawImage(bitmap, 0, 0, pen.canvas.width, pen.canvas.height);
      bitmap.close();
      for (const [x, y, width, height] of reading.masked)
        pen.fillRect(x - MASK_MARGIN, y - MASK_MARGIN, width + 2 * MASK_MARGIN, height + 2 * MASK_MARGIN);
    }
    return { reading, pen, isSteady };
  }
}

/** Rings the points of an action, for the person who approves it. @param {OffscreenCanvasRenderingContext2D} pen @param {[number, number][]} path */
export function markPath(pen, path) {
  const radius = pen.canvas.width / 28;
  for (const point of path) pen.lineTo(...point);
  for (const [x, y] of [path[0], path[path.length - 1]]) {
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
  for (const [strokeStyle, lineWidth] of [
    ["white", radius / 2.5],
    ["#cf2b3a", radius / 5],
  ])
    Object.assign(pen, { strokeStyle, lineWidth }).stroke();
}

/** @param {OffscreenCanvasRenderingContext2D} pen */
export const jpegOf = ({ canvas }) => canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });

/** @param {Blob} blob */
export const base64Of = async (blob) => new Uint8Array(await blob.arrayBuffer()).toBase64();
