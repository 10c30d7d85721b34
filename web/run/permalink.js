/** Links to events. `#e12` is event 12 on its own branch's board, and `#e12@lead` is that moment on the lead's. */

import { h } from "../lib/dom.js";
import { onWindow } from "../lib/lifecycle.js";
import { bindPlaybackKeys } from "./playback-controls.js";

/** @param {number} seq @param {import("../lib/dom.js").Attributes} attributes @param {Child[]} children */
export const linkTo = (seq, attributes, ...children) => h("a", { href: `#e${seq}`, ...attributes }, ...children);

/** Whether the address names a move that can be graded. @param {Timeline} timeline */
export function linksToMove({ timedEvents, finish }) {
  const seq = Number(/^#e(\d+)/.exec(location.hash)?.[1]);
  return timedEvents[seq - 1]?.event.type === "moved" && typeof finish?.event.secret_seed === "string";
}

/** The link that opens the run as it is now seen. @param {Playback} playback */
export function hashOf({ timed: { event }, focus }) {
  return `#e${event.seq}${event.branch === focus ? "" : `@${focus}`}`;
}

/**
 * Gives a playback the window's keys and address. It needs no server.
 * @param {Playback} playback
 * @returns {boolean} whether the address named an event
 */
export function bindPermalinks(playback) {
  const go = () => {
    const [, seq, branch] = /^#e(\d+)(?:@(.+))?$/.exec(location.hash) ?? [];
    const timed = playback.timeline.timedEvents[Number(seq) - 1];
    if (timed) playback.goTo(timed, branch);
    return timed !== undefined;
  };
  onWindow("hashchange", go);
  // A link to the event that the address already names fires no `hashchange`.
  onWindow("click", ({ target, defaultPrevented }) => {
    if (!defaultPrevented && /** @type {Element} */ (target).closest("a")?.href === location.href) go();
  });
  bindPlaybackKeys(playback);
  return go();
}
