/** Keeps the keyboard's place in a panel that is drawn anew. */

const CONTROL = "button, select, input, [tabindex='0']";

/** @param {Element} control */
const nameOf = (control) => control.getAttribute("data-key") ?? control.ariaLabel ?? control.textContent;

/** Gives the focus back to the control of the same name, or else to the nearest. @param {Element} panel @param {() => void} redraw */
export function keepingFocus(panel, redraw) {
  const controls = () => [.../** @type {NodeListOf<HTMLElement>} */ (panel.querySelectorAll(CONTROL))];
  const [before, focused] = [controls(), /** @type {HTMLElement} */ (document.activeElement)];
  const at = before.indexOf(focused);
  redraw();
  if (at < 0 || focused.isConnected) return;
  const isNamesake = (/** @type {Element} */ control) => nameOf(control) === nameOf(focused);
  const after = controls();
  const again = after.filter(isNamesake)[before.filter(isNamesake).indexOf(focused)] ?? after[at] ?? after.at(-1);
  again?.focus({ preventScroll: true });
  if (again?.isContentEditable) getSelection()?.collapse(again, again.childNodes.length);
}
