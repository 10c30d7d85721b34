/** One entry of the journal: a batch of moves, a call and its reply, a helper and its output, or a lone event. */

import { fill, h, onChange } from "../../lib/dom.js";
import { branchName, count, dragName, figure, moveName, moverName } from "../../lib/format.js";
import { authorBadge, tint } from "../../lib/icons.js";
import { drawEvent, drawOutcomeOf, drawTelling, wordsOf } from "./event-text.js";

/** @typedef {(seq: number) => HTMLElement | undefined} BadgeFor */
/** @typedef {import("../timeline.js").Timeline} Timeline */

/** Of a long batch, only so many about the cursor are drawn. */
const [MOVES_SHOWN, DRAGS_SHOWN, TOLD_SHOWN] = [90, 6, 30];

/** Roughly the work of drawing an entry, where a note is 1. @param {Entry} entry */
export const weightOf = ({ beats }) => 1 + Math.min(beats.length, MOVES_SHOWN) / 12;

/** @param {Entry} entry @param {Timeline} timeline */
export function headline({ branch, beats: [{ event }] }, timeline) {
  const title = event.type === "moved" ? "Moved" : wordsOf(event, timeline).split("\n", 1)[0];
  return `#${event.seq}\t${branchName(branch)} · ${title}`;
}

/** The arrow keys reach every move, so none is a stop for Tab. @param {number} seq @param {Child[]} children */
const linkTo = (seq, ...children) => h("a", { href: `#e${seq}`, tabindex: -1 }, ...children);

/** @param {Beat<EventOf<"moved">>[]} beats @param {HTMLElement} content @param {BadgeFor} badgeFor @param {Timeline} timeline */
function drawMoves(beats, content, badgeFor, timeline) {
  const { adopted, by, drag: dragged } = beats[0].event;
  const worded = !!timeline.told(beats[0].event);
  const page = dragged ? DRAGS_SHOWN : worded ? TOLD_SHOWN : MOVES_SHOWN;
  const [moves, before, after] = [h("span"), h("span", "more"), h("span", "more")];
  const title = adopted ? `Adopted ${branchName(adopted)}’s plan` : dragged ? "Dragged" : "Moved";
  const body = [h("p", `moves${dragged ? " drags" : worded ? " worded" : ""}`, before, moves, after)];
  const aside = fill(content, drawTelling({ title, aside: " ", body })).querySelector("small");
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
      const { move, drag, seq } = beats[to].event;
      const name = drag ? `${dragName(drag)} ${move}` : moveName(move);
      const told = timeline.told(beats[to].event);
      moves.append(linkTo(seq, told ? h("b", {}, told.deed) : name, badgeFor(seq), told && drawOutcomeOf(told)));
    }
    fill(before, from > 0 && linkTo(beats[from - 1].event.seq, `${figure(from)} earlier…`));
    fill(after, to < shown && linkTo(beats[to].event.seq, `…${figure(shown - to)} more`));
    aside?.replaceChildren([count(shown, "move"), moverName(by, timeline.external)].filter(Boolean).join(" · "));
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
export function drawEntry({ branch, beats }, timeline, pictureUrl, badgeFor) {
  const { type, seq } = beats[0].event;
  const content = h("div");
  const link = h(
    "a",
    { class: "seq", href: `#e${seq}`, title: "Go to this event. The address is its link." },
    `#${seq}`,
  );
  const classes = `entry ${type} ${tint(branch)}`;
  const element = h("li", { class: classes, "data-seq": seq }, authorBadge(beats[0].event), content, link);
  /** @type {ReturnType<typeof drawMoves>} */
  const draw =
    type === "moved"
      ? drawMoves(/** @type {Beat<EventOf<"moved">>[]} */ (beats), content, badgeFor, timeline)
      : // Parts are added and taken away one by one, so that a fold that the reader has opened stays open.
        (shown) => {
          while (content.children.length > shown) content.lastChild?.remove();
          const fresh = beats.slice(content.children.length, shown);
          content.append(...fresh.map(({ event }) => drawEvent(event, timeline, pictureUrl)));
        };
  const update = onChange((/** @type {string} */ key) => {
    const [shown, about, standing] = key.split(" ");
    draw(Number(shown), Number(about), standing === "current");
    element.className = `${classes} ${standing}`;
    element.ariaCurrent = standing === "current" ? "step" : null;
  });
  /** @param {number} shown beats @param {number} about @param {"past" | "current" | "ahead"} standing */
  const show = (shown, about, standing) => update(`${shown} ${about} ${standing}`);
  return { element, show };
}
