/** Reads a document and takes its screenshot, with what is secret painted over. */

/** Providers rescale a larger picture, which would shift the agent's coordinates. */
const [LONG_SIDE, SHORT_SIDE] = [1280, 768];
const [ATTEMPTS, MASK_MARGIN, JPEG_QUALITY] = [3, 3, 0.8];
const [RING_RADIUS, CLOSE_UP] = [22, [480, 220]];
const GREY = "#444";

/** Runs in the page. */
export const viewport = () => ({ innerWidth, innerHeight, scrollX, scrollY, pinch: visualViewport?.scale ?? 1 });

/** Pixels of the screenshot for each CSS pixel. @param {ReturnType<typeof viewport>} view */
export const scaleFor = ({ innerWidth: width, innerHeight: height }) =>
  Math.min(1, LONG_SIDE / Math.max(width, height), SHORT_SIDE / Math.min(width, height));

/** @param {number} width @param {number} height */
export function blankCanvas(width = SHORT_SIDE, height = SHORT_SIDE / 2) {
  const canvas = new OffscreenCanvas(Math.max(1, Math.round(width)), Math.max(1, Math.round(height)));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = GREY;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  return pen;
}

/** @param {OffscreenCanvasRenderingContext2D} pen @param {string} data a picture, in base64 */
async function fillWith(pen, data) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64(data)]));
  pen.imageSmoothingQuality = "high";
  pen.drawImage(bitmap, 0, 0, pen.canvas.width, pen.canvas.height);
  bitmap.close();
}

/** @param {OffscreenCanvasRenderingContext2D} pen @param {PageBox} box */
function paintOver(pen, [x, y, width, height]) {
  pen.fillStyle = GREY;
  pen.fillRect(x - MASK_MARGIN, y - MASK_MARGIN, width + 2 * MASK_MARGIN, height + 2 * MASK_MARGIN);
  Object.assign(pen, { fillStyle: "#ddd", font: "12px sans-serif", textAlign: "center", textBaseline: "middle" });
  if (width > pen.measureText("masked").width) pen.fillText("masked", x + width / 2, y + height / 2);
}

/** @param {import("./debugger.js").TabDebugger} tab @returns {Promise<string>} */
async function screenshotOf(tab) {
  // A tab behind another may draw no frame for minutes, unless it is being recorded.
  await tab.send("Page.startScreencast", { maxWidth: 1, maxHeight: 1 });
  try {
    return (await tab.send("Page.captureScreenshot", { optimizeForSpeed: true })).data;
  } finally {
    tab.post("Page.stopScreencast");
  }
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
    const data = await screenshotOf(tab);
    const after = await measure();
    const { reading, view } = after;
    const isSteady = after.layout === before.layout && view.pinch === 1;
    if (!isSteady && attempt < ATTEMPTS) {
      await page.run(() => arcadePage.settle());
      before = await measure();
      continue;
    }
    const pen = blankCanvas(view.innerWidth * scale, view.innerHeight * scale);
    if (isSteady) {
      await fillWith(pen, data);
      for (const box of reading.masked) paintOver(pen, box);
    }
    return { reading, pen, isSteady };
  }
}

/**
 * The part of a screenshot around an action's points, with those ringed, for the person who approves it.
 * @param {OffscreenCanvasRenderingContext2D} pen @param {[number, number][]} path
 */
export function closeUp(pen, path) {
  for (const point of path) pen.lineTo(...point);
  for (const [x, y] of [path[0], path[path.length - 1]]) {
    pen.moveTo(x + RING_RADIUS, y);
    pen.arc(x, y, RING_RADIUS, 0, 2 * Math.PI);
  }
  Object.assign(pen, { strokeStyle: "white", lineWidth: 8 }).stroke();
  Object.assign(pen, { strokeStyle: "#cf2b3a", lineWidth: 4 }).stroke();
  const [[left, width], [top, height]] = [pen.canvas.width, pen.canvas.height].map((whole, axis) => {
    const places = path.map((point) => point[axis]);
    const size = Math.min(whole, Math.max(...places) - Math.min(...places) + CLOSE_UP[axis]);
    return [Math.max(0, Math.min(whole - size, Math.min(...places) - CLOSE_UP[axis] / 2)), size];
  });
  const part = blankCanvas(width, height);
  part.drawImage(pen.canvas, -left, -top);
  return jpegOf(part);
}

/** @param {OffscreenCanvasRenderingContext2D} pen */
export const jpegOf = ({ canvas }) => canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });

/** @param {Blob} blob */
export const base64Of = async (blob) => new Uint8Array(await blob.arrayBuffer()).toBase64();
