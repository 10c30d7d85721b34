// Plans `type` and `select`.

/** Only the end of a longer text is typed key by key. The rest is inserted at once. */
const MAX_KEYSTROKES = 60;

/** @param {PageAction} action @returns {PageDraft} */
function planType({ targets: [target], text = "" }) {
  const spot = target && enabledSpot(target);
  const field = spot ? fieldIn(spot.element, isTextField) : focusedElement();
  refuseIfSecret(field ?? spot?.element ?? null);
  if (!field) {
    const example = `type ${naming.isOn ? "e3" : "240,90"} "some text"`;
    if (!spot) throw new PageRefusal(`no field has the focus. Name one, as in: ${example}`);
    const advice = isTag(spot.element, "select") ? "Use select" : "To send it keys, click it, then type with no target";
    throw new PageRefusal(`${spot.words} is not a text field. ${advice}`);
  }
  if (isDisabled(field)) throw new PageRefusal(`${described(field)} is disabled`);
  if (isTag(field, "input", "textarea") && field.readOnly) {
    throw new PageRefusal(`${described(field)} is read-only. A click on it may offer another way to fill it in`);
  }
  // Tab or Enter could carry the rest of the text into another field.
  if (isTag(field, "input") && /[\r\n]./s.test(text.trimEnd())) {
    throw new PageRefusal(`${described(field)} takes one line`);
  }
  // Enter may send a form or a message, so whoever approves must know of it.
  const enter = /[\r\n]/.test(text.trimEnd())
    ? ", with Enter between lines"
    : /[\r\n]/.test(text)
      ? ", then Enter"
      : "";
  /** @type {PageDraft} */
  const draft = {
    verbs: ["Type", "Typed"],
    object: `${JSON.stringify(shortened(redacted(text), MAX_NAME))} into ${described(field)}${enter}`,
    points: spot ? [spot.point] : [],
    steps: typingSteps(text),
  };
  if (isTag(field, "input") && field.type in VALUE_FORMS) {
    const value = wholeValue(field, text);
    return { ...draft, steps: [laterStep(() => change(field, () => Object.assign(field, { value })))] };
  }
  if (isTag(field, "input") && field.type === "number" && Number.isNaN(Number(text))) {
    throw new PageRefusal(`${described(field)} takes a number`);
  }
  if (!spot) return draft;
  const steps = text ? draft.steps : keySteps({ key: "Backspace", modifiers: 0 });
  const click = spot.element === field ? clickSteps(spot.point, 1) : [];
  return { ...draft, steps: [...click, laterStep(() => selectContent(field)), ...steps] };
}

/**
 * The field that an element is, labels, lies in or alone holds.
 * @param {Element} element @param {(element: Element) => boolean} fits
 */
function fieldIn(element, fits) {
  const own = lineage(isTag(element, "label") ? (element.control ?? element) : element).find(fits);
  const held = [...(element.shadowRoot ?? element).querySelectorAll("input, textarea, select, [contenteditable]")];
  const shown = held.filter((one) => fits(one) && one.checkVisibility());
  return own ?? (shown.length === 1 && !isTag(element, "html", "body") ? shown[0] : null);
}

/** @param {string} text */
function typingSteps(text) {
  const characters = [...text.replace(/\r\n?/g, "\n")];
  const start = characters.splice(0, characters.length - MAX_KEYSTROKES).join("");
  const steps = characters.flatMap((key) =>
    key < " " && key !== "\n" ? [insertStep(key)] : keySteps({ key: key === "\n" ? "Enter" : key, modifiers: 0 }),
  );
  return start ? [insertStep(start), ...steps] : steps;
}

/** @param {Element} field */
function selectContent(field) {
  // A click on a search box often opens another, which takes the focus.
  const focused = focusedElement();
  const isReplaced = focused && isTextField(focused) && !isMaskedField(focused) && !reachablePoint(field);
  const chosen = isReplaced ? focused : field;
  focusOn(chosen);
  if (isTag(chosen, "input", "textarea")) chosen.select();
  else chosen.ownerDocument.getSelection()?.selectAllChildren(chosen);
}

/**
 * The value that a text stands for, in an input such as a date.
 * @param {HTMLInputElement} field @param {string} text
 */
function wholeValue(field, text) {
  const two = (/** @type {string | number} */ number) => String(number).padStart(2, "0");
  const value = text
    .trim()
    .replace(/^(\d\d?)\/(\d\d?)\/(\d{4})/, (_, month, day, year) => `${year}-${two(month)}-${two(day)}`)
    .replace(/\b(0?\d|1[0-2])(:\d\d) ?([ap])m$/i, (_, hour, minutes, half) => {
      return two((hour % 12) + (half.toLowerCase() === "p" ? 12 : 0)) + minutes;
    })
    .replace(/^\d:/, "0$&");
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  trial.value = value;
  const isKept = {
    range: value !== "" && Number(trial.value) === Number(value),
    color: trial.value === value.toLowerCase(),
  };
  if (isKept[/** @type {"range"} */ (field.type)] ?? (trial.value || !value)) return trial.value;
  const form = field.type === "range" ? "a number on its scale" : `a value such as ${VALUE_FORMS[field.type]}`;
  throw new PageRefusal(`${described(field)} takes ${form}`);
}

/** Changes a field, and tells the page as the browser would. @param {Element} field @param {() => void} edit */
function change(field, edit) {
  focusOn(field);
  edit();
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {PageAction} action @returns {PageDraft} */
function planSelect({ targets: [target], options: names = [] }) {
  const spot = enabledSpot(target);
  const list = fieldIn(spot.element, (element) => isTag(element, "select"));
  if (!list || !isTag(list, "select")) {
    throw new PageRefusal(`${spot.words} is not a list that select works on. Click it, then click the option`);
  }
  refuseIfSecret(list);
  if (isDisabled(list)) throw new PageRefusal(`${described(list)} is disabled`);
  if (names.length > 1 && !list.multiple) throw new PageRefusal(`${described(list)} takes one option`);
  const chosen = names.map((name) => optionNamed(list, name));
  const choose = () => {
    list.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
  };
  return {
    verbs: ["Select", "Selected"],
    object: `${optionNames(chosen)} in ${described(list)}`,
    points: [spot.point],
    steps: [laterStep(() => change(list, choose))],
  };
}

/** @param {HTMLSelectElement} list @param {string} name */
function optionNamed(list, name) {
  const options = offeredOptions(list);
  const plain = (/** @type {string} */ text) => oneLine(redacted(text), MAX_NAME).toLowerCase();
  const option = options.find((one) => one.label === name) ?? options.find((one) => plain(one.label) === plain(name));
  if (option && isDisabled(option)) throw new PageRefusal(`the option ${optionNames([option])} is disabled`);
  if (option) return option;
  // In a long list, those that resemble the name come first.
  const resembles = (/** @type {HTMLOptionElement} */ one) => +plain(one.label).includes(plain(name).slice(0, 3));
  if (options.length > MAX_LISTED_OPTIONS) options.sort((a, b) => resembles(b) - resembles(a));
  const asked = JSON.stringify(oneLine(redacted(name), 60));
  throw new PageRefusal(`${described(list)} has no option ${asked}. It has ${optionNames(options) || "none"}`);
}

/** @param {HTMLOptionElement[]} options */
function optionNames(options) {
  const names = options.slice(0, MAX_LISTED_OPTIONS).map((one) => JSON.stringify(oneLine(redacted(one.label), 40)));
  return names.join(", ") + (options.length > names.length ? ` and ${options.length - names.length} more` : "");
}
