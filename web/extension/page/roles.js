// What one element is: its role, name, value and states. Ids, classes and data attributes are never shown.

const MAX_NAME = 200;

/** Roles whose name stands for all the text in them. */
const CONTROL_ROLES = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
  spinbutton switch tab textbox treeitem`.split(/\s+/),
);
/** Roles that are worth a line. Any other element is only what it holds. */
const STRUCTURE_ROLES = new Set(
  `alert alertdialog article banner cell columnheader complementary contentinfo dialog form grid gridcell group heading
  img list listitem main menu menubar meter navigation progressbar radiogroup row rowheader search status table tablist
  tabpanel toolbar tooltip tree`.split(/\s+/),
);
/** Inputs whose value is set whole, each with the form that it takes. @type {Record<string, string>} */
const VALUE_FORMS = {
  date: "2024-12-31",
  time: "23:59",
  "datetime-local": "2024-12-31T23:59",
  month: "2024-12",
  week: "2024-W52",
  color: "#ff8800",
  range: "50",
};
const UNDRAWN_STYLE = { getPropertyValue: () => "none" };
const TEXT_INPUTS = ["text", "search", "email", "url", "tel", "password", "number"];

/** @param {Element} element */
const isEditor = (element) =>
  /** @type {HTMLElement} */ (element).isContentEditable === true && !element.parentElement?.isContentEditable;

/** @param {Element} element */
const isTextField = (element) =>
  isTag(element, "input")
    ? TEXT_INPUTS.includes(element.type) || element.type in VALUE_FORMS
    : isTag(element, "textarea") || isEditor(element);

/** @param {Element} element */
const isDropdown = (element) => isTag(element, "select") && !element.multiple && element.size <= 1;

/** @param {Element} element */
const isDisabled = (element) => element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;

/** @param {Element} field */
const fieldValue = (field) =>
  // biome-ignore lint/performance/useDomNodeTextContent: textContent has no line breaks, and includes hidden text.
  isTag(field, "input", "textarea") ? field.value : /** @type {HTMLElement} */ (field).innerText.trimEnd();

/**
 * An ARIA role, or a plain word for what has none. Empty for an element that only holds others.
 * @param {Element} element
 */
function roleOf(element) {
  if (isFrame(element)) return "frame";
  if (isTag(element, "input") && element.type !== "range" && (element.type in VALUE_FORMS || element.type === "file")) {
    return element.type;
  }
  const role = domAccessibility.getRole(element) ?? "";
  if (CONTROL_ROLES.has(role)) return role;
  if (isTextField(element)) return "textbox";
  if (role === "img" || isTag(element, "img") || element.localName === "image") return "image";
  if (STRUCTURE_ROLES.has(role)) return role;
  return isShape(element) || ["canvas", "svg", "video", "audio"].includes(element.localName) ? element.localName : "";
}

/** @param {Element} element */
const isControl = (element) => isTag(element, "input") || CONTROL_ROLES.has(roleOf(element));

/**
 * How an element with no role shows that it can be used.
 * @param {Element} element @param {CSSStyleDeclaration} style
 */
function affordanceOf(element, style) {
  if (element.getAttribute("draggable") === "true") return "draggable";
  const parent = drawnParent(element);
  if (!["auto", "default"].includes(style.cursor) && (!parent || styleOf(parent).cursor !== style.cursor)) {
    if (/move|grab|resize/.test(style.cursor)) return "draggable";
    if (style.cursor === "pointer") return "clickable";
  }
  const inTabOrder = Number.parseInt(element.getAttribute("tabindex") ?? "", 10) >= 0;
  return inTabOrder || element.hasAttribute("onclick") ? "clickable" : "";
}

/** The name of the file that an element shows, which is all that an icon with no label has. @param {Element} element */
function pictureName(element) {
  const style = styleOf(element);
  const drawn = /url\("([^"]*)"\)/.exec(`${style.content} ${style.backgroundImage}`)?.[1];
  // A part of a sheet of icons is not what the file's name says.
  if (style.backgroundPosition.includes("-")) return "";
  const source = drawn ?? (isTag(element, "img") ? element.src : "");
  return /^(?!data:)[^?#]*\/([\w-]{1,30}\.(?:png|svg|gif|jpe?g|webp))(?:[?#]|$)/.exec(source)?.[1] ?? "";
}

/** @param {Element} element */
function nameOf(element) {
  // The standard would also read out what is drawn too faint or small to see.
  /** @param {Element} part @param {string} [pseudo] */
  const getComputedStyle = (part, pseudo) => {
    const style = styleOf(part, pseudo);
    const isFaint = () => style.opacity === "0" || (part.childElementCount === 0 && !isLegible(part, style));
    const isFolded = () => clipsContent(part, style) && isEmptyArea(areaOf(part));
    const isInnerText = !pseudo && part !== element && element.contains(part) && part.textContent;
    return isInnerText && (isFaint() || isFolded()) ? UNDRAWN_STYLE : style;
  };
  const options = { getComputedStyle, computedStyleSupportsPseudoElements: true };
  const name = domAccessibility.computeAccessibleName(element, options) || element.getAttribute("placeholder") || "";
  return oneLine(redacted(name), MAX_NAME);
}

/** @param {Element} element */
function shownValue(element) {
  if (isMaskedField(element)) return isTag(element, "select") || fieldValue(element) ? MASK : "";
  if (isTag(element, "select")) return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (isTag(element, "input") && element.type === "password") return "•".repeat(element.value.length);
  if (isTextField(element)) return fieldValue(element);
  if (isTag(element, "progress", "meter")) return String(element.value);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? "";
}

/** @param {Element} element */
function statesOf(element) {
  const aria = (/** @type {string} */ name) => element.getAttribute(`aria-${name}`);
  const open = isTag(element, "summary") ? String(element.parentElement?.hasAttribute("open")) : aria("expanded");
  const isInput = isTag(element, "input");
  const room = scrollRoom(element);
  const states = {
    checked: (isInput && element.checked) || aria("checked") === "true",
    mixed: (isInput && element.indeterminate) || aria("checked") === "mixed",
    selected: isTag(element, "option") ? element.selected : aria("selected") === "true",
    pressed: aria("pressed") === "true",
    expanded: open === "true",
    collapsed: open === "false",
    multiple: isTag(element, "select") && element.multiple,
    disabled: isDisabled(element),
    readonly: isTag(element, "input", "textarea") && element.readOnly,
    required: element.hasAttribute("required") || aria("required") === "true",
    invalid: aria("invalid") === "true" || element.matches(":user-invalid"),
    focused: element === focusedElement(),
    masked: isMaskedField(element) || isMaskedFrame(element),
    [`scrolls ${room.join(" ")}`]: room.length > 0,
  };
  const range = isInput && element.type === "range" ? [`from ${+element.min || 0} to ${+(element.max || 100)}`] : [];
  return [...Object.keys(states).filter((state) => states[state]), ...range.map((state) => shortened(state, 40))];
}

/** Off while a refusal is worded for a player who has no tree. */
const naming = { isOn: true };

/** As in: the button "Submit". @param {Element} element */
function described(element) {
  if (!naming.isOn) return "the element";
  const role = roleOf(element);
  const holdsValue = isTextField(element) || isTag(element, "select");
  const name = oneLine(nameOf(element) || (holdsValue ? "" : visibleText(element) || pictureName(element)), 60);
  if (name) return `${role ? `the ${role} ` : ""}${JSON.stringify(name)}`;
  return [`the ${role || "element"}`, refsByElement.get(element) ?? []].flat().join(" ");
}
