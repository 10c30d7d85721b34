/** Lets the owner of a model's run in play write to its lead. */

import { sendJson } from "../api/client.js";
import { holdsKey } from "../api/key-check.js";
import { asOwner } from "../api/owner-tokens.js";
import { drawProblem, runAction } from "../lib/actions.js";
import { h, write } from "../lib/dom.js";

const TERMS = "The lead reads it on its next turn. It goes in the public journal, and the run will no longer rank.";

/** What was being typed when a run ended is there again when it is continued. @param {string} [run] */
const draftOf = (run) => `arcade.hint.${run}`;

/** @param {Playback} playback @param {HTMLElement} view */
export function addHintBox(playback, view) {
  const { timeline } = playback;
  const { run, fork } = timeline.start;
  const input = h("input", { "aria-label": "Your hint", required: true, autocomplete: "off" });
  input.placeholder = "Your hint to the lead";
  const [send, problem, note] = [h("button", "primary", "Send"), drawProblem(), h("p", { role: "status" }, TERMS)];
  const toggle = h("button", { class: "hint-toggle", onclick: () => show(!!form.hidden) }, "Send a hint");
  const close = h("button", { type: "button", class: "quiet", onclick: () => show(false) }, "Close");
  const controls = h("div", "actions", input, send, close);
  const form = h("form", { class: "hint-box foot-bar wrap-row panel", "aria-label": "Hint" }, controls, note, problem);
  /** @param {boolean} open */
  const show = (open) => {
    [form.hidden, toggle.ariaExpanded] = [!open, String(open)];
    (open ? input : toggle).focus();
  };
  input.value = sessionStorage.getItem(draftOf(run)) ?? sessionStorage.getItem(draftOf(fork?.run)) ?? "";
  [form.hidden, toggle.ariaExpanded] = [!input.value, String(!!input.value)];
  input.oninput = () => sessionStorage.setItem(draftOf(run), input.value);
  form.onkeydown = ({ key }) => void (key === "Escape" && show(false));
  form.onsubmit = () =>
    runAction(send, problem, async () => {
      const text = input.value.trim();
      if (!text) return;
      if (holdsKey(text)) throw new Error("That hint holds your key, and a hint is public. Nothing was sent.");
      await sendJson(`/runs/${run}/hints`, { text }, asOwner(run));
      input.value = "";
      sessionStorage.setItem(draftOf(run), "");
    });

  view.querySelector(".position > .copied")?.after(toggle);
  view.append(form);
  playback.watch(() => {
    const sent = timeline.hints.at(-1)?.event.seq;
    const turn = timeline.lead.timedEvents.findLast(
      ({ event }) => event.type === "prompted" && event.messages.length,
    )?.event;
    if (sent)
      write(note, turn && turn.seq > sent ? "The lead has your hint." : "Sent. The lead reads it on its next turn.");
    if (timeline.finish) for (const part of [toggle, form]) part.remove();
  });
}
