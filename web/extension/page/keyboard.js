// Plans `press`.

/** @type {Record<string, string>} */
const EDITING_COMMANDS = {
  "Control+a": "selectAll",
  "Control+z": "undo",
  "Control+y": "redo",
  "Control+Shift+z": "redo",
};
/** Outside an editor, these are the browser's. @type {Record<string, string>} */
const EDITOR_COMMANDS = { "Control+b": "toggleBold", "Control+i": "toggleItalic", "Control+u": "toggleUnderline" };
/** The chords that reach only the page. Any other could close the tab, or open the browser's own windows. */
const PAGE_CHORD =
  /^(Shift\+)?([^+]+|\+)$|^Control\+(Shift\+)?(Arrow\w+|Home|End|Enter)$|^Control\+(Backspace|Delete)$/;
/** The keys that neither change nor reveal what a masked field holds. */
const LEAVING_KEYS = ["Tab", "Enter", "Escape"];

/** The system's clipboard is never used: it holds the person's own text, and every page of a browser shares it. */
let copiedText = "";

/** @param {PageAction} action @returns {PageDraft} */
function planPress({ targets: [target], text = "" }) {
  const chord = chordOf(text);
  const name = chordName(chord);
  const spot = target && enabledSpot(target);
  const element = spot ? spot.element : focusedElement();
  const isForeign = element && isMaskedFrame(element);
  if (!LEAVING_KEYS.includes(chord.key) || isForeign) refuseIfSecret(element);
  if (element && (chord.key === " " || (chord.key === "Enter" && !isTextField(element)))) refuseIfPicker(element);
  const steps = chordSteps(chord, name === "Shift+Delete" ? "Control+x" : name, element);
  return {
    verbs: ["Press", "Pressed"],
    object: spot ? `${name} on ${spot.words}` : element ? `${name} in ${described(element)}` : name,
    points: spot ? [spot.point] : [],
    steps: [...(spot ? [laterStep(() => focusOn(spot.element))] : []), ...steps],
  };
}

/** @param {PageChord} chord @param {string} name @param {Element | null} element @returns {PageStep[]} */
function chordSteps(chord, name, element) {
  if (name === "Control+v") {
    if (!copiedText) throw new PageRefusal("nothing has been copied on this page");
    if (!element || !isTextField(element)) throw new PageRefusal("no field has the focus, so click one first");
    return [insertStep(copiedText)];
  }
  if (name === "Control+c" || name === "Control+x") {
    const text = selectedText(element);
    if (!text) throw new PageRefusal("no text is selected");
    const copy = laterStep(() => {
      copiedText = text;
    });
    return [copy, ...(name === "Control+x" ? keySteps({ key: "Delete", modifiers: 0 }) : [])];
  }
  const command = EDITING_COMMANDS[name] ?? (element && isEditor(element) ? EDITOR_COMMANDS[name] : undefined);
  if (!command && !PAGE_CHORD.test(name))
    throw new PageRefusal(`${name} may be a shortcut of the browser, not the page`);
  return keySteps(chord, command ? [command] : []);
}

/** @param {Element | null} element */
function selectedText(element) {
  if (element && isTag(element, "input", "textarea") && element.selectionStart !== null) {
    return element.type === "password" ? "" : element.value.slice(element.selectionStart, element.selectionEnd ?? 0);
  }
  const selection = (element?.ownerDocument ?? document).getSelection();
  const secrets = [...maskedTexts.keys(), ...secretValues.keys()];
  if (secrets.some((node) => selection?.containsNode(node, true))) {
    throw new PageRefusal("the selection holds a password, card or code: the person must fill this in");
  }
  return selection?.toString() ?? "";
}

/**
 * The focus may stay where it was, or be handed on. It is never left in a masked field that way.
 * @param {Element} element
 */
function focusOn(element) {
  /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  const focused = /** @type {HTMLElement | null} */ (focusedElement());
  if (focused && focused !== element && (isMaskedField(focused) || isMaskedFrame(focused))) focused.blur();
}
