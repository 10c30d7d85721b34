// Turns the outline into a reading of bounded size, with what is in view first.

const MAX_NODES = 500;
/** Of those, how many may be out of view. */
const MAX_NODES_OUT_OF_VIEW = 150;
const MAX_NODE_TEXT = 2000;
const MAX_READING_TEXT = 40_000;
const MAX_LISTED_OPTIONS = 30;
const MAX_DEPTH = 30;
const MAX_MASKS = 200;

/** @returns {PageReading} */
function readPage() {
  const masks = maskedAreas();
  const root = document.documentElement;
  const outline = root ? outlineOf(root) : { items: [], skipped: 0 };
  /** @type {PageRow[]} */
  const rows = [];
  /** @param {PageItem[]} items @param {PageRow} [parent] */
  const flatten = (items, parent) => {
    for (const item of items) {
      const row = { item, parent, depth: parent ? Math.min(parent.depth + 1, MAX_DEPTH) : 0 };
      rows.push(row);
      flatten(item.children, row);
    }
  };
  flatten(outline.items);
  const kept = chooseRows(rows);
  const nodes = rows.flatMap((row) => {
    const lines = kept.get(row) ?? [];
    if (lines.length && !row.item.isPart) lines[0].ref = refFor(row.item.element);
    if (row.item.role === "text" && !row.item.isPart) plainTexts.add(row.item.element);
    return lines;
  });
  if (masks.length > MAX_MASKS) masks.push(masks.splice(MAX_MASKS - 1).reduce(unionOf));
  return {
    title: oneLine(redacted(document.title), MAX_NAME),
    address: shortened(redactedAddress(location.href), MAX_NODE_TEXT),
    nodes,
    omitted: rows.length - kept.size + outline.skipped,
    masked: masks.map(boxOf),
    scrolls: document.scrollingElement ? scrollRoom(document.scrollingElement) : [],
    nextRef: refNumbers.next,
  };
}

/** The rows that fit, nearest to the viewport first, each with those that hold it. @param {PageRow[]} rows */
function chooseRows(rows) {
  const distance = (/** @type {PageRow} */ { item }) => (isEmptyArea(item.shown) ? 1 + distanceFromView(item.area) : 0);
  /** @type {Map<PageRow, PageNode[]>} */
  const kept = new Map();
  let [count, outOfView, characters] = [0, 0, 0];
  for (const row of rows.toSorted((a, b) => distance(a) - distance(b))) {
    if (distance(row) && ++outOfView > MAX_NODES_OUT_OF_VIEW) break;
    /** @type {[PageRow, PageNode[]][]} */
    const added = [];
    for (let at = /** @type {PageRow | undefined} */ (row); at && !kept.has(at); at = at.parent) {
      added.push([at, [nodeOf(at), ...optionNodes(at)]]);
    }
    for (const node of added.flatMap(([, lines]) => lines)) {
      count++;
      characters += node.name.length + (node.value?.length ?? 0);
    }
    if (count > MAX_NODES || characters > MAX_READING_TEXT) break;
    for (const [at, lines] of added) kept.set(at, lines);
  }
  return kept;
}

/** @param {PageRow} row @returns {PageNode} */
function nodeOf({ item, depth }) {
  const element = item.standsFor ?? item.element;
  const isPlain = item.role === "text";
  const inView = !isEmptyArea(item.shown);
  const label = isPlain || item.text || (item.children.length && !isLabelled(item)) ? "" : nameOf(element);
  const name =
    label || oneLine(redacted(item.text ?? (item.children.length ? "" : pictureName(element))), MAX_NODE_TEXT);
  const value = isPlain ? "" : shortened(redacted(shownValue(element)), MAX_NODE_TEXT);
  const states = [
    ...(isPlain ? [] : statesOf(element)),
    ...(item.isDraggable ? ["draggable"] : []),
    ...(inView ? [] : ["out of view"]),
  ];
  return {
    depth,
    role: item.role,
    name: name || (item.standsFor ? oneLine(redacted(item.element.textContent ?? ""), MAX_NAME) : ""),
    ...(value && { value }),
    ...(states.length > 0 && { states }),
    ...(inView && { box: boxOf(item.shown) }),
  };
}

/** Whether a container has a name apart from what it holds. @param {PageItem} item */
const isLabelled = ({ element, isControl }) =>
  isControl || element.matches("[aria-label], [aria-labelledby], [title], fieldset");

/** A closed list draws none of its options. @param {PageRow} row @returns {PageNode[]} */
function optionNodes({ item: { element }, depth }) {
  if (!isTag(element, "select") || !isDropdown(element) || isMaskedField(element)) return [];
  const options = offeredOptions(element);
  const more = options.length - MAX_LISTED_OPTIONS;
  return [
    ...options.slice(0, MAX_LISTED_OPTIONS).map((option) => ({
      depth: depth + 1,
      role: "option",
      name: oneLine(redacted(option.label), MAX_NAME),
      ...(isDisabled(option) && { states: ["disabled"] }),
    })),
    ...(more > 0 ? [{ depth: depth + 1, role: "note", name: `${more} more options` }] : []),
  ];
}

/** @param {HTMLSelectElement} list */
const offeredOptions = (list) => [...list.options].filter((option) => styleOf(option).display !== "none");
