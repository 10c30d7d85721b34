/** The explorers at work, as small boards with a few large words each. */

import { drawBoard } from "../boards/board.js";
import { fill, focusButton, h, onChange, write } from "../lib/dom.js";
import { branchName } from "../lib/format.js";
import { badge, colourClass } from "../lib/icons.js";
import { activity } from "../run/status-text.js";
import { countStarted, isAdopted, poseAt } from "../run/timeline.js";
import { group, reportText } from "./captions.js";

/** @param {Playback} playback @param {Branch} branch @param {PictureUrl} pictureUrl */
function drawExplorer(playback, branch, pictureUrl) {
  const name = branchName(branch.id);
  const board = drawBoard(branch.frames[0].scene, pictureUrl, `${name}’s board`);
  const [button, state] = [focusButton(name, () => playback.toggleFocus(branch.id)), h("p", "truncate")];
  const about = [h("h3", "flex-row", badge(branch.id), button), state];
  const element = h(
    "li",
    `explorer-board side-card panel pressable ${colourClass(branch.id)}`,
    h("div", "board-frame", board.element),
    ...about,
  );
  /** @param {boolean} animating */
  const show = (animating) => {
    const { cursor, focus } = playback;
    const { event } = branch.timedEvents[countStarted(branch.timedEvents, cursor) - 1];
    const adopted = isAdopted(branch, cursor);
    board.show(poseAt(branch, cursor, animating));
    write(
      state,
      adopted
        ? "★ Its plan was chosen"
        : event.type === "branch_reported"
          ? reportText(event)
          : activity(event, playback.timeline),
    );
    element.classList.toggle("chosen", adopted || focus === branch.id);
    button.ariaPressed = String(focus === branch.id);
  };
  return { element, show };
}

/** @param {Playback} playback @param {PictureUrl} pictureUrl */
export function drawExplorers(playback, pictureUrl) {
  const element = h("ul", { class: "explorer-boards", "aria-label": "Explorers" });
  /** @type {ReturnType<typeof drawExplorer>[]} */
  let explorerBoards = [];
  const showGroup = onChange((/** @type {string} */ ids) => {
    explorerBoards = ids
      ? ids.split(" ").map((id) => drawExplorer(playback, playback.timeline.branch(id), pictureUrl))
      : [];
    fill(element, ...explorerBoards.map((explorer) => explorer.element));
  });
  /** @param {boolean} animating */
  const show = (animating) => {
    const ids = group(playback.timeline, playback.cursor).map(({ id }) => id);
    showGroup(ids.join(" "));
    for (const explorer of explorerBoards) explorer.show(animating);
  };
  return { element, show };
}
