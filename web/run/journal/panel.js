/**
 * The journal beside the board. It shows the entries up to the cursor and follows the newest; with a filter or a
 * search, it shows what matches in the whole run.
 */

import { h, onChange, write } from "../../lib/dom.js";
import { branchName, LEAD } from "../../lib/format.js";
import { countStarted } from "../timeline.js";
import { drawEntry, headline, weightOf } from "./entry.js";
import { drawFilter } from "./filter.js";
import { firstMatch, highlight, revealMatches } from "./highlight.js";

/** Entries drawn on each side of the cursor. A long run, of more events than LONG, draws fewer. */
const [PAGE, LONG_PAGE, LONG] = [60, 24, 600];
/** The most weight of new entries that one step of scrubbing draws. Past it, an outline is shown until scrubbing pauses. */
const STEP_WEIGHT = 4;
const IDLE_MS = 120;

/** @param {Playback} playback @param {PictureUrl} pictureUrl @param {Child[]} links */
export function drawJournal(playback, pictureUrl, links) {
  const { timeline } = playback;
  /** @type {Map<Entry, ReturnType<typeof drawEntry>>} */
  const drawn = new Map();
  /** The entries that pass the filter. @type {Entry[]} */
  let listed = [];
  /** For each, the first event that matches. @type {Map<Entry, TimedEvent>} */
  const hits = new Map();
  /** @type {Entry | undefined} */
  let current;
  /** @type {import("./entry.js").BadgeFor} */
  let badgeFor = () => undefined;
  const isMistake = (/** @type {number} */ seq) => !!badgeFor(seq)?.matches(".fatal, .wasted");
  /** After a click on an entry, those that follow it stay listed up to here, until the playback goes on. */
  let horizon = 0;
  let scope = LEAD;
  let [graded, regraded] = [false, false];
  let [anchor, pages, version, idleTimer] = [0, 1, 0, 0];
  let [pinned, idle, centring] = [true, true, false];

  const title = h("h2", {}, "Journal");
  const list = h("ol", "entries");
  const more = () => {
    [pages, idle] = [pages + 1, true];
    pin(false);
    playback.requestRender();
  };
  const earlier = h("button", { class: "more", hidden: true, onclick: more }, "Show earlier entries");
  const later = h("button", { class: "more", hidden: true, onclick: more }, "Show later entries");
  const nothing = h("p", { class: "hint nothing", hidden: true }, "Nothing in this run matches.");
  const ungraded = h("p", { class: "hint", hidden: true }, "Wasted and fatal moves join these with the review.");
  const latest = h("button", { class: "latest", hidden: true }, "↓ Latest");
  const region = { class: "scroller", tabindex: 0, role: "group", "aria-label": "Journal entries" };
  const outline = h("p", { class: "outline muted", hidden: true });
  const scroller = h("div", region, earlier, list, nothing, later, outline);

  /** Whether entries past the cursor are listed. */
  const browsing = () => filter.active || horizon > playback.cursor;
  const pin = (/** @type {boolean} */ value) => {
    pinned = value;
    latest.hidden = value || browsing();
    scroller.classList.toggle("following", value && !browsing());
  };
  let top = 0;
  const scrollToEnd = () => {
    scroller.scrollTop = scroller.scrollHeight;
    return scroller.scrollTop;
  };
  const follow = () => {
    const element = current && drawn.get(current)?.element;
    if (!browsing()) {
      // As old entries leave, the foot of the list can be higher than it was. That is not the reader scrolling up.
      if (pinned) top = scrollToEnd();
    } else if (centring && element) {
      const frame = scroller.getBoundingClientRect();
      const { top, bottom } = firstMatch(element, filter.pattern).getBoundingClientRect();
      if (top < frame.top || bottom > frame.bottom) scroller.scrollTop += top - frame.top - frame.height / 3;
    }
  };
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

  /** @param {(entry: Entry) => boolean} stale */
  const erase = (stale) => {
    for (const [entry, { element }] of drawn) {
      if (!stale(entry)) continue;
      element.remove();
      drawn.delete(entry);
    }
  };
  /** @param {(entry: Entry) => boolean} stale */
  const redraw = (stale) => {
    erase(stale);
    [version, idle] = [version + 1, true];
    playback.requestRender();
  };
  const rehighlight = () => {
    const first = current && drawn.get(current)?.element;
    highlight(first ? [first, list] : [list], filter.pattern);
  };
  // A fold's content is built as it opens, which is after this listener.
  list.addEventListener("toggle", () => filter.pattern && requestAnimationFrame(rehighlight), true);

  /** The event that was clicked, since several may share its time. @type {TimedEvent | undefined} */
  let chosen;
  const linked = () => (chosen?.time === playback.cursor ? chosen : playback.timed);
  /** It shows the event's own board, and leaves the list as it is. @param {TimedEvent} timed */
  const go = (timed, revealMatches = true) => {
    horizon = Math.max(horizon, playback.cursor, timed.time + 0.5);
    chosen = timed;
    playback.goTo(timed, timed.event.branch, revealMatches);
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
      go(timeline.timedEvents[Number(link.hash.slice("#e".length)) - 1]);
    } else if (!target.closest("a, button, details") && getSelection()?.isCollapsed !== false) {
      const entry = [...drawn].find(([, { element }]) => element.contains(target))?.[0];
      if (entry) go(hits.get(entry) ?? entry.timedEvents[0]);
    }
  };

  /** @param {1 | -1} direction */
  const step = (direction) => {
    relist(`${version} ${timeline.timedEvents.length} ${LEAD}`);
    if (!listed.length) return;
    const at = place();
    // From between two matches, the one before the cursor is the first step back.
    const onIt = at >= 0 && hits.get(listed[at]) === linked();
    const entry = listed.at((direction < 0 && !onIt && at >= 0 ? at : Math.max(-1, at + direction)) % listed.length);
    const hit = entry && hits.get(entry);
    // Someone who is searching reads the journal, so it stays in view.
    if (hit) go(hit, false);
    unfolding = entry;
  };
  /** The match to open once it is drawn. @type {Entry | undefined} */
  let unfolding;
  const change = () => {
    [pages, centring] = [1, true];
    pin(true);
    redraw(() => true);
    rehighlight();
  };
  const filter = drawFilter(timeline, { change, step, isMistake }, links);

  const relist = onChange((/** @type {string} */ key) => {
    const focus = key.split(" ")[2];
    hits.clear();
    listed = timeline.entries.filter((entry) => {
      if (!filter.active) return focus === LEAD || entry.branch === focus;
      const hit = entry.timedEvents.find(({ event }) => filter.passes(event));
      return hit && hits.set(entry, hit);
    });
    write(title, focus === LEAD ? "Journal" : branchName(focus));
    title.className = focus === LEAD ? "visually-hidden" : "";
  });
  /** The index of the entry at the cursor, or -1. */
  const place = () => {
    const [timed, past] = [linked(), countStarted(listed, playback.cursor)];
    const meant = listed.findLastIndex(
      ({ branch, time }, index) => index < past && time <= timed.time && branch === timed.event.branch,
    );
    return listed[meant]?.timedEvents.includes(timed) ? meant : past - 1;
  };

  /** Whether to put off drawing these entries, because the cursor is being scrubbed. @param {Entry[]} wanted */
  const shouldDefer = (wanted) => {
    const weight = wanted.reduce((sum, entry) => sum + (drawn.has(entry) ? 0 : weightOf(entry)), 0);
    const deferred =
      !idle && !playback.playing && !unfolding && timeline.timedEvents.length > LONG && weight > STEP_WEIGHT;
    clearTimeout(idleTimer);
    idle = false;
    if (deferred) {
      idleTimer = setTimeout(() => {
        [idle, centring] = [true, true];
        pin(true);
        playback.requestRender();
      }, IDLE_MS);
    }
    return deferred;
  };

  /** @param {string} focus the lead stands for the whole run */
  const show = (focus) => {
    const { cursor } = playback;
    // The review comes in its own time, and must not close a fold that is being read, or leave gaps until a frame.
    if (regraded) redraw(({ timedEvents }) => timedEvents.some(({ event }) => event.type === "moved"));
    regraded = false;
    if (playback.playing || cursor >= horizon || ![LEAD, chosen?.event.branch].includes(focus)) horizon = 0;
    if (!horizon) scope = focus;
    relist(`${version} ${timeline.timedEvents.length} ${filter.active ? LEAD : scope}`);
    const limit = filter.active ? Number.POSITIVE_INFINITY : Math.max(horizon, cursor);
    const [at, end, before] = [place(), countStarted(listed, limit), current];
    current = listed[at];
    const moved = current !== before;
    centring ||= moved;
    if (!browsing()) anchor = Math.max(0, end - 1);
    else if (anchor >= end || !drawn.size || (moved && !drawn.has(current))) anchor = Math.max(0, at);

    const reach = pages * (timeline.timedEvents.length > LONG ? LONG_PAGE : PAGE);
    const [from, to] = [Math.max(0, anchor - reach), Math.min(end, anchor + reach)];
    const wanted = listed.slice(from, to);
    const deferred = shouldDefer(wanted);
    const visible = new Set(deferred ? [] : wanted);
    const headlines = deferred ? listed.slice(from, anchor + 1).map((entry) => headline(entry, timeline)) : [];
    write(outline, headlines.slice(-LONG_PAGE).join("\n"));
    outline.hidden = !deferred;
    erase((entry) => !visible.has(entry));
    let [next, grown] = [list.firstChild, false];
    for (const entry of visible) {
      const known = drawn.get(entry);
      const view = known ?? drawEntry(entry, timeline, pictureUrl, badgeFor);
      drawn.set(entry, view);
      const [hit, played] = [hits.get(entry), countStarted(entry.timedEvents, cursor)];
      const about = hit && (entry !== current || !played) ? entry.timedEvents.indexOf(hit) + 1 : played;
      view.show(
        countStarted(entry.timedEvents, limit),
        about,
        entry === current ? "current" : played ? "past" : "ahead",
      );
      if (!known || entry === unfolding) revealMatches(view.element, filter.pattern, entry === unfolding);
      grown ||= !known;
      if (view.element === next) next = next.nextSibling;
      else list.insertBefore(view.element, next);
    }
    if (filter.pattern && (grown || moved)) rehighlight();
    if (browsing() && (moved || unfolding)) follow();
    unfolding = undefined;
    [earlier.hidden, later.hidden, nothing.hidden] = [deferred || from === 0, deferred || to >= end, listed.length > 0];
    ungraded.hidden = graded || !filter.wantsGrades();
    pin(pinned);
    filter.show(listed.length, current && hits.get(current) === linked() ? at + 1 : 0);
  };

  /**
   * Puts the review's badges on the moves. One of class `fatal` or `wasted` makes its move a problem.
   * @param {import("./entry.js").BadgeFor} badges makes a new element at each call
   */
  const grade = (badges) => {
    [badgeFor, graded, regraded] = [badges, true, true];
    playback.requestRender();
  };
  const header = h("header", {}, title, filter.element, ungraded);
  const element = h("section", { class: "journal panel", "aria-label": "Journal" }, header, scroller, latest);
  return { element, show, grade, wantsGrades: filter.wantsGrades };
}
