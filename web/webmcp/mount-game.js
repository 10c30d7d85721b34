/** Puts a game in place of whatever screen is shown. A page load would lose the result of the tool that started it. */

import { emptyState, fill, h, loadingState } from "../lib/dom.js";
import { errorMessage } from "../lib/errors.js";
import { markCurrentPage } from "../lib/header.js";
import { unmount } from "../lib/lifecycle.js";
import { withSheets } from "../lib/stylesheets.js";

/** Back and Forward then load the screen that the address names, as they would after any link. */
export function followHistory() {
  navigation.addEventListener("currententrychange", ({ navigationType, from }) => {
    if (navigationType === "traverse" && new URL(from.url ?? location.href).pathname !== location.pathname)
      location.reload();
  });
}

/** @param {string} run */
export async function mountGame(run) {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  unmount();
  fill(main, loadingState("Loading"));
  history.pushState(null, "", `/play/${run}`);
  markCurrentPage();
  scrollTo(0, 0);
  try {
    const screen = await withSheets("screens/play.js", import("../screens/play.js"));
    await screen.show(main, run);
  } catch (error) {
    const retry = h("button", { onclick: () => location.reload() }, "Try again");
    fill(main, emptyState("That did not load", errorMessage(error), retry));
    throw error;
  }
}
