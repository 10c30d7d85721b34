/** The explorers at work, as small boards with a few large words each. */

import { drawBoard } from "../boards/board.js";
import { fill, h, onChange, write } from "../lib/dom.js";
import { branchName, LEAD } from "../lib/format.js";
import { badge, tint } from "../lib/icons.js";
import { activity } from "../run/status-text.js";
import { begun, poseAt } from "../run/timeline.js";
import { finding, party } from "./captions.js";

/** @param {import("../run/playback.js").Playback} playback @param {Branch} branch @param {PictureUrl} pictureUrl */
function drawScout(playback, branch, pictureUrl) {
  const name = branchName(branch.id);
  const board = drawBoard(branch.frames[0].scene, pictureUrl, `${name}’s board`);
  const onclick = () => {
    playback.focus = playback.focus === branch.id ? LEAD : branch.id;
    playback.wake();
  };
  const [button, state] = [h("button", { class: "stretched", title: "Show on the big board", onclick }, name), h("p")];
  const about = [h("h3", {}, badge(branch.id), button), state];
  const element = h("li", `scout side-card pressable ${tint(branch.id)}`, h("div", "screen", board.element), ...about);
  /** @param {boolean} gliding */
  const show = (gliding) => {
    const { cursor, focus } = playback;
    const { event } = branch.beats[begun(branch.beats, cursor) - 1];
    const adopted = branch.adoptedAt !== undefined && branch.adoptedAt <= cursor;
    board.show(poseAt(branch, cursor, gliding));
    write(
      state,
      adopted ? "★ Its plan was chosen" : event.type === "branch_reported" ? finding(event) : activity(event),
    );
    element.classList.toggle("chosen", adopted || focus === branch.id);
    button.ariaPressed = String(focus === branch.id);
  };
  return { element, show };
}

/** @param {import("../run/playback.js").Playback} playback @param {PictureUrl} pictureUrl */
export function drawScouts(playback, pictureUrl) {
  const element = h("ul", { class: "scouts", "aria-label": "Explorers" });
  /** @type {ReturnType<typeof drawScout>[]} */
  let scouts = [];
  const showParty = onChange((/** @type {string} */ ids) => {
    scouts = ids ? ids.split(" ").map((id) => drawScout(playback, playback.timeline.branch(id), pictureUrl)) : [];
    fill(element, ...scouts.map((scout) => scout.element));
  });
  /** @param {boolean} gliding */
  const show = (gliding) => {
    const ids = party(playback.timeline, playback.cursor).map(({ id }) => id);
    showParty(ids.join(" "));
    for (const scout of scouts) scout.show(gliding);
  };
  return { element, show };
}
