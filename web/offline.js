/** The script of an exported replay: the run screen, with the events, pictures and review that the file carries. */

import { loadFamily } from "./boards/board.js";
import { fill } from "./lib/dom.js";
import { initHeader } from "./lib/header.js";
import { bindPermalinks } from "./run/permalink.js";
import { Playback } from "./run/playback.js";
import { Timeline } from "./run/timeline.js";
import { drawRun } from "./run/view.js";

/** @type {{events: RunEvent[], pictures: Record<string, string>, review: Review, imported: boolean}} */
const { events, pictures, review, imported } = JSON.parse(document.getElementById("run")?.textContent ?? "");
const start = /** @type {EventOf<"run_started">} */ (events[0]);
await loadFamily(start.scene);
const timeline = new Timeline(start);
for (const event of events.slice(1)) timeline.add(event);
const playback = new Playback(timeline, false);

initHeader();
bindPermalinks(playback);
fill(
  /** @type {HTMLElement} */ (document.querySelector("main")),
  drawRun(playback, { pictureUrl: (hash) => pictures[hash], review: async () => review, imported }),
);
