/**
 * The journal beside the board. It shows the entries up to the cursor and follows the newest; with a filter or a
 * search, it shows what matches in the whole run.
 */

import { fill, h, onChange, write } from "../dom.js";
import { branchName, LEAD } from "../words.js";
import { drawEntry, weightOf } from "./entry.js";
import { firstMatch, mark, reveal } from "./finding.js";
import { drawSieve } from "./sieve.js";
import { begun } from "./timeline.js";

/** Entries drawn on each side of the cursor. A long run opens as fast as a short one. */
const PAGE = 60;
/** The weight of entries that fills the panel. A long jump draws no more until the cursor has rested. */
const SCREENFUL = 14;
const REST = 150;

/** @param {import("./playback.js").Playback} playback @param {PictureUrl} pictureUrl @param {Child[]} links */
export function drawJournal(playback, pictureUrl, links) {
  const { timeline } = playback;
  /** @type {Map<Entry, ReturnType<typeof drawEntry>>} */
  const drawn = new Map();
  /** The entries on offer. @type {Entry[]} */
  let listed = [];
  /** For each, the first beat that matches. @type {Map<Entry, Beat>} */
  const hits = new Map();
  /** @type {Entry | undefined} */
  let current;
  /** @type {import("./entry.js").BadgeFor} */
  let badgeFor = () => undefined;
  /** @type {(seq: number) => boolean} */
  let isMistake = () => false;
  /** After a click on an entry, those that follow it stay listed up to here, until the playback goes on. */
  let horizon = 0;
  let scope = LEAD;
  let [anchor, reach, edition, resting] = [0, PAGE, 0, 0];
  let [pinned, rested, centring] = [true, false, false];

  const title = h("h2", {}, "Journal");
  const list = h("ol", "entries");
  const more = () => {
    [reach, rested] = [reach + PAGE, true];
    pin(false);
    playback.wake();
  };
  const earlier = h("button", { class: "more", hidden: true, onclick: more }, "Show earlier entries");
  const later = h("button", { class: "more", hidden: true, onclick: more }, "Show later entries");
  const nothing = h("p", { class: "hint nothing", hidden: true }, "Nothing in this run matches.");
  const latest = h("button", { class: "latest", hidden: true }, "↓ Latest");
  const region = { class: "scroller", tabindex: 0, role: "group", "aria-label": "Journal entries" };
  const scroller = h("div", region, earlier, list, nothing, later);

  /** Whether entries past the cursor are listed. */
  const browsing = () => sieve.active || horizon > playback.cursor;
  const pin = (/** @type {boolean} */ value) => {
    pinned = value;
    latest.hidden = value || browsing();
  };
  const follow = () => {
    const element = current && drawn.get(current)?.element;
    if (!browsing()) {
      if (pinned) scroller.scrollTop = scroller.scrollHeight;
    } else if (centring && element) {
      const frame = scroller.getBoundingClientRect();
      const { top, bottom } = firstMatch(element, sieve.pattern).getBoundingClientRect();
      if (top < frame.top || bottom > frame.bottom) scroller.scrollTop += top - frame.top - frame.height / 3;
    }
  };
  let top = 0;
  scroller.onscroll = () => {
    if (scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 24) pin(true);
    else if (scroller.scrollTop < top) pin(false);
    top = scroller.scrollTop;
  };
  latest.onclick = () => {
    pin(true);
    follow();
  };
  const resized = new ResizeObserver(follow);
  resized.observe(list);
  resized.observe(scroller);
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    scroller.addEventListener(type, () => (centring = false), { passive: true });
  }

  const redraw = () => {
    drawn.clear();
    fill(list);
    edition++;
    playback.wake();
  };
  const remark = () => {
    const first = current && drawn.get(current)?.element;
    mark(first ? [first, list] : [list], sieve.pattern);
  };
  // A fold's content is built as it opens, which is after this listener.
  list.addEventListener("toggle", () => sieve.pattern && requestAnimationFrame(remark), true);

  /** The beat that was clicked, since several may share its moment. @type {Beat | undefined} */
  let chosen;
  const linked = () => (chosen?.time === playback.cursor ? chosen : playback.beat);
  /** It shows the event's own board, and leaves the list as it is. @param {Beat} beat */
  const go = (beat) => {
    horizon = Math.max(horizon, playback.cursor, beat.time + 0.5);
    chosen = beat;
    playback.visit(beat);
  };
  list.onclick = (click) => {
    const target = /** @type {Element} */ (click.target);
    // Someone who opens a fold wants to read it where it is.
    if (target.closest("details:not([open]) > summary")) pin(false);
    const link = /** @type {HTMLAnchorElement | null} */ (target.closest('a[href^="#e"]'));
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    if (link) {
      click.preventDefault();
      history.replaceState(history.state, "", link.hash);
      go(timeline.beats[Number(link.hash.slice("#e".length)) - 1]);
    } else if (!target.closest("a, button, details") && getSelection()?.isCollapsed !== false) {
      const entry = [...drawn].find(([, { element }]) => element.contains(target))?.[0];
      if (entry) go(hits.get(entry) ?? entry.beats[0]);
    }
  };

  /** @param {1 | -1} direction */
  const step = (direction) => {
    relist(`${edition} ${timeline.beats.length} ${LEAD}`);
    if (!listed.length) return;
    const at = place();
    // From between two matches, the one before the cursor is the first step back.
    const onIt = at >= 0 && hits.get(listed[at]) === linked();
    const entry = listed.at((direction < 0 && !onIt && at >= 0 ? at : Math.max(-1, at + direction)) % listed.length);
    const hit = entry && hits.get(entry);
    if (hit) go(hit);
    unfolding = entry;
  };
  /** The match to open once it is drawn. @type {Entry | undefined} */
  let unfolding;
  const change = () => {
    [reach, centring] = [PAGE, true];
    pin(true);
    redraw();
    remark();
  };
  const sieve = drawSieve(timeline, { change, step, isMistake: (seq) => isMistake(seq) });

  const relist = onChange((/** @type {string} */ key) => {
    const focus = key.split(" ")[2];
    hits.clear();
    listed = timeline.entries.filter((entry) => {
      if (!sieve.active) return focus === LEAD || entry.branch === focus;
      const hit = entry.beats.find(({ event }) => sieve.passes(event));
      return hit && hits.set(entry, hit);
    });
    write(title, focus === LEAD ? "Journal" : branchName(focus));
  });
  /** The index of the entry at the cursor, or -1. */
  const place = () => {
    const [beat, past] = [linked(), begun(listed, playback.cursor)];
    const meant = listed.findLastIndex(
      ({ branch, time }, index) => index < past && time <= beat.time && branch === beat.event.branch,
    );
    return listed[meant]?.beats.includes(beat) ? meant : past - 1;
  };

  /** The stretch of `listed` to draw about the anchor. @param {number} end */
  const stretch = (end) => {
    let [from, to] = [Math.max(0, anchor - reach), Math.min(end, anchor + reach)];
    const missing = listed.slice(from, to).filter((entry) => !drawn.has(entry)).length;
    clearTimeout(resting);
    if (!rested && missing > SCREENFUL && listed.length > 2 * PAGE) {
      [from, to] = [anchor, anchor + 1];
      for (let weight = weightOf(listed[anchor]); weight < SCREENFUL && (from > 0 || to < end); ) {
        if (from > 0) weight += weightOf(listed[--from]);
        if (to < end) weight += weightOf(listed[to++]);
      }
      // A playback never rests, so it gets the others in the next frame.
      rested = playback.playing;
      resting = setTimeout(() => {
        rested = true;
        playback.wake();
      }, REST);
    } else rested = false;
    return [from, to];
  };

  /** @param {string} focus the lead stands for the whole run */
  const show = (focus) => {
    const { cursor } = playback;
    if (playback.playing || cursor >= horizon || ![LEAD, chosen?.event.branch].includes(focus)) horizon = 0;
    if (!horizon) scope = focus;
    relist(`${edition} ${timeline.beats.length} ${sieve.active ? LEAD : scope}`);
    const limit = sieve.active ? Number.POSITIVE_INFINITY : Math.max(horizon, cursor);
    const [at, end, before] = [place(), begun(listed, limit), current];
    current = listed[at];
    const moved = current !== before;
    centring ||= moved;
    if (!browsing()) anchor = Math.max(0, end - 1);
    else if (anchor >= end || !drawn.size || (moved && !drawn.has(current))) anchor = Math.max(0, at);

    const [from, to] = stretch(end);
    const visible = new Set(listed.slice(from, to));
    for (const [entry, { element }] of drawn) {
      if (visible.has(entry)) continue;
      element.remove();
      drawn.delete(entry);
    }
    let [next, grown] = [list.firstChild, false];
    for (const entry of visible) {
      const known = drawn.get(entry);
      const view = known ?? drawEntry(entry, timeline, pictureUrl, badgeFor);
      drawn.set(entry, view);
      const [hit, played] = [hits.get(entry), begun(entry.beats, cursor)];
      const about = hit && (entry !== current || !played) ? entry.beats.indexOf(hit) + 1 : played;
      view.show(begun(entry.beats, limit), about, entry === current ? "current" : played ? "past" : "ahead");
      if (!known || entry === unfolding) reveal(view.element, sieve.pattern, entry === unfolding);
      grown ||= !known;
      if (view.element === next) next = next.nextSibling;
      else list.insertBefore(view.element, next);
    }
    if (sieve.pattern && (grown || moved)) remark();
    if (browsing() && (moved || unfolding)) follow();
    unfolding = undefined;
    [earlier.hidden, later.hidden, nothing.hidden] = [from === 0, to >= end, listed.length > 0];
    pin(pinned);
    sieve.show(listed.length, current && hits.get(current) === linked() ? at + 1 : 0);
  };

  /**
   * Puts the review's badges on the moves.
   * @param {import("./entry.js").BadgeFor} badges makes a new element at each call
   * @param {(seq: number) => boolean} mistakes the moves that count as problems
   */
  const grade = (badges, mistakes = (seq) => !!badges(seq)?.matches(".fatal, .wasted")) => {
    [badgeFor, isMistake] = [badges, mistakes];
    redraw();
  };
  const header = h("header", {}, title, ...links);
  const element = h(
    "section",
    { class: "journal panel", "aria-label": "Journal" },
    header,
    sieve.element,
    scroller,
    latest,
  );
  return { element, show, grade };
}
