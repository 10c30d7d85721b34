// What an action would land on, so that an approval cannot pass to another element or another row of a list.

const ROWS = "tr, li, article, [role=row], [role=listitem], [role=article]";
const MAX_ROW_TEXT = 200;

/** @type {WeakMap<Element, number>} */
const elementIds = new WeakMap();

/** Any element has one, which differs from those of an earlier run on the same document. @param {Element} element */
function idOf(element) {
  if (!elementIds.has(element)) elementIds.set(element, Math.random());
  return elementIds.get(element);
}

/** The text of the row or card that holds an element, if that says more than the element. @param {Element} element */
function rowTextOf(element) {
  const textOf = (/** @type {Element} */ one) =>
    // biome-ignore lint/performance/useDomNodeTextContent: the person is shown the row as it is drawn
    oneLine(/** @type {HTMLElement} */ (one).innerText ?? "", MAX_ROW_TEXT);
  const hasTwin = (/** @type {Element} */ one) =>
    [one.previousElementSibling, one.nextElementSibling].some(
      (next) => one.className && next?.className === one.className,
    );
  const outer = lineage(element).slice(1);
  const rows = [...outer.filter((one) => one.matches(ROWS)), ...outer.filter(hasTwin)];
  const beside = outer.slice(0, 1).filter((one) => !isTag(one, "body") && textOf(one).length < MAX_ROW_TEXT);
  return [...rows, ...beside].map(textOf).find((text) => ![textOf(element), nameOf(element)].includes(text)) ?? "";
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
    return { id: idOf(element), addresses, row: rowTextOf(element) };
  });
  return { identity: JSON.stringify(facts), row: facts[0]?.row ?? "" };
}
