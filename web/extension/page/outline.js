// Finds what a person could see or scroll to, as a tree of items. Text and shapes are items as much as controls are,
// since nothing tells an isolated world which elements have listeners.

/** Past this many elements, only those near the viewport are opened. */
const MAX_FAR_ELEMENTS = 5000;
const MAX_NESTING = 400;
const ICON_INDENT = 500;
/** In CSS pixels. Nobody could read or aim at a text or shape that is smaller both ways. */
const MIN_VISIBLE_SIZE = 3;

/** @param {string} colour */
const isClearColour = (colour) => colour === "none" || /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);

/** @param {PageArea} area */
const isSpeck = (area) => Math.max(area.right - area.left, area.bottom - area.top) < MIN_VISIBLE_SIZE;

/** @param {Element} root @returns {PageOutline} */
function outlineOf(root) {
  const view = viewportArea();
  const outline = { items: /** @type {PageItem[]} */ ([]), opened: 0, skipped: 0 };
  outline.items = itemsOf(root, { clip: view, absoluteClip: view, nesting: 0, outline });
  return outline;
}

/** The text that an element shows. @param {Element} element */
function visibleText(element) {
  /** @type {(item: PageItem) => string[]} */
  const texts = (item) => (item.text ? [item.text] : item.children.flatMap(texts));
  return redacted(outlineOf(element).items.flatMap(texts).join(" ")).trim();
}

