/** Dresses the masthead and loads the screen that the address names. Each screen is a page load of its own. */

import { reloadAfterOutage, showConnection } from "./api/connection.js";
import { ignoreSecondPresses } from "./lib/actions.js";
import { emptyState, fill, h } from "./lib/dom.js";
import { errorMessage } from "./lib/format.js";
import { initHeader } from "./lib/header.js";
import { recordAddressOnLeaving } from "./lib/page-state.js";

/** @typedef {{show: (main: HTMLElement, id: string) => Promise<void>}} Screen */

/** @type {[RegExp, () => Promise<Screen>][]} */
const SCREENS = [
  [/^\/runs\/([^/]+)\/present\/?$/, () => import("./screens/present.js")],
  [/^\/play(?:\/([^/]+))?\/?$/, () => import("./screens/play.js")],
  [/^\/races\/([^/]+)\/?$/, () => import("./screens/race.js")],
  [/^\/race\/?$/, () => import("./screens/race-setup.js")],
  [/^\/leaderboard\/?$/, () => import("./screens/leaderboard.js")],
  [/^\/sweeps\/([^/]+)\/?$/, () => import("./screens/sweep.js")],
  [/^\/sweep\/?$/, () => import("./screens/sweep-setup.js")],
  [/^\/teach\/?$/, () => import("./screens/teach.js")],
  [/^\/runs\/([^/]+)\/trace\/?$/, () => import("./screens/trace.js")],
  [/^\/runs\/([^/]+)\/?$/, () => import("./screens/run.js")],
  [/^\/runs\/?$/, () => import("./screens/runs.js")],
  [/^\/$/, () => import("./screens/home.js")],
];

initHeader();
showConnection();
ignoreSecondPresses();
recordAddressOnLeaving();
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const home = h("a", { class: "button primary", href: "/" }, "Back to the arcade");
const found = SCREENS.find(([pattern]) => pattern.test(location.pathname));
try {
  if (found) {
    const [pattern, load] = found;
    const screen = await load();
    await screen.show(main, pattern.exec(location.pathname)?.[1] ?? "");
  } else fill(main, emptyState("Nothing is here", "The link may be cut short or mistyped.", home));
} catch (error) {
  const retry = h("button", { onclick: () => location.reload() }, "Try again");
  fill(main, emptyState("That did not load", errorMessage(error), h("div", "actions", home, retry)));
  reloadAfterOutage();
}
if (document.modelContext) await (await import("./webmcp/tools.js")).offerTools(document.modelContext);
