/** The questions that wait for the person: an action, another origin, or a page's dialog. */

import { el, picture } from "./dom.js";

const WORDS = {
  action: { title: "Approve this action?", yes: "Approve", no: "Refuse" },
  origin: { title: "Allow another site for this run?", yes: "Allow", no: "Block" },
  dialog: { title: "The page asks", yes: "OK", no: "Cancel" },
};
/** Characters that would hide or reorder what the person is asked to approve. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;

/** @param {string} text */
const spelledOut = (text) =>
  text.replace(INVISIBLE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** @param {() => void} onChange called when a question comes or goes */
export function drawQuestions(onChange) {
  const element = el("div", { className: "questions", ariaLive: "polite" });
  const asks = el("input", { type: "checkbox", checked: true });

  /** @type {TabAsk} */
  const ask = ({ kind, text, detail, row, picture: marked }, withdrawn) =>
    new Promise((resolve) => {
      if (withdrawn.aborted) return resolve(false);
      const { title, yes, no } = WORDS[kind];
      // Whoever presses the same place by habit must not allow another site.
      const usual = kind !== "origin";
      /** @param {boolean} answer */
      const settle = (answer) => {
        card.remove();
        onChange();
        resolve(answer);
      };
      /** The second press of a double click must not answer the next question. @param {boolean} answer */
      const choice = (answer) => {
        const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 || settle(answer);
        return el("button", { className: answer === usual ? "primary" : "", onclick }, answer ? yes : no);
      };
      const card = el(
        "section",
        { className: `card question ${kind}`, ariaLabel: title },
        el("h2", {}, title),
        el(
          "div",
          { className: "subject", tabIndex: 0 },
          el("p", {}, spelledOut(text)),
          row && el("small", {}, `In the row: ${spelledOut(row)}`),
          detail && el("pre", {}, spelledOut(detail)),
          marked && picture(marked, "The target, marked on the page"),
        ),
        el("div", "row", choice(usual), choice(!usual)),
      );
      withdrawn.addEventListener("abort", () => settle(false));
      element.append(card);
      onChange();
    });

  return {
    element,
    ask,
    asksFirst: () => asks.checked,
    toggle: el("label", "toggle", asks, "Ask before each action"),
  };
}
