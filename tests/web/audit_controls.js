/** Lists what looks pressable on the page and is not: in part, by keyboard or, on a touch screen, for its size. */
async () => {
  const CONTROL = "a[href], button, summary, label, input, select, [role=button], .playable, .search-tree";
  // These take a press themselves, and the arrow keys go to the same events.
  const SURFACE = ".entry, .branch-map, .plot, .search-board";
  const BY_ARROW_KEYS = `${SURFACE}, a[href^='#e'], [role=tab]`;
  const MOVING = /^(translate|transform|scale|rotate|margin|top|left|inset|width|height)/;
  const faults = new Set();
  const scope = document.querySelector("dialog[open], :popover-open") ?? document.body;
  const name = (element) => `${element.localName}.${element.getAttribute("class") ?? ""} "${element.textContent.slice(0, 20)}"`;
  const cursor = (element) => getComputedStyle(element).cursor;

  /** The part of a selector that names what is hovered. */
  function hovered(selector) {
    let depth = 0;
    for (const [index, letter] of [...selector].entries()) {
      depth += { "(": 1, ")": -1 }[letter] ?? 0;
      if (letter === " " && !depth && index > selector.indexOf(":hover")) return hovered(selector.slice(0, index));
    }
    return selector.replaceAll(":hover", ":is(*)");
  }
  const faces = new Set(
    [...scope.querySelectorAll("*")].filter((one) => /pointer|zoom/.test(cursor(one)) && cursor(one.parentElement) !== cursor(one)),
  );
  function read(rules, parent) {
    for (const rule of rules) {
      const own = rule.selectorText ?? "";
      const selector = own ? own.replaceAll("&", `:is(${parent})`) : parent;
      if (/:hover|:active/.test(own) && [...rule.style].some((property) => MOVING.test(property)))
        faults.add(`${selector} moves under the pointer`);
      if (own.includes(":hover")) for (const one of scope.querySelectorAll(hovered(selector))) faces.add(one);
      read(rule.cssRules ?? [], selector);
    }
  }
  for (const sheet of document.styleSheets) read(sheet.cssRules);
  for (const one of scope.querySelectorAll(".pressable")) faces.add(one);

  const controlOf = (element) =>
    element?.matches(".pressable") ? element.querySelector(".stretched") : element?.closest(`${CONTROL}, ${SURFACE}`);
  /** Scrolls to a face, and gives what lies at each of its points that does not lead to its control. */
  function coversOf(face, control) {
    face.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const { left, top, width, height } = face.getClientRects()[0];
    // Edges are tried at their very rim, and corners inside any rounding, a panel's too.
    const radius = Number.parseFloat(getComputedStyle(face).borderTopLeftRadius) || 0;
    const round = Math.max(6, 1 + 0.3 * Math.min(radius, height / 2));
    const points = [[width / 2, height / 2], [1, height / 2], [width - 2, height / 2]];
    // A face that is taller than its scrolling panel cannot be in view whole.
    if (height < 150 || face.matches(".pressable"))
      points.push([width / 2, 1], [width / 2, height - 2], [round, round], [width - round, height - round]);
    return points.map(([x, y]) => document.elementFromPoint(left + x, top + y)).filter((hit) => {
      const reached = hit?.closest(`${CONTROL}, ${SURFACE}`);
      return !reached || !(control.contains(reached) || face.contains(reached));
    });
  }
  const counts = new Map();
  for (const face of faces) {
    // The shapes within a drawing are not boxes.
    if (face.ownerSVGElement || !face.checkVisibility() || face.matches(":disabled, .skip, .stretched")) continue;
    if (getComputedStyle(face).pointerEvents === "none") continue;
    const kind = `${face.parentElement.className} ${face.localName} ${face.getAttribute("class")}`;
    if (counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind) > 4) continue;
    const control = controlOf(face);
    if (!control) {
      faults.add(`${name(face)} has no control`);
      continue;
    }
    const field = control.control ?? control;
    if (field.tabIndex < 0 && !field.matches(BY_ARROW_KEYS)) faults.add(`${name(face)} is out of the keyboard's reach`);

    if (coversOf(face, control).length) {
      // The page hears of the scroll in its next frame, and may then take a floating button away.
      await new Promise((drawn) => new IntersectionObserver(drawn).observe(face));
      if (!face.isConnected) continue;
      for (const hit of coversOf(face, control)) faults.add(`${name(face)} is covered by ${hit ? name(hit) : "nothing in view"}`);
    }

    const target = (field.labels?.[0] && field.matches("[type=checkbox]") ? field.labels[0] : face).getBoundingClientRect();
    const least = face.matches("button, .button, select") ? 36 : 24;
    if (matchMedia("(pointer: coarse)").matches && getComputedStyle(face).display !== "inline" && Math.min(target.width, target.height) < least - 0.5)
      faults.add(`${name(face)} is ${Math.round(target.width)} by ${Math.round(target.height)} px`);
  }
  return faces.size ? [...faults] : ["Nothing here looks pressable"];
};
