// References. An element keeps its own for as long as it lasts, and none is given twice.

/** @type {WeakMap<Element, string>} */
const refsByElement = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const elementsByRef = new Map();
const refNumbers = { first: 1, next: 1 };

/** Only a reading gives references, so the same actions always lead to the same numbers. @param {Element} element */
function refFor(element) {
  let ref = refsByElement.get(element);
  if (!ref) {
    ref = `e${refNumbers.next++}`;
    refsByElement.set(element, ref);
    elementsByRef.set(ref, new WeakRef(element));
  }
  return ref;
}

/** The element, if it is still on show. @param {string} ref */
function elementFor(ref) {
  const held = elementsByRef.get(ref);
  if (!held) {
    const number = Number(ref.slice(1));
    const isOld = number > 0 && number < refNumbers.first;
    throw new PageRefusal(isOld ? `${ref} was on an earlier page` : `${ref} was never given as a reference`);
  }
  const element = held.deref();
  const outer = lineage(element ?? null);
  if (!element || outer.at(-1) !== document.documentElement) throw new PageRefusal(`${ref} was removed from the page`);
  const isOnShow = (/** @type {Element} */ one) =>
    styleOf(one).display === "contents" ||
    one.checkVisibility({ visibilityProperty: true, opacityProperty: !isTag(one, "input", "select") });
  if (![element, ...outer.filter(isFrame)].every(isOnShow)) throw new PageRefusal(`${ref} is hidden now`);
  return element;
}
