/** Where the cursor is, and what can be done from there: link to it, fork from it, or return to the live run. */

import { runAction } from "../lib/actions.js";
import { h, onChange, set, write } from "../lib/dom.js";
import { count, formatNumber } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { hashOf } from "./permalink.js";
import { latest } from "./timeline.js";

/**
 * @param {Playback} playback
 * @param {Pick<import("./view.js").RunHost, "retry" | "takeOver">} host
 * @param {HTMLElement} problem says why a retry failed
 */
export function drawPosition(playback, { retry, takeOver }, problem) {
  const { timeline } = playback;
  const [number, total, copied] = [h("span"), h("span", "total"), h("span", { class: "copied", role: "status" })];
  const link = h(
    "a",
    { class: "permalink flex-row tabular", title: "Copy a link to this moment" },
    icon("link"),
    h("span", {}, number, total),
  );
  link.onclick = async (event) => {
    event.preventDefault();
    playback.seek(playback.cursor, false);
    history.replaceState(null, "", link.href);
    try {
      await navigator.clipboard.writeText(link.href);
      write(copied, "Link copied");
    } catch {
      write(copied, "The link is in the address bar");
    }
  };
  const showLink = onChange((/** @type {string} */ href) => {
    set(link, { href });
    write(copied, "");
  });

  /** @returns {Place} */
  const here = () => {
    const { id, timedEvents } = timeline.branch(playback.focus);
    return { at: (latest(timedEvents, playback.cursor) ?? timedEvents[0]).event.seq, branch: id };
  };
  const again = h("button", {}, "Retry from here");
  again.onclick = () => {
    playback.seek(playback.cursor, false);
    runAction(again, problem, async () => retry?.(here()));
  };
  const take = h("a", { class: "button", "aria-label": "Take over from here" }, "Take over");
  const missedEvents = h("span");
  const live = h("button", { class: "primary", onclick: () => playback.skipToEnd() });
  const behind = h("p", "behind flex-row tabular", missedEvents, live);
  const showBehind = onChange((/** @type {boolean} */ away) => set(behind, { hidden: !away }));

  playback.watch(() => {
    showLink(hashOf(playback));
    write(number, `Event ${formatNumber(playback.timed.event.seq)}`);
    write(total, ` of ${formatNumber(timeline.timedEvents.length)}`);
    const frame = latest(timeline.branch(playback.focus).frames, playback.cursor);
    const over = frame?.solved
      ? "This board is solved."
      : !!frame?.scene.verdict && "A wrong answer is final. Go back a move.";
    const obstacle = over || (!timeline.finish && "A run in play cannot be retried.");
    set(again, { disabled: !!obstacle, title: obstacle || "An agent continues from this board, in a new run" });
    const href = !over && takeOver?.(here());
    const title = over || "Continue from this board yourself";
    set(take, { href, title, role: !href && "link", "aria-disabled": !href && "true" });
    const missed = playback.missedEvents;
    showBehind(missed !== undefined);
    write(missedEvents, missed ? count(missed, "new event") : "Nothing new yet");
    write(live, timeline.finish ? "See how it ended" : "Back to live");
  });
  return { behind, element: h("div", "position flex-row", link, copied, retry && again, takeOver && take) };
}
