// Plans `click`, `double_click`, `hover`, `scroll` and `drag`.

/** A drag goes in short moves, since sortable lists and drawings react to the way there. In CSS pixels. */
const DRAG_STRIDE = 8;
/** A longer drag takes longer strides. */
const MAX_DRAG_STRIDES = 20;
const MAX_DRAG_MS = 15_000;
/** The share of its height or width by which a thing scrolls, unless the action says how far. */
const SCROLL_SHARE = 0.8;

/** @param {string} type @param {PagePoint} point @param {object} [more] @returns {PageStep} */
const mouseStep = (type, point, more) => ({ method: "Input.dispatchMouseEvent", params: { type, ...point, ...more } });

/** @param {PagePoint} point @param {number} clickCount */
const buttonSteps = (point, clickCount) => [
  mouseStep("mousePressed", point, { button: "left", buttons: 1, clickCount }),
  mouseStep("mouseReleased", point, { button: "left", buttons: 0, clickCount }),
];

/** @param {PagePoint} point @param {number} clicks */
const clickSteps = (point, clicks) => [
  mouseStep("mouseMoved", point),
  ...Array.from({ length: clicks }, (_, done) => buttonSteps(point, done + 1)).flat(),
];

/** The browser draws these outside the page, where no screenshot or input reaches. @param {Element} element */
function refuseIfPicker(element) {
  const control = isTag(element, "label") ? (element.control ?? element) : element;
  const type = isTag(control, "input") ? control.type : "";
  const [x, y] = Object.values(centreOf(areaOf(control))).map((at) => Math.round(at * pageOptions.scale));
  const name = (naming.isOn && refsByElement.get(control)) || `${x},${y}`;
  if (type === "file") throw new PageRefusal(`${described(control)} asks for a file, which only a person can choose`);
  if (type === "color") throw new PageRefusal(`a colour is typed, as in: type ${name} "${VALUE_FORMS.color}"`);
  if (!isTag(element, "select") || !isDropdown(element)) return;
  refuseIfSecret(element);
  const options = optionNames(offeredOptions(element));
  throw new PageRefusal(`this list needs no opening. Write: select ${name} "An option". It has ${options || "none"}`);
}

/** @param {number} clicks @param {[string, string]} verbs @returns {(action: PageAction) => PageDraft} */
const clickPlanner =
  (clicks, verbs) =>
  ({ targets: [target] }) => {
    const { element, point, words } = clicks ? enabledSpot(target) : spotOf(target);
    if (clicks) refuseIfPicker(element);
    if (clicks && isMaskedFrame(element)) refuseIfSecret(element);
    return { verbs, object: words, points: [point], steps: clickSteps(point, clicks) };
  };

/** @param {PageAction} action @returns {PageDraft} */
function planScroll({ targets: [target], text: direction = "down", pixels }) {
  const middle = centreOf(viewportArea());
  const start = !target ? null : "ref" in target ? elementFor(target.ref) : spotOf(target).element;
  const moves = (/** @type {Element | null} */ element) => element && scrollRoom(element).includes(direction);
  const inner = start && documentIn(start)?.scrollingElement;
  const scroller = start
    ? [inner ?? null, ...lineage(start)].find(moves)
    : ([document.scrollingElement, ...lineage(elementAt(middle))].find(moves) ?? largestScroller(direction));
  if (!scroller) throw new PageRefusal(`nothing ${start ? "there " : ""}can scroll further ${direction}`);
  const isPage = scroller === document.scrollingElement;
  const isAcross = direction === "left" || direction === "right";
  const distance = pixels
    ? pixels / pageOptions.scale
    : SCROLL_SHARE * scroller[isAcross ? "clientWidth" : "clientHeight"];
  const by = {
    [isAcross ? "left" : "top"]: Math.ceil(distance) * (direction === "up" || direction === "left" ? -1 : 1),
  };
  const shown = overlapOf(areaOf(scroller), viewportArea());
  const role = roleOf(scroller) || "region";
  const howFar = pixels ? ` by ${pixels} px` : "";
  return {
    verbs: ["Scroll", "Scrolled"],
    object: `${isPage ? "the page" : nameOf(scroller) ? described(scroller) : `the ${role}`} ${direction}${howFar}`,
    points: [isPage || isEmptyArea(shown) ? middle : centreOf(shown)],
    steps: [laterStep(() => scroller.scrollBy({ ...by, behavior: "instant" }))],
  };
}

/** @param {string} direction */
function largestScroller(direction) {
  const size = (/** @type {Element} */ element) => {
    const shown = overlapOf(areaOf(element), viewportArea());
    return isEmptyArea(shown) ? 0 : (shown.right - shown.left) * (shown.bottom - shown.top);
  };
  const overflows = (/** @type {Element} */ one) =>
    one.scrollHeight > one.clientHeight || one.scrollWidth > one.clientWidth;
  const found = [...drawnNodes()]
    .filter(isElement)
    .filter((one) => overflows(one) && scrollRoom(one).includes(direction));
  return found.filter(size).sort((a, b) => size(b) - size(a))[0];
}

