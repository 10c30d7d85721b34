/** The journal beside the board: the entries up to the cursor, following the newest. */

import { fill, h, onChange } from "../dom.js";
import { badge, tint } from "../marks.js";
import { branchName, count, dragName, LEAD } from "../words.js";
import { drawTelling, tell } from "./telling.js";
import { begun } from "./timeline.js";

/** Entries drawn at a time. A long run opens as fast as a short one. */
const PAGE = 120;
const MOVES_SHOWN = 160;
const DRAGS_SHOWN = 6;
/** @type {Record<string, string>} */
const ARROWS = { l: "←", u: "↑", r: "→", d: "↓" };

/** @typedef {(seq: number) => HTMLElement | undefined} BadgeFor */

/** @param {EventOf<"moved">[]} events @param {BadgeFor} badgeFor */
function drawMoves(events, badgeFor) {
  const [{ adopted, by, drag: dragged }] = events;
  const shown = events.slice(dragged ? -DRAGS_SHOWN : -MOVES_SHOWN);
  const moves = shown.flatMap(({ move, drag, seq }) => [
    drag ? `${dragName(drag)} ${move}\n` : (ARROWS[move.toLowerCase()] ?? `${move} `),
    badgeFor(seq),
  ]);
  const more = shown.length < events.length ? `…${dragged ? "\n" : "\u00a0"}` : "";
  return drawTelling({
    title: adopted ? `Adopted ${branchName(adopted)}’s plan` : dragged ? "Dragged" : "Moved",
    aside: `${count(events.length, "move")}${by === "person" ? " · by a person" : ""}`,
    body: [h("p", "moves", more, ...moves)],
  });
}

/** @param {Entry} entry @param {PictureUrl} pictureUrl @param {boolean} external @param {BadgeFor} badgeFor */
function drawEntry({ branch, beats }, pictureUrl, external, badgeFor) {
  const { type, seq } = beats[0].event;
  const content = h("div");
  const element = h("li", { class: `entry ${type} ${tint(branch)}`, "data-seq": seq }, badge(branch), content);
  // Parts are added and taken away one by one, so that a fold that the reader has opened stays open.
  const show = onChange((/** @type {number} */ shown) => {
    const events = beats.slice(0, shown).map((beat) => beat.event);
    if (type === "moved") fill(content, drawMoves(/** @type {EventOf<"moved">[]} */ (events), badgeFor));
    else {
      while (content.children.length > shown) content.lastChild?.remove();
      content.append(
        ...events.slice(content.children.length).map((event) => drawTelling(tell(event, pictureUrl, external))),
      );
    }
  });
  return { element, show };
}

/** @param {import("./playback.js").Playback} playback @param {PictureUrl} pictureUrl @param {Child[]} links */
export function drawJournal(playback, pictureUrl, links) {
  const { timeline } = playback;
  /** @type {Map<Entry, ReturnType<typeof drawEntry>>} */
  const drawn = new Map();
  let limit = PAGE;
  let pinned = true;
  /** @type {BadgeFor} */
  let badgeFor = () => undefined;
  const title = h("h2", {}, "Journal");
  const list = h("ol", "entries");
  const earlier = h("button", { class: "earlier", hidden: true }, "Show earlier entries");
  const latest = h("button", { class: "latest", hidden: true }, "↓ Latest");
  const scroller = h(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": "Journal entries" },
    earlier,
    list,
  );
  const pin = (/** @type {boolean} */ value) => {
    pinned = value;
    latest.hidden = value;
  };
  const follow = () => {
    if (pinned) scroller.scrollTop = scroller.scrollHeight;
  };
  let top = 0;
  scroller.onscroll = () => {
    if (scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 24) pin(true);
    else if (scroller.scrollTop < top) pin(false);
    top = scroller.scrollTop;
  };
  // Someone who opens a fold wants to read it where it is.
  list.onclick = ({ target }) => /** @type {Element} */ (target).closest("details:not([open]) > summary") && pin(false);
  latest.onclick = () => {
    pin(true);
    follow();
  };
  earlier.onclick = () => {
    limit += PAGE;
    playback.wake();
  };
  const resized = new ResizeObserver(follow);
  resized.observe(list);
  resized.observe(scroller);
  const showTitle = onChange((/** @type {string} */ focus) =>
    fill(title, focus === LEAD ? "Journal" : branchName(focus)),
  );

  /** @param {string} focus the lead stands for the whole run */
  const show = (focus) => {
    const past = timeline.entries.slice(0, begun(timeline.entries, playback.cursor));
    const wanted = focus === LEAD ? past : past.filter((entry) => entry.branch === focus);
    const visible = new Set(wanted.slice(-limit));
    for (const [entry, { element }] of drawn) {
      if (visible.has(entry)) continue;
      element.remove();
      drawn.delete(entry);
    }
    let next = list.firstChild;
    for (const entry of visible) {
      const view = drawn.get(entry) ?? drawEntry(entry, pictureUrl, timeline.external, badgeFor);
      drawn.set(entry, view);
      view.show(begun(entry.beats, playback.cursor));
      if (view.element === next) next = next.nextSibling;
      else list.insertBefore(view.element, next);
    }
    earlier.hidden = wanted.length <= limit;
    showTitle(focus);
  };
  const element = h(
    "section",
    { class: "journal panel", "aria-label": "Journal" },
    h("header", {}, title, ...links),
    scroller,
    latest,
  );
  /** Puts the review's badges on the moves. @param {BadgeFor} badges makes a new element at each call */
  const grade = (badges) => {
    badgeFor = badges;
    drawn.clear();
    fill(list);
    playback.wake();
  };
  return { element, show, grade };
}
