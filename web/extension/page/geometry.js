// Where things are. An area is in CSS pixels of the top window's viewport.

/** A page that is this little larger than its window has only margins there. */
const PAGE_OVERHANG = 10;

/** @returns {PageArea} */
const viewportArea = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** @param {PageArea} area */
const isEmptyArea = (area) => area.right <= area.left || area.bottom <= area.top;

/** @param {PageArea} a @param {PageArea} b @returns {PageArea} */
const overlapOf = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @param {PageArea} a @param {PageArea} b @returns {PageArea} */
const unionOf = (a, b) => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

/** Where a document's viewport starts, and how much a transform of its frame scales it. @param {Document} owner */
function originOf(owner) {
  const frame = /** @type {HTMLElement | null} */ (owner === document ? null : owner.defaultView?.frameElement);
  if (!frame) return { x: 0, y: 0, zoom: 1 };
  const [area, style] = [areaOf(frame), styleOf(frame)];
  const zoom = (area.right - area.left) / frame.offsetWidth || 1;
  return {
    x: area.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * zoom,
    y: area.top + (frame.clientTop + Number.parseFloat(style.paddingTop)) * zoom,
    zoom,
  };
}

/** @param {DOMRect} rect @param {Document} owner @returns {PageArea} */
function placed({ left, top, right, bottom }, owner) {
  const { x, y, zoom } = originOf(owner);
  return { left: x + left * zoom, top: y + top * zoom, right: x + right * zoom, bottom: y + bottom * zoom };
}

/** @param {Element | Text} node @returns {PageArea} */
function areaOf(node) {
  if (isText(node)) {
    const range = node.ownerDocument.createRange();
    range.selectNodeContents(node);
    return placed(range.getBoundingClientRect(), node.ownerDocument);
  }
  const area = placed(node.getBoundingClientRect(), node.ownerDocument);
  // A level or upright line has a box with no thickness.
  if (!isShape(node) || area.right > area.left === area.bottom > area.top) return area;
  return { left: area.left - 0.5, top: area.top - 0.5, right: area.right + 0.5, bottom: area.bottom + 0.5 };
}

/** @param {Element} element */
const isShape = (element) =>
  ["circle", "ellipse", "line", "path", "polygon", "polyline", "rect"].includes(element.localName);

/** @param {PageArea} area @returns {PagePoint} */
const centreOf = (area) => ({ x: (area.left + area.right) / 2, y: (area.top + area.bottom) / 2 });

/** In pixels of the screenshot. @param {PageArea} area @returns {PageBox} */
function boxOf({ left, top, right, bottom }) {
  const { scale } = pageOptions;
  const [x, y] = [Math.floor(left * scale), Math.floor(top * scale)];
  return [x, y, Math.ceil(right * scale) - x, Math.ceil(bottom * scale) - y];
}

/** A point as a document's own events give it. @param {PagePoint} point @param {Document} owner */
function localPoint(point, owner) {
  const { x, y, zoom } = originOf(owner);
  return { x: (point.x - x) / zoom, y: (point.y - y) / zoom };
}

/** The innermost element that a click would reach. @param {PagePoint} point */
function elementAt(point) {
  let element = document.elementFromPoint(point.x, point.y);
  while (element) {
    const frame = documentIn(element);
    const { x, y } = localPoint(point, frame ?? element.ownerDocument);
    const inner = (frame ?? element.shadowRoot)?.elementFromPoint(x, y);
    if (!inner || inner === element || lineage(element).includes(inner)) break;
    element = inner;
  }
  return element;
}

/** The directions in which a person could scroll an element now. @param {Element} element */
function scrollRoom(element) {
  const owner = element.ownerDocument;
  const isPage = element === owner.scrollingElement;
  const root = styleOf(owner.documentElement);
  // The body's overflow is the viewport's, unless the root has its own.
  const lent = root.overflow === "visible" ? owner.body : null;
  if (!isPage && (element === lent || element === owner.documentElement)) return [];
  const style = isPage ? (lent ? styleOf(lent) : root) : styleOf(element);
  const scrolls = (/** @type {string} */ overflow) =>
    ["auto", "scroll"].includes(overflow) || (isPage && overflow === "visible");
  /** @param {number} at @param {number} room @param {boolean} reversed @param {string[]} names */
  const along = (at, room, reversed, names) => {
    const before = at < 0 || reversed ? room + at : at;
    return names.filter((_, end) => (end ? room - before : before) >= 1);
  };
  const [down, across] = [element.scrollHeight - element.clientHeight, element.scrollWidth - element.clientWidth];
  if (isPage && Math.max(down, across) <= PAGE_OVERHANG) return [];
  const upward = style.flexDirection === "column-reverse" && !isPage;
  return [
    ...(scrolls(style.overflowY) ? along(element.scrollTop, down, upward, ["up", "down"]) : []),
    ...(scrolls(style.overflowX)
      ? along(element.scrollLeft, across, style.direction === "rtl", ["left", "right"])
      : []),
  ];
}
