/** The screen of a game: the board, what can be done to it, and the result when it is over. */

import { stopRun } from "../api/client.js";
import { drawBoard, explainRefusal, tellMove } from "../boards/board.js";
import { shifted } from "../boards/geometry.js";
import { loadDialog } from "../fork/open-dialog.js";
import { drawProblem, taskButton } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { count, figure, LEAD, OUTCOMES, toldText } from "../lib/format.js";
import { icon, pixels } from "../lib/icons.js";
import { bindKeys } from "../lib/keyboard.js";
import { withSheets } from "../lib/stylesheets.js";
import { drawPartner } from "./agent-panel.js";
import { glide } from "./animation.js";
import { takeControls } from "./controls.js";
import { Game } from "./game.js";

/** What a move did, for a screen reader. @param {Scene} before @param {Scene} after */
function changes(before, after) {
  const told = tellMove(after);
  if (told) return `${toldText(told)} `;
  return shifted(before, after)
    .map(([id, place]) => `${id === "player" ? "You" : id} to ${place}. `)
    .join("");
}

/**
 * The run is stopped only once an agent has been chosen. If the fork then fails, its result offers to play on.
 * @param {Game} game
 */
async function handOver(game) {
  const start = game.timeline?.start;
  if (!start) return;
  const { openDialog } = await loadDialog();
  await openDialog({
    title: "Hand your position to an agent",
    intro: `Your game ends here, after ${count(game.line.length - 1, "move")}, and an agent plays on from your board. You can come back and play on too.`,
    start,
    place: { branch: LEAD },
    byHand: false,
    async prepare() {
      if (!game.finish) await stopRun(start.run);
      await game.order({ kind: "look" });
    },
  });
}

/** @param {Opening} opening @param {string} goal what the level asks for, in a line @param {Child} links to its collection */
export function drawCabinet(opening, goal, links) {
  const { level, parent, inherited } = opening;
  const game = new Game(opening);
  const drawing = drawBoard(opening.scene, opening.pictureUrl, `${level.title}: your board`);
  const { follow, rested } = glide(drawing, game.line);
  const partner = drawPartner(game);
  const controls = takeControls(drawing, {
    scene: () => game.scene,
    play: (moves, carried) => game.order({ kind: "play", moves, carried }),
  });
  /** A slide that is still in hand is played first. @param {Order["kind"]} kind */
  const order = (kind) => {
    controls.finish();
    return game.order({ kind });
  };

  const [tally, voice] = [h("b", "tally"), h("p", { class: "unseen", role: "status" })];
  const caption = h("div", { class: "caption", role: "alert" });
  const problem = drawProblem();
  const undo = h("button", { onclick: () => order("undo"), "aria-keyshortcuts": "Backspace Control+Z" }, "Undo");
  const restart = h("button", { onclick: () => order("restart") }, icon("replay"), "Restart");
  const giveUp = h("button", { class: "quiet", onclick: () => order("give_up") }, "Give up and compare");
  const hand = taskButton("", problem, () => order("look").then(() => handOver(game)), "Hand to an agent");
  const par = level.par?.moves;
  const header = h(
    "header",
    {},
    tally,
    inherited > 0 && h("span", "hint", `after ${figure(inherited)} inherited`),
    par !== undefined && h("span", "chip", `Par ${figure(par)}${inherited ? " in all" : ""}`),
  );
  const stage = h("div", "screen", header, h("div", "holder", drawing.framed()), caption);
  controls.element.querySelector(".hints")?.append(h("dt", {}, h("kbd", {}, "Backspace")), h("dd", {}, "Undo."));
  const side = h(
    "div",
    "side panel",
    opening.warning,
    h("div", "actions steps", undo, restart),
    controls.element,
    partner.element,
    h("div", "actions ways", hand, giveUp),
    problem,
  );
  const origin = parent
    ? h("a", { href: `/runs/${parent}` }, "See the run that you took over")
    : h("a", { href: `/?${new URLSearchParams({ level: level.id })}` }, "Choose another level");
  const about = h("p", {}, goal, " ", (!parent && links) || origin);
  const heading = h("header", {}, h("h1", {}, level.title), about);

  const end = async () => {
    const { timeline, finish } = game;
    if (!timeline || !finish) return;
    controls.release();
    stage.classList.toggle("solved", finish.outcome === "solved");
    fill(caption, h("p", "outcome", pixels(OUTCOMES[finish.outcome]), h("span", "unseen", OUTCOMES[finish.outcome])));
    const { drawStandings } = await withSheets("play/standings.js", import("./standings.js"));
    const { title, element } = drawStandings(timeline.start, finish, game, hand);
    fill(about, goal, " ", origin);
    fill(side, element, partner.element, problem);
    if (!document.querySelector("dialog:modal")) title.focus({ preventScroll: true });
  };
  const remark = () => {
    if (game.line.length === 1 && game.canUndo) return "Restarted. Undo brings your game back.";
    if (opening.startsSolved) return "This level starts solved, so it needs no move.";
    const full =
      drawing.grip.kind === "place" && !Object.values(/** @type {PieceScene} */ (game.scene).pieces).includes("tray");
    return full ? "The frame is full, but the picture is not right." : "";
  };
  const refresh = () => {
    write(tally, count(game.line.length - 1, "move"));
    // They keep the focus when there is nothing left for them to do.
    undo.ariaDisabled = String(!game.canUndo);
    restart.ariaDisabled = String(game.line.length === 1);
    hand.disabled = giveUp.disabled = !game.timeline;
    hand.title = giveUp.title = game.timeline ? "" : "Your game begins with your first move.";
    fill(caption, h("p", {}, remark()));
    controls.refresh();
    end();
  };
  let told = game.scene;
  game.listener = {
    dragFor: drawing.dragFor,
    heard: partner.refresh,
    rested,
    changed(carried) {
      follow(game.line, carried);
      if (told !== game.scene) write(voice, `${changes(told, game.scene)}${count(game.line.length - 1, "move")}.`);
      told = game.scene;
      refresh();
    },
    refused(move, reason) {
      fill(caption, h("p", "bad", explainRefusal(game.scene, move, reason)));
    },
    failed: (message) => void fill(caption, h("p", "bad", message)),
  };
  bindKeys({ Backspace: () => order("undo"), "Control+z": () => order("undo") });
  refresh();
  game.watch();
  return h("div", "cabinet", heading, stage, side, voice);
}
