/** The script of an exported replay: the run screen, with the events, pictures and review that the file carries. */

import { fill } from "./lib/dom.js";
import { initHeader } from "./lib/header.js";
import { addNarrator } from "./narrator/panel.js";
import { bindPermalinks } from "./run/permalink.js";
import { Playback } from "./run/playback.js";
import { timelineOf } from "./run/timeline.js";
import { drawRun } from "./run/view.js";

/** @type {{events: RunEvent[], pictures: Record<string, string>, review: Review | string, imported: boolean}} */
const { events, pictures, review, imported } = JSON.parse(document.getElementById("run")?.textContent ?? "");
const playback = new Playback(await timelineOf(events), false);

/** In place of a review, the file may say why there is none. */
async function getReview() {
  if (typeof review === "string") throw new Error(review);
  return review;
}

initHeader();
bindPermalinks(playback);
const view = drawRun(playback, { pictureUrl: (hash) => pictures[hash], review: getReview, imported });
addNarrator(playback, view);
fill(/** @type {HTMLElement} */ (document.querySelector("main")), view);
