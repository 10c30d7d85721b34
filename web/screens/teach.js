/** Four searches side by side, for a class. Its state is in the address: see teach/url-state.js. */

import { getStatus } from "../api/client.js";
import { withRetry } from "../api/poll.js";
import { loadFamily } from "../boards/board.js";
import { familyOf, familyTitle } from "../levels/ids.js";
import { trackNewest } from "../lib/actions.js";
import { fill, h, loadingState, write } from "../lib/dom.js";
import { errorMessage } from "../lib/errors.js";
import { setTitle } from "../lib/header.js";
import { bindKeys } from "../lib/keyboard.js";
import { onUnmount, onWindow, screenSignal } from "../lib/lifecycle.js";
import { isReturnVisit, savedState } from "../lib/page-state.js";
import { enterFullScreen, toggleFullScreen } from "../lib/player-controls.js";
import { drawChooser, getGroups } from "../teach/chooser.js";
import { drawComparison } from "../teach/comparison.js";
import { drawSavings } from "../teach/pruning.js";
import { getSearches } from "../teach/search.js";
import { readAddress, writeAddress } from "../teach/url-state.js";

/** Large type and, where the browser allows it, the whole screen. */
function drawPresenter() {
  const root = document.documentElement;
  const button = h("button");
  const show = () => {
    write(button, root.classList.toggle("presenting", readAddress().present) ? "Stop presenting" : "Present");
  };
  /** @param {boolean} present */
  const turn = (present) => {
    writeAddress({ present });
    show();
    // A browser that refuses still gets the large type.
    if (present) enterFullScreen();
    else if (document.fullscreenElement) document.exitFullscreen();
  };
  button.onclick = () => turn(!readAddress().present);
  bindKeys({
    Escape: () => turn(false),
    // A clicker's start button.
    get F5() {
      return readAddress().present && toggleFullScreen;
    },
  });
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || turn(false), {
    signal: screenSignal(),
  });
  onWindow("popstate", show);
  onUnmount(() => root.classList.remove("presenting"));
  show();
  return button;
}

/** @param {HTMLElement} main */
export async function show(main) {
  /** @param {string} level */
  const choose = (level) => {
    writeAddress({ level, step: null, prune: true }, "pushState");
    from = { speed: from.speed };
    load();
  };
  const [status, groups] = await Promise.all([withRetry(getStatus), getGroups()]);
  const [firstLesson] = status.showcase.search_lessons;
  if (!readAddress().level) writeAddress({ level: firstLesson });
  const chooser = drawChooser(status, groups, choose);
  const [holder, aside] = [h("div", "search-view"), h("div")];
  /** @type {ReturnType<typeof drawComparison> | null} */
  let view = null;
  const startLoad = trackNewest();
  /** @type {ClockState} */
  let from = (isReturnVisit() && savedState("clock")) || {};

  async function load() {
    const isNewest = startLoad();
    const { level, prune } = readAddress();
    const focused = document.activeElement?.id;
    if (view) from = { speed: view.clock.speed };
    view?.close();
    view = null;
    chooser.show(level);
    fill(holder, loadingState("Running the four searches"));
    fill(aside);
    try {
      const comparison = await withRetry(() => getSearches(level, prune), isNewest);
      await loadFamily(comparison.scene);
      if (!isNewest()) return;
      setTitle(`Four searches of ${comparison.title}`);
      view = drawComparison(comparison, status.showcase.quiz, load, from);
      fill(holder, ...view.parts);
      fill(aside, comparison.dead && drawSavings(comparison, prune));
      if (focused) document.getElementById(focused)?.focus();
    } catch (error) {
      if (!isNewest()) return;
      const name = familyTitle(status.families, familyOf(firstLesson)).toLowerCase();
      const back = h("button", { class: "primary", onclick: () => choose(firstLesson) }, `Show the ${name}`);
      const actions = h("div", "actions", back, h("button", { onclick: load }, "Try again"));
      const why = h("p", { role: "alert" }, errorMessage(error));
      fill(holder, h("div", "empty-state centered muted", h("h2", {}, "No search to show"), why, actions));
    }
  }

  const title = h("h1", {}, "Four ways to search");
  const header = h("header", "wrap-row", title, chooser.tabs, chooser.form, drawPresenter());
  fill(main, h("div", "teach stack", h("div", "lesson stack", header, holder), aside));
  onWindow("popstate", load);
  onUnmount(() => {
    startLoad(); // Drops the answer that is on its way.
    view?.close();
  });
  await load();
}
