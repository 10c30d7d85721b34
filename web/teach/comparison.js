/** The four searches of one level, on one clock. */

import { rendererOf } from "../boards/board.js";
import { h, prefersReducedMotion } from "../lib/dom.js";
import { persistState } from "../lib/page-state.js";
import { drawCard } from "./card.js";
import { Clock } from "./clock.js";
import { bindClockKeys, drawControls } from "./controls.js";
import { drawLessonLinks } from "./links.js";
import { timed } from "./search.js";
import { sharedScale } from "./tree.js";
import { readAddress, writeAddress } from "./url-state.js";

/** Browsers refuse a page that rewrites its address too often, as dragging the scrubber would. */
const ADDRESS_DELAY = 150;

/** @param {GridComparison} comparison @param {boolean} prune @param {() => void} reload */
function drawLegend({ scene, on_board, dead, guess }, prune, reload) {
  /** @param {string} name @param {string} text */
  const mark = (name, text) => h("li", "flex-row", h("i", name), text);
  const skip = h("input", { type: "checkbox", checked: prune, id: "prune" });
  skip.onchange = () => {
    writeAddress({ prune: skip.checked });
    reload();
  };
  return h(
    "ul",
    "search-legend wrap-row muted",
    mark("seen", on_board ? "Visited" : "Visited: each dot is a whole position"),
    mark("waiting", "Frontier: found, not yet visited"),
    mark("line", "Plan"),
    !prune && dead && mark("lost", rendererOf(scene).deadSquares?.legend ?? "On a dead square"),
    dead &&
      h("li", "flex-row", h("label", "flex-row", skip, "Skip dead squares ", h("b", { "aria-hidden": "true" }, "✕"))),
    h("li", "guess", `The guess is ${guess}. Click ${on_board ? "a cell" : "a dot"} to inspect it.`),
  );
}

/**
 * @param {GridComparison} comparison
 * @param {string} quiz the level to ask a class about
 * @param {() => void} reload
 * @param {ClockState} from where the clock stands, if not where the address says
 */
export function drawComparison(comparison, quiz, reload, from) {
  const address = readAddress();
  const searches = comparison.searches.map(timed);
  const clock = new Clock(Math.max(...searches.map((search) => search.visits.length)));
  clock.speed = from.speed ?? 1;
  clock.seek(from.step ?? address.step ?? 0);
  if (from.playing ?? (address.step === null && !prefersReducedMotion())) clock.toggle();
  const shown = new AbortController();
  bindClockKeys(clock, shown.signal);
  persistState("clock", () => ({ step: clock.step, playing: clock.playing, speed: clock.speed }), shown.signal);

  const scale = sharedScale(searches);
  const cards = searches.map((search) => {
    const enlarge = () => {
      writeAddress({ focus: readAddress().focus === search.key ? null : search.key });
      arrange();
    };
    return drawCard(comparison, search, { clock, scale, enlarge });
  });
  const grid = h("div", `search-cards${comparison.on_board ? " on-board" : ""}`, ...cards.map((card) => card.element));
  const arrange = () => {
    for (const card of cards) card.arrange(readAddress().focus);
  };
  arrange();

  let addressTimer = 0;
  clock.watch(() => {
    clearTimeout(addressTimer);
    const step = clock.step === clock.last ? Number.POSITIVE_INFINITY : clock.step;
    if (!clock.playing) addressTimer = setTimeout(() => writeAddress({ step }), ADDRESS_DELAY);
  });
  const legend = drawLegend(comparison, address.prune, reload);
  return {
    parts: [grid, legend, drawControls(clock), drawLessonLinks(comparison.level, quiz)],
    clock,
    close() {
      shown.abort();
      clearTimeout(addressTimer);
      clock.halt();
      for (const card of cards) card.halt();
    },
  };
}