/** @param {PageAction} action @returns {PageDraft} */
function planDrag({ targets: [first, ...rest] }) {
  const start = enabledSpot(first);
  const spots = [start, ...rest.map(dropSpot)];
  for (const { element } of spots) refuseIfSecret(element);
  refuseIfPicker(start.element);
  const corners = spots.map((spot) => spot.point);
  const way = wayThrough(corners);
  const end = corners[rest.length];
  const between = rest.length > 1 ? `, by way of ${rest.length - 1} more` : "";
  const native = nativeDrag(start.element.ownerDocument, way);
  return {
    verbs: ["Drag", "Dragged"],
    object: `${start.words} to ${spots[rest.length].words}${between}`,
    points: corners,
    steps: [
      laterStep(native.watch),
      mouseStep("mouseMoved", start.point),
      buttonSteps(start.point, 1)[0],
      // The last move is sent twice: some widgets place a thing by where the move before left it.
      ...[...way, end].map((point) => mouseStep("mouseMoved", point, { button: "left", buttons: 1 })),
      laterStep(native.finish),
      buttonSteps(end, 1)[1],
      laterStep(native.release),
    ],
  };
}

/** The points that a drag moves to, after its first. @param {PagePoint[]} corners */
function wayThrough(corners) {
  const legs = corners
    .slice(1)
    .map((to, at) => ({ ...corners[at], dx: to.x - corners[at].x, dy: to.y - corners[at].y }));
  const length = legs.reduce((sum, { dx, dy }) => sum + Math.hypot(dx, dy), 0);
  const stride = Math.max(DRAG_STRIDE, length / MAX_DRAG_STRIDES);
  return legs.flatMap(({ x, y, dx, dy }) => {
    const parts = Math.ceil(Math.hypot(dx, dy) / stride) || 1;
    return Array.from({ length: parts }, (_, at) => ({
      x: x + (dx * (at + 1)) / parts,
      y: y + (dy * (at + 1)) / parts,
    }));
  });
}

/**
 * A drop needs no clear way to its target, but nothing may scroll once the drag's start is fixed.
 * @param {PageTarget} target @returns {PageSpot}
 */
function dropSpot(target) {
  if (!("ref" in target)) return { ...spotOf(target), words: `${target.x},${target.y}` };
  const element = elementFor(target.ref);
  const [point] = probePoints(element);
  if (!point) throw new PageRefusal(`${target.ref} is out of view. Scroll until both ends of the drag are in view`);
  return { element, point, words: described(element) };
}

/**
 * The browser hands an HTML drag to the operating system, which DevTools input does not reach. So that drag is
 * cancelled as it starts, and its events are sent from here.
 * @param {Document} owner @param {PagePoint[]} way
 */
function nativeDrag(owner, way) {
  /** @type {Element | undefined} */
  let source;
  const view = owner.defaultView ?? window;
  const cancel = (/** @type {Event} */ event) => {
    // No click follows a real HTML drag.
    if (!event.isTrusted || (event.type === "click" && !source)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const [origin] = /** @type {Node[]} */ (event.composedPath());
    if (isElement(origin)) source ??= origin;
  };
  const watching = new AbortController();
  return {
    watch() {
      // The time limit is for a drag that is cut short, after which the person's own clicks must work.
      const signal = AbortSignal.any([watching.signal, AbortSignal.timeout(MAX_DRAG_MS)]);
      for (const type of ["dragstart", "click"]) view.addEventListener(type, cancel, { capture: true, signal });
    },
    finish: () => source && sendDragEvents(source, way),
    release: () => watching.abort(),
  };
}

/** @param {Element} source @param {PagePoint[]} way */
async function sendDragEvents(source, way) {
  const dataTransfer = new DataTransfer();
  /** Returns whether the page cancelled it. @param {Element} element @param {string} type @param {PagePoint} point */
  const send = (element, type, point) => {
    const { x: clientX, y: clientY } = localPoint(point, element.ownerDocument);
    const init = { bubbles: true, cancelable: true, composed: true, clientX, clientY, dataTransfer };
    return !element.dispatchEvent(new DragEvent(type, init));
  };
  if (send(source, "dragstart", centreOf(areaOf(source)))) return;
  const end = way[way.length - 1];
  let [over, accepts] = [source, false];
  for (const point of way) {
    // Pages set a drag up in a later task.
    await new Promise((resolve) => setTimeout(resolve));
    const under = elementAt(point) ?? over;
    send(source, "drag", point);
    if (under !== over) {
      send(under, "dragenter", point);
      send(over, "dragleave", point);
    }
    [over, accepts] = [under, send(under, "dragover", point)];
  }
  send(over, accepts ? "drop" : "dragleave", end);
  send(source, "dragend", end);
}
