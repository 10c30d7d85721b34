/** The narrator of the run screen: the line at the cursor, and on request those before it. */

import { fill, h, onChange, set, write } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { screenSignal } from "../lib/lifecycle.js";
import { Narration } from "./lines.js";
import { drawVoice } from "./voice.js";

/** The journal has all that came before these. */
const EARLIER_LINES = 100;
/** Here the board gets the height that the rest of its column leaves. */
const TWO_COLUMNS = matchMedia("(width >= 900px)");

/** Goes beside a run's board, or in one column under it. @param {Playback} playback @param {HTMLElement} view */
export function addNarrator(playback, view) {
  const narration = new Narration(playback.timeline);
  const linesNow = (most = 1) => narration.linesAt(playback.cursor, playback.focus, most);
  const words = h("p", "narrator-line line-clamp");
  const list = h("ol", { id: "earlier-lines", "aria-label": "Lines so far, the newest first", hidden: true });
  const earlier = h("button", { "aria-label": "Earlier lines", title: "Earlier lines" }, icon("history"));
  set(earlier, { "aria-expanded": "false", "aria-controls": list.id });
  earlier.onclick = () => {
    list.hidden = !list.hidden;
    set(earlier, { "aria-expanded": String(!list.hidden) });
    playback.requestRender();
  };

  /** Rows are kept, so that the one with the focus keeps it. @type {WeakMap<Beat, HTMLElement>} */
  const rows = new WeakMap();
  /** @param {NarratedLine} line */
  const rowOf = ({ beat, full }) => {
    const onclick = () => playback.goTo(beat.timedEvents[beat.timedEvents.length - 1], playback.focus, false);
    const row = rows.get(beat) ?? h("li", {}, h("button", { class: "quiet", onclick }));
    write(/** @type {Element} */ (row.firstChild), full);
    rows.set(beat, row);
    return row;
  };
  const showEarlier = onChange((/** @type {NarratedLine | undefined} */ line) => {
    const wanted = line ? linesNow(EARLIER_LINES).map(rowOf).reverse() : [];
    const kept = new Set(/** @type {Element[]} */ (wanted));
    for (const row of [...list.children]) if (!kept.has(row)) row.remove();
    wanted.forEach((row, index) => {
      if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
    });
  });
  playback.watch(() => {
    const [line] = linesNow();
    write(words, line?.text ?? "");
    if (!playback.scrubbing) showEarlier(list.hidden ? undefined : line);
  });

  const voice = drawVoice(playback, () => linesNow()[0]?.spoken ?? "");
  const element = h("div", { class: "narrator", role: "group", "aria-label": "Narrator" });
  fill(element, h("div", "flex-row", words, ...voice, earlier), list);
  const place = () => {
    element.classList.toggle("panel", TWO_COLUMNS.matches);
    if (TWO_COLUMNS.matches) view.querySelector(".tabs")?.prepend(element);
    else view.querySelector(".main-board")?.after(element);
  };
  TWO_COLUMNS.addEventListener("change", place, { signal: screenSignal() });
  place();
}
