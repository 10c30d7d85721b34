/** Pressing and dragging, by mouse, pen or finger. */

/** Pixels that a press may wander and still be a press. */
const SLACK = 6;

/**
 * @typedef {object} Dragging
 * @property {() => void} press it was let go where it was taken
 * @property {(shift: Point, event: PointerEvent) => void} move `shift` is in the screen's pixels
 * @property {(shift: Point, event: PointerEvent) => void} drop
 * @property {() => void} cancel
 */

/** @param {HTMLElement} surface @param {string} selector of what can be dragged @param {(target: HTMLElement) => Dragging} begin */
export function attachDrag(surface, selector, begin) {
  const targetOf = (/** @type {Event} */ { target }) =>
    /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest(selector));
  // Not every browser obeys `touch-action` on a shape within a drawing.
  surface.addEventListener("touchstart", (event) => targetOf(event) && event.preventDefault(), { passive: false });
  surface.addEventListener("pointerdown", (down) => {
    const target = targetOf(down);
    if (!target || down.button || !down.isPrimary) return;
    const [drag, ended] = [begin(target), new AbortController()];
    let hasMoved = false;
    /** @param {"pointermove" | "pointerup" | "pointercancel"} type @param {(shift: Point, event: PointerEvent) => void} act */
    const on = (type, act) => {
      /** @param {PointerEvent} event */
      const listener = (event) => {
        if (event.pointerId !== down.pointerId) return;
        if (type !== "pointermove") ended.abort();
        act([event.clientX - down.clientX, event.clientY - down.clientY], event);
      };
      addEventListener(type, listener, { signal: ended.signal });
    };
    on("pointermove", (shift, event) => {
      hasMoved ||= Math.hypot(...shift) > SLACK;
      if (hasMoved) drag.move(shift, event);
    });
    on("pointerup", (shift, event) => (hasMoved ? drag.drop(shift, event) : drag.press()));
    on("pointercancel", drag.cancel);
  });
}

/** As a row and a column. @type {Record<string, Cell | undefined>} */
export const ARROWS = { ArrowLeft: [0, -1], ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowDown: [1, 0] };
