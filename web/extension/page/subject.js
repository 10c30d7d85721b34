// What an action would land on, so that an approval cannot pass to another element or another row of a list.

const ROWS = "tr, li, article, [role=row], [role=listitem], [role=article]";
/** With more text, a thing is a part of the page and no row. */
const MAX_ROW_TEXT = 500;
const MAX_SHOWN_TEXT = 200;
/** A clock or an age changes while the row stays the same. */
const TIMES = /\d+(:\d\d)+|\d+ ?(s|secs?|seconds?|m|mins?|minutes?)\b/g;

/** @type {WeakMap<Element, number>} */
const elementIds = new WeakMap();

/** Any element has one, which differs from those of an earlier run on the same document. @param {Element} element */
function idOf(element) {
  if (!elementIds.has(element)) elementIds.set(element, Math.random());
  return elementIds.get(element);
}

/** @param {Element} element */
const drawnText = (element) =>
  // biome-ignore lint/performance/useDomNodeTextContent: the person is shown the row as it is drawn
  /** @type {HTMLElement} */ (element).innerText?.replace(/\s+/g, " ").trim() ?? "";

/** The texts of the cells, rows and cards that hold an element. The first is the one to show. @param {Element} element */
function rowTextsOf(element) {
  const hasTwin = (/** @type {Element} */ one) =>
    [one.previousElementSibling, one.nextElementSibling].some(
      (next) => one.className && next?.className === one.className,
    );
  const saysMore = (/** @type {Element} */ row) => {
    const controls = [...row.querySelectorAll("*")].filter(isControl).map(drawnText);
    return [nameOf(element), ...controls].reduce((rest, text) => rest.replace(text, ""), drawnText(row)).trim();
  };
  const rows = lineage(element)
    .slice(1)
    .filter((one, at) => one.matches(ROWS) || hasTwin(one) || (at === 0 && !isTag(one, "body")))
    .filter((one) => one.matches("tr, li") || drawnText(one).length <= MAX_ROW_TEXT);
  // A row whose title is a link has no text but its controls', and then the outermost says most.
  const ordered = new Set([...rows.filter(saysMore), ...rows.toReversed()]);
  return [...ordered].map(drawnText).filter((text) => text !== nameOf(element));
}

/** @type {PageScript["subject"]} */
function subjectOf(path) {
  const hits = path.map(([x, y]) => elementAt({ x: x / pageOptions.scale, y: y / pageOptions.scale }));
  const elements = (path.length ? hits : [focusedElement()]).flatMap(
    (hit) => lineage(hit).find(isControl) ?? hit ?? [],
  );
  const facts = elements.map((element) => {
    const form = /** @type {HTMLInputElement} */ (element).form;
    const addresses = [element.getAttribute("href"), element.getAttribute("formaction"), form?.getAttribute("action")];
    return { id: idOf(element), addresses, rows: rowTextsOf(element) };
  });
  const identity = facts.map((one) => ({ ...one, rows: one.rows.map((text) => text.replace(TIMES, "")) }));
  return { identity: JSON.stringify(identity), row: oneLine(facts[0]?.rows[0] ?? "", MAX_SHOWN_TEXT) };
}
