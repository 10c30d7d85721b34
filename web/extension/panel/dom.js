/** Builds the panel's elements. A string only ever becomes a text node. An extension cannot load the page's modules. */

/** @typedef {Node | string | false | null | undefined} Part */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {string | Partial<HTMLElementTagNameMap[T]>} properties a string is the class @param {Part[]} parts
 */
export function el(tag, properties = {}, ...parts) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  for (const part of parts) if (part) element.append(part);
  return element;
}

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => el("label", "field", el("span", {}, label), control);

/** @param {string} label @param {() => unknown} onclick */
export const button = (label, onclick, className = "") => el("button", { type: "button", className, onclick }, label);

export const problemLine = () => el("p", { className: "problem", role: "alert" });

/** It lasts as long as the panel. @param {Blob} blob @param {string} alt */
export function picture(blob, alt) {
  const src = URL.createObjectURL(blob);
  const image = el("img", { className: "screenshot", src, alt });
  return el("a", { href: src, target: "_blank", title: "Open at full size" }, image);
}

/** Does a button's work once at a time, and says why it failed. @param {HTMLButtonElement} control @param {HTMLElement} problem @param {() => Promise<unknown>} work */
export async function attempt(control, problem, work) {
  if (control.ariaBusy) return;
  [control.ariaBusy, problem.textContent] = ["true", ""];
  await work().catch((error) => problem.append(error.message));
  control.ariaBusy = null;
}
