/** The owner's controls on a run's screen. */

import { getStatus } from "../api/client.js";
import { h } from "../lib/dom.js";
import { callsModel } from "../lib/format.js";
import { deleteButton, publishSwitch, retention, unattendedSwitch } from "./controls.js";

/**
 * @param {RunSummary} run @param {Playback} playback
 * @param {HTMLElement} view
 */
export async function addOwnerControls(run, playback, view) {
  const status = await getStatus();
  const remove = deleteButton("runs", run.id, run.title, () => location.replace("/runs"));
  const terms = `${status.public ? "Anyone with the link can watch." : ""} ${retention(status)}`.trim();
  const controls = [status.public && publishSwitch("runs", run), !!terms && h("small", {}, terms), remove];
  view.querySelector(".files")?.append(h("div", "owner-controls", ...controls));
  const unattended =
    status.unwatched_seconds && callsModel(run) && unattendedSwitch("runs", run, status.unwatched_seconds);
  if (unattended) view.querySelector(".heading")?.append(unattended);
  playback.watch(() => {
    remove.hidden = !playback.timeline.finish;
    if (unattended) unattended.hidden = !remove.hidden;
  });
}
