// The areas of a screenshot that must be painted over.

const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], :popover-open";

/** @param {Element | null} element */
const isDrawn = (element) =>
  !element ||
  styleOf(element).display === "contents" ||
  element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** A frame can fill the window, so an opaque dialog in front of it stays in view. @param {Element} frame */
function frameAreas(frame) {
  const area = overlapOf(areaOf(frame), viewportArea());
  // A hit test would find a dialog behind such a frame.
  if (styleOf(frame).pointerEvents === "none") return [area];
  for (const dialog of document.querySelectorAll(DIALOGS)) {
    const { left, top, right, bottom } = areaOf(dialog);
    const corner = Math.ceil(Number.parseFloat(styleOf(dialog).borderTopLeftRadius) / 3);
    const hole = overlapOf(area, {
      left: left + corner,
      top: top + corner,
      right: right - corner,
      bottom: bottom - corner,
    });
    const isOpaque =
      styleOf(dialog).backgroundColor.startsWith("rgb(") &&
      lineage(dialog).every((one) => styleOf(one).opacity === "1");
    if (isEmptyArea(hole) || !isOpaque || lineage(frame).includes(dialog)) continue;
    if (!lineage(elementAt(centreOf(hole))).includes(dialog)) continue;
    return [
      { ...area, bottom: hole.top },
      { ...area, top: hole.bottom },
      { ...hole, left: area.left, right: hole.left },
      { ...hole, left: hole.right, right: area.right },
    ];
  }
  return [area];
}

/** What a screenshot must not show. */
function maskedAreas() {
  const { elements, ranges } = findSecrets();
  const areas = [
    ...elements.filter(isDrawn).flatMap((one) => (isFrame(one) ? frameAreas(one) : areaOf(one))),
    ...ranges
      .filter(({ startContainer }) => isDrawn(startContainer.parentElement))
      .map((range) => placed(range.getBoundingClientRect(), range.startContainer.ownerDocument ?? document)),
  ];
  return areas.map((area) => overlapOf(area, viewportArea())).filter((area) => !isEmptyArea(area));
}
