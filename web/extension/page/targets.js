// Finds the point at which to act on a target, scrolling to it if need be.

/** How many points along each side of a box are tried, when something covers its centre. */
const PROBES_PER_SIDE = 7;
const MAX_PROBED_LINES = 5;

/**
 * Elements that were listed as text. Their words are the target, not the empty rest of their box.
 * @type {WeakSet<Element>}
 */
const plainTexts = new WeakSet();

/** Where things were before the current plan scrolled them. @type {Map<Element, [number, number]>} */
const scrolledFrom = new Map();

function undoScrolling() {
  for (const [element, [left, top]] of scrolledFrom) element.scrollTo({ left, top, behavior: "instant" });
}

/** @param {Element} element @param {ScrollLogicalPosition} where */
function scrollToShow(element, where) {
  for (const outer of lineage(element)) {
    if (!scrolledFrom.has(outer)) scrolledFrom.set(outer, [outer.scrollLeft, outer.scrollTop]);
  }
  element.scrollIntoView({ block: where, inline: "nearest", behavior: "instant" });
}

/**
 * Points of an element in the viewport, the most central first.
 * @param {Element} element @returns {Generator<PagePoint>}
 */
function* probePoints(element) {
  const range = element.ownerDocument.createRange();
  range.selectNodeContents(element);
  const lines = [...(plainTexts.has(element) ? range : element).getClientRects()].slice(0, MAX_PROBED_LINES);
  const areas = [...lines.map((rect) => placed(rect, element.ownerDocument)), areaOf(element)]
    .map((area) => overlapOf(area, viewportArea()))
    .filter((area) => !isEmptyArea(area));
  yield* areas.map(centreOf);
  const shares = Array.from({ length: PROBES_PER_SIDE }, (_, at) => (at + 0.5) / PROBES_PER_SIDE);
  shares.sort((a, b) => Math.abs(a - 0.5) - Math.abs(b - 0.5));
  for (const { left, top, right, bottom } of areas) {
    for (const y of shares) for (const x of shares) yield { x: left + x * (right - left), y: top + y * (bottom - top) };
  }
}

/** A point at which a click reaches the element. @param {Element} element */
function reachablePoint(element) {
  // A click on what ignores the pointer is meant for whatever lies under it.
  const isPassive = styleOf(element).pointerEvents === "none";
  /** @type {PagePoint | undefined} */
  let onInnerControl;
  for (const point of probePoints(element)) {
    const hits = lineage(elementAt(point));
    const at = hits.indexOf(element);
    if (at >= 0 && hits.slice(0, at).some(isControl)) onInnerControl ??= point;
    else if (at >= 0 || (isPassive && hits.length)) return point;
    else if (hits.some((hit) => isTag(hit, "label") && hit.control === element)) return point;
    else if (isCaptionOn(hits[0], element)) return point;
  }
  return onInnerControl;
}

/**
 * Drawings put a shape's text beside it in the document, and over it on the screen.
 * @param {Element | undefined} hit @param {Element} element
 */
const isCaptionOn = (hit, element) =>
  isShape(element) && hit?.localName === "text" && hit.parentElement === element.parentElement;

/** @param {PageTarget} target @returns {PageSpot} */
function spotOf(target) {
  if ("ref" in target) {
    const element = elementFor(target.ref);
    return { element, point: pointOn(element, target.ref), words: described(element) };
  }
  const point = { x: target.x / pageOptions.scale, y: target.y / pageOptions.scale };
  const [, , width, height] = boxOf(viewportArea());
  if (!(target.x >= 0 && target.y >= 0 && target.x < width && target.y < height)) {
    throw new PageRefusal(`${target.x},${target.y} is outside the screenshot, which is ${width} by ${height} pixels`);
  }
  const hit = elementAt(point) ?? document.documentElement;
  const element = lineage(hit).find(isControl) ?? hit;
  const place = `${target.x},${target.y}`;
  const isNamed = isControl(element) || (!element.childElementCount && (roleOf(element) || visibleText(element)));
  return { element, point, words: isNamed && naming.isOn ? `${described(element)} at ${place}` : `the point ${place}` };
}

/** @param {Element} element @param {string} ref */
function pointOn(element, ref) {
  const labels = isTag(element, "input", "select", "textarea") ? element.labels : null;
  const find = () => reachablePoint(element) ?? [...(labels ?? [])].map(reachablePoint).find(Boolean);
  let point = find();
  // The centre is clear of a bar that is fixed to an edge.
  for (const where of /** @type {const} */ (["nearest", "center"])) {
    if (point) break;
    scrollToShow(element, where);
    point = find();
  }
  if (point) return point;
  const [centre] = probePoints(element);
  const cover = centre && elementAt(centre);
  if (!cover || lineage(element).includes(cover)) throw new PageRefusal(`${ref} is hidden or out of reach now`);
  const named = lineage(cover).find((one) => refsByElement.has(one) && !lineage(element).includes(one));
  const words = described(named ?? cover);
  throw new PageRefusal(`${ref} is covered by ${words === "the element" ? "another element" : words}`);
}

/** @param {PageTarget} target */
function enabledSpot(target) {
  const refuseIfDisabled = (/** @type {Element} */ element) => {
    if (isDisabled(element)) throw new PageRefusal(`${described(element)} is disabled`);
  };
  if ("ref" in target) refuseIfDisabled(elementFor(target.ref));
  const spot = spotOf(target);
  refuseIfDisabled(spot.element);
  return spot;
}