/** @param {Element} element @param {PageContext} context @returns {PageItem[]} */
function itemsOf(element, context) {
  const style = styleOf(element);
  if (isUndrawn(element, style) || context.nesting > MAX_NESTING) return [];
  const area = areaOf(element);
  const clip = { fixed: viewportArea(), absolute: context.absoluteClip }[style.position] ?? context.clip;
  if (++context.outline.opened > MAX_FAR_ELEMENTS && !isEmptyArea(area) && distanceFromView(area) > innerHeight) {
    context.outline.skipped++;
    return [];
  }
  const clips = isFrame(element) || clipsContent(element, style);
  const isTiny = area.right - area.left <= 1 || area.bottom - area.top <= 1;
  if (clips && isTiny && !isTag(element, "input")) return [];

  const role = roleOf(element);
  const inner = clips ? overlapOf(clip, area) : clip;
  const absoluteClip = style.position === "static" && !isFrame(element) ? context.absoluteClip : inner;
  const isLeaf = isTextField(element) || isDropdown(element) || isTag(element, "canvas", "video", "audio", "option");
  const children = isLeaf
    ? []
    : childItems(element, style, { ...context, clip: inner, absoluteClip, nesting: context.nesting + 1 });
  if (style.visibility !== "visible" || (isTag(element, "html", "body") && !role)) return children;
  if (isEmptyArea(area) && !(role && children.length)) return children;

  /** @type {PageItem} */
  const item = { element, role, area, shown: overlapOf(area, clip), children };
  if (isEmptyArea(area)) {
    item.area = children.map((child) => child.area).reduce(unionOf);
    item.shown = overlapOf(item.area, inner);
  }
  if (isControl(element)) return [{ ...item, children: controlsAmong(children), isControl: true }];
  if (isShape(element) && (isSpeck(area) || (isClearColour(style.fill) && isClearColour(style.stroke)))) return [];
  // The shapes of an icon say nothing, and those of a drawing are what there is to act on.
  const isIcon = role === "svg" && area.right - area.left <= 32 && area.bottom - area.top <= 32;
  if (isIcon) return [{ ...item, role: "image", children: [] }];
  if (isTag(element, "label") && element.control) return labelItems(element.control, item);
  const affordance = affordanceOf(element, style);
  const scrolls = clips && scrollRoom(element).length > 0;
  // An icon's words are often pushed out of its box.
  if (Number.parseFloat(style.textIndent) < -ICON_INDENT) item.role ||= "image";
  item.role ||= affordance || (scrolls ? "region" : paintedRole(element, style, children));
  if (!item.role) return children;
  if (affordance === "draggable" && role) item.isDraggable = true;
  const only = children.length === 1 ? children[0] : undefined;
  // These say no more than the one thing in them, which is what takes a click.
  const isWrapper = role === "listitem" || (role === "cell" && only?.role !== "text");
  if (only && isWrapper && !affordance && only.element !== element) return children;
  if (only?.role === "text") return [{ ...item, text: only.text, children: [] }];
  const isBare = !children.length && STRUCTURE_ROLES.has(role) && !/cell|progressbar|meter/.test(role);
  return isBare && !affordance && !paintedRole(element, style, children) ? [] : [item];
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isUndrawn(element, style) {
  if (style.display === "none" || ["defs", "clipPath", "mask", "symbol", "marker"].includes(element.localName)) {
    return true;
  }
  // Pages lay a clear input over a drawing of one.
  if (style.opacity === "0" && !isTag(element, "input", "select")) return true;
  return style.display !== "contents" && !element.checkVisibility();
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
const clipsContent = (element, style) =>
  style.overflow !== "visible" &&
  !isTag(element, "html", "body") &&
  (element.localName === "svg" || !["inline", "contents"].includes(style.display));

/** @param {PageArea} area */
const distanceFromView = (area) =>
  Math.max(0, area.top - innerHeight, -area.bottom, area.left - innerWidth, -area.right);

/** @param {PageItem[]} items @returns {PageItem[]} */
const controlsAmong = (items) =>
  items.flatMap((item) =>
    item.isControl || ["group", "menu"].includes(item.role) ? [item] : controlsAmong(item.children),
  );

/**
 * A label's text is its control's name, unless the label is all that shows.
 * @param {Element} control @param {PageItem} item
 */
function labelItems(control, item) {
  const isDrawn = control.checkVisibility({ visibilityProperty: true }) && !isEmptyArea(areaOf(control));
  if (isDrawn) return item.children.filter((child) => child.role !== "text" || control.hasAttribute("aria-label"));
  return [{ ...item, role: roleOf(control) || "clickable", standsFor: control, isControl: true, children: [] }];
}

/**
 * The role of an element that has none, but is drawn.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {PageItem[]} children
 */
function paintedRole(element, style, children) {
  const borders = ["top", "right", "bottom", "left"].filter(
    (side) => style.getPropertyValue(`border-${side}-width`) !== "0px",
  );
  // An outline says what belongs together, and how far a slider or a card reaches.
  if (children.length) return borders.length === 4 && style.display !== "inline" ? "box" : "";
  if (`${style.content} ${style.backgroundImage} ${style.maskImage}`.includes("url(")) return "image";
  if (
    (borders.length && element.clientHeight && element.clientWidth) ||
    !isClearColour(style.backgroundColor) ||
    style.backgroundImage !== "none"
  )
    return "box";
  return ["::before", "::after"].some((part) => /^"\S|^url/.test(styleOf(element, part).content.replace('""', "")))
    ? "image"
    : "";
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {PageContext} context */
function childItems(element, style, context) {
  const nodes = drawnChildren(element);
  const showsText = isLegible(element, style) && !(isTag(element, "details") && !element.open);
  // Inline elements amid text are parts of a sentence. With no text around them, each stands alone.
  const isProse = nodes.some((node) => isText(node) && node.data.trim());
  /** @type {PageItem[]} */
  const items = [];
  /** @type {PageItem | null} */
  let run = null;
  /** @param {PageItem} item @param {boolean} joins */
  const add = (item, joins) => {
    if (run && joins) {
      const area = unionOf(run.area, item.area);
      Object.assign(run, { element, area, shown: overlapOf(area, context.clip), text: `${run.text}${item.text}` });
    } else {
      items.push(item);
      run = joins ? item : null;
    }
  };
  const addSpace = () => run && Object.assign(run, { text: `${run.text} ` });
  for (const node of nodes) {
    if (isText(node) && showsText) {
      const area = node.data.trim() ? areaOf(node) : null;
      if (!area || isEmptyArea(area) || isSpeck(area)) addSpace();
      else {
        const text = maskedTexts.get(node) ?? node.data;
        add({ element, role: "text", text, area, shown: overlapOf(area, context.clip), children: [] }, true);
      }
    } else if (isElement(node)) {
      if (isTag(node, "br")) run = null;
      const found = itemsOf(node, context);
      const joins = isProse && found.length > 0 && styleOf(node).display === "inline";
      for (const item of found) add(item, joins && item.role === "text");
    }
  }
  // A reference names a whole element, so a text has one only if it is all of that element.
  if (items.length > 1) for (const item of items) item.isPart ||= item.element === element;
  return items;
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isLegible(element, style) {
  if (style.visibility !== "visible" || style.contentVisibility === "hidden") return false;
  if (Number.parseFloat(style.fontSize) < 1) return false;
  if ("ownerSVGElement" in element) return !isClearColour(style.fill) || !isClearColour(style.stroke);
  if (style.backgroundClip === "text") return true;
  return !isClearColour(style.color) && style.color !== style.backgroundColor;
}
