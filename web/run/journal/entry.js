/** One entry of the journal: a batch of moves, a call and its reply, a helper and its output, or a lone event. */

import { shortMoveName } from "../../boards/board.js";
import { fill, h, onChange } from "../../lib/dom.js";
import { branchName, count, dragName, formatNumber, joinFacts, moverName } from "../../lib/format.js";
import { authorBadge, colourClass } from "../../lib/icons.js";
import { saysDiffers } from "../status-text.js";
import { drawEvent, drawEventText, drawMoveResult, searchText } from "./event-text.js";

/** @typedef {(seq: number) => HTMLElement | undefined} BadgeFor */

/** Of a long batch, only so many about the cursor are drawn. */
const [MOVES_SHOWN, DRAGS_SHOWN, DESCRIPTIONS_SHOWN] = [90, 6, 30];

/** Roughly the work of drawing an entry, where a note is 1. @param {Entry} entry */
export const weightOf = ({ timedEvents }) => 1 + Math.min(timedEvents.length, MOVES_SHOWN) / 12;

/** @param {Entry} entry @param {Timeline} timeline */
export function headline({ branch, timedEvents: [{ event }] }, timeline) {
  const title = event.type === "moved" ? "Moved" : searchText(event, timeline).split("\n", 1)[0];
  return `#${event.seq}\t${branchName(branch)} · ${title}`;
}

/** The arrow keys reach every move, so none is a stop for Tab. @param {number} seq @param {Child[]} children */
const linkTo = (seq, ...children) => h("a", { href: `#e${seq}`, tabindex: -1 }, ...children);

/** @param {TimedEvent<Moved>[]} timedEvents @param {HTMLElement} content @param {BadgeFor} badgeFor @param {Timeline} timeline */
function drawMoves(timedEvents, content, badgeFor, timeline) {
  const { adopted, by, drag: dragged } = timedEvents[0].event;
  const described = !!timeline.describeMove(timedEvents[0].event);
  const page = dragged ? DRAGS_SHOWN : described ? DESCRIPTIONS_SHOWN : MOVES_SHOWN;
  const [moves, before, after] = [h("span"), h("span", "more"), h("span", "more")];
  const title = adopted ? `Adopted ${branchName(adopted)}’s plan` : dragged ? "Dragged" : "Moved";
  const body = [h("p", `moves${dragged ? " drags" : described ? " described" : ""}`, before, moves, after)];
  const aside = fill(content, drawEventText({ title, aside: " ", body })).querySelector("small");
  let [from, to] = [0, 0];
  /** @type {Element | undefined} */
  let current;
  /** @param {number} shown @param {number} about the move to keep in view, from 1 @param {boolean} here */
  return (shown, about, here) => {
    // The page turns by thirds, so that most steps only add a move.
    const start = Math.max(0, Math.ceil((about - page) / (page / 3)) * (page / 3));
    if (start !== from) [from, to] = [start, start + fill(moves).children.length];
    const end = Math.min(shown, from + page);
    for (; to > end; to--) moves.lastChild?.remove();
    for (; to < end; to++) {
      const { move, drag, seq } = timedEvents[to].event;
      const name = drag ? `${dragName(drag)} ${move}` : shortMoveName(timeline.start.scene, move);
      const description = timeline.describeMove(timedEvents[to].event);
      const label = description ? h("b", {}, description.action) : name;
      moves.append(
        linkTo(seq, label, badgeFor(seq), description && drawMoveResult(description, timedEvents[to].event, timeline)),
      );
    }
    fill(before, from > 0 && linkTo(timedEvents[from - 1].event.seq, `${formatNumber(from)} earlier…`));
    fill(after, to < shown && linkTo(timedEvents[to].event.seq, `…${formatNumber(shown - to)} more`));
    aside?.replaceChildren(joinFacts(count(shown, "move"), moverName(by, timeline.external)));
    current?.classList.remove("here");
    current = here ? moves.children[about - 1 - from] : undefined;
    current?.classList.add("here");
  };
}

/**
 * @param {Entry} entry
 * @param {Timeline} timeline
 * @param {PictureUrl} pictureUrl
 * @param {BadgeFor} badgeFor
 */
export function drawEntry({ branch, timedEvents }, timeline, pictureUrl, badgeFor) {
  const { type, seq } = timedEvents[0].event;
  const content = h("div");
  const link = h(
    "a",
    { class: "seq muted", href: `#e${seq}`, title: "Go to this event. The address is its link." },
    `#${seq}`,
  );
  const classes = `entry ${type} ${colourClass(branch)}${saysDiffers(timedEvents[0].event) ? " differs" : ""}`;
  const element = h("li", { class: classes, "data-seq": seq }, authorBadge(timedEvents[0].event), content, link);
  /** @type {ReturnType<typeof drawMoves>} */
  const draw =
    type === "moved"
      ? drawMoves(/** @type {TimedEvent<Moved>[]} */ (timedEvents), content, badgeFor, timeline)
      : // Parts are added and taken away one by one, so that a fold that the reader has opened stays open.
        (shown) => {
          while (content.children.length > shown) content.lastChild?.remove();
          const fresh = timedEvents.slice(content.children.length, shown);
          content.append(...fresh.map(({ event }) => drawEvent(event, timeline, pictureUrl)));
        };
  const update = onChange((/** @type {string} */ key) => {
    const [shown, about, state] = key.split(" ");
    draw(Number(shown), Number(about), state === "current");
    element.className = `${classes} ${state}`;
    element.ariaCurrent = state === "current" ? "step" : null;
  });
  /** @param {number} shown events @param {number} about @param {"past" | "current" | "ahead"} state */
  const show = (shown, about, state) => update(`${shown} ${about} ${state}`);
  return { element, show };
}
