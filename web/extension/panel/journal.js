/** The run's events, as a list. The arcade's own page has the whole of each. */

import { el, picture } from "./dom.js";

/** @type {Record<Outcome, string>} */
const ENDINGS = {
  claimed: "Claimed done, unchecked",
  solved: "Solved",
  gave_up: "The agent gave up",
  out_of_budget: "A cap was reached",
  stopped: "Stopped",
  failed: "Failed",
  interrupted: "Interrupted",
};

/** @param {string} kind @param {string} label @param {import("./dom.js").Part[]} parts */
const entry = (kind, label, ...parts) => el("li", kind, el("h2", {}, label), ...parts);

/** @param {string | undefined} text */
const paragraph = (text) => text && el("p", {}, text);

/** @param {RunFinished} event */
function drawEnding({ outcome, reason }) {
  const caveat = "This is the agent's own word. Nothing checked it, so look at the page yourself.";
  const unchecked = outcome === "claimed" && el("small", {}, caveat);
  return entry(`card ending ${outcome}`, ENDINGS[outcome], paragraph(reason), unchecked);
}

/** @param {string} goal @param {(hash: string) => Promise<Blob>} fetchPicture */
export function drawJournal(goal, fetchPicture) {
  const element = el("ol", { className: "journal", ariaLabel: "Journal" }, entry("goal", "Goal", paragraph(goal)));
  let [moves, narration, notice] = [0, "", ""];

  /** @param {any} scene or a patch to one, which names no screenshot if that is the same */
  function screenshot({ screenshot: hash }) {
    if (!hash) return undefined;
    const place = el("div");
    fetchPicture(hash).then(
      (blob) => place.append(picture(blob, moves ? "The page after this action" : "The page at the start")),
      () => place.append(el("small", {}, "The screenshot could not be loaded.")),
    );
    return place;
  }

  /** @param {RunEvent} event */
  function draw(event) {
    switch (event.type) {
      case "run_started":
        return entry("", "Start", screenshot(event.scene));
      case "replied":
        return event.text.trim() && entry("", "Agent", paragraph(event.text));
      case "checkpoint":
        return entry("", "Plan", paragraph(event.observation), paragraph(event.plan));
      case "moved": {
        narration = /** @type {any} */ (event.patch).action?.text ?? narration;
        const move = el("code", {}, event.move);
        return entry("moved", `Action ${++moves}`, paragraph(narration), move, screenshot(event.patch));
      }
      case "rejected":
        return entry("rejected", "Refused", paragraph(event.reason), el("code", {}, event.move));
      case "hint":
        return entry("", "Your hint", paragraph(event.text));
      case "notice":
        notice = event.text;
        return entry("", "Arcade", paragraph(notice));
      case "run_finished":
        if (notice === event.reason) element.lastElementChild?.remove();
        return drawEnding(event);
      default:
        return undefined;
    }
  }

  return {
    element,
    /** @param {RunEvent} event */
    add: (event) => element.append(draw(event) || ""),
    /** @param {string} text */
    fail: (text) => element.append(entry("card ending failed", "Disconnected", paragraph(text))),
  };
}
