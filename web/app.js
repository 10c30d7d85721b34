/** Sets up the header and shows the screen that the server named. Each screen is a page load of its own. */

import { reloadAfterOutage, showConnection } from "./api/connection.js";
import { ignoreSecondPresses } from "./lib/actions.js";
import { CONFIG } from "./lib/config.js";
import { emptyState, fill, h } from "./lib/dom.js";
import { errorMessage } from "./lib/errors.js";
import { initHeader } from "./lib/header.js";
import { recordAddressOnLeaving } from "./lib/page-state.js";

initHeader(localStorage);
showConnection();
ignoreSecondPresses();
recordAddressOnLeaving();
// Scripts handle every form. The browser would reload the page instead.
addEventListener("submit", (event) => event.preventDefault(), true);
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const home = h("a", { class: "button primary", href: "/" }, "Back to the arcade");
try {
  if (CONFIG.screen) {
    /** @type {{show: (main: HTMLElement, id: string) => Promise<void>}} */
    const screen = await import(`./screens/${CONFIG.screen}.js`);
    await screen.show(main, location.pathname.split("/")[2] ?? "");
  } else fill(main, emptyState("Nothing is here", "The link may be cut short or mistyped.", home));
} catch (error) {
  const retry = h("button", { onclick: () => location.reload() }, "Try again");
  fill(main, emptyState("That did not load", errorMessage(error), h("div", "actions", home, retry)));
  reloadAfterOutage();
}
if (document.modelContext) await (await import("./webmcp/tools.js")).offerTools(document.modelContext);
