/** The screen of a game: the board, what can be done to it, and the result when it is over. */

import { throwAndReloadAfterOutage } from "../api/connection.js";
import { stopRun } from "../api/runs.js";
import { describeMove, drawBoard, explainRefusal, rendererOf } from "../boards/board.js";
import { movedPieces } from "../boards/geometry.js";
import { openForkDialog } from "../fork/open-dialog.js";
import { drawProblem, taskButton } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { errorMessage, showError } from "../lib/errors.js";
import { count, descriptionText, formatLength, LEAD, OUTCOMES, parName } from "../lib/format.js";
import { icon, pixelText } from "../lib/icons.js";
import { bindKeys } from "../lib/keyboard.js";
import { withSheets } from "../lib/stylesheets.js";
import { saysDiffers } from "../run/status-text.js";
import { drawAgentPanel } from "./agent-panel.js";
import { animateBoard } from "./animation.js";
import { attachControls } from "./controls.js";
import { Game } from "./game.js";

/** What a move did, for a screen reader. @param {Scene} before @param {Scene} after */
function changes(before, after) {
  const description = describeMove(after);
  if (description) return `${descriptionText(description)} `;
  return movedPieces(before, after)
    .map(([id, place]) => `${id === "player" ? "You" : id} to ${place}. `)
    .join("");
}

/** Where the only par is in a metric that leaves out some moves, a game's length in that. @param {Pars} par @param {Frame[]} frames */
function countedAgainst(par, frames) {
  const [[metric], isFree] = [Object.keys(par), rendererOf(frames[0].scene).quiz?.isFree];
  if (!metric || "moves" in par || !isFree) return "";
  return formatLength(frames.filter(({ scene }, i) => i && !isFree(frames[i - 1].scene, scene)).length, metric);
}

/**
 * The run is stopped only once an agent has been chosen. If the fork then fails, its result offers to continue.
 * @param {Game} game
 */
async function handOver(game) {
  const start = game.timeline?.start;
  if (!start) return;
  await openForkDialog({
    title: "Hand your position to an agent",
    intro: `Your game ends here, after ${count(game.frames.length - 1, "move")}, and an agent continues from your board. You can come back and continue too.`,
    start,
    place: { branch: LEAD },
    byHand: false,
    async prepare() {
      if (!game.finish) await stopRun(start.run);
      await game.command({ kind: "sync" });
    },
  });
}

/** @param {GameStart} start @param {string} goal what the level asks for, in a line @param {Child} links to its collection */
export function drawGame(start, goal, links) {
  const { level, parent, inherited } = start;
  const game = new Game(start);
  const drawing = drawBoard(start.scene, start.pictureUrl, `${level.title}: your board`);
  const { follow, settled } = animateBoard(drawing, game.frames);
  const agentPanel = drawAgentPanel(game);
  const controls = attachControls(drawing, {
    scene: () => game.scene,
    play: (moves, carried) => game.command({ kind: "play", moves, carried }),
    read: () => game.read(),
  });
  /** A move that is still being entered is played first. @param {Command["kind"]} kind */
  const command = (kind) => {
    controls.finish();
    return game.command({ kind });
  };

  const [moveCount, counted] = [h("b", "move-count tabular"), h("span", "hint tabular")];
  const announcement = h("p", { class: "visually-hidden", role: "status" });
  const caption = h("div", { class: "caption centered", role: "alert" });
  const [problem, differs] = [
    drawProblem(),
    h("p", { class: "alert warn", role: "status", hidden: !start.scene.live }),
  ];
  const undo = h(
    "button",
    { onclick: () => command("undo"), "aria-keyshortcuts": start.scene.live ? "Control+Z" : "Backspace Control+Z" },
    "Undo",
  );
  const restart = h("button", { onclick: () => command("restart") }, icon("replay"), "Restart");
  const giveUp = h("button", { class: "quiet", onclick: () => command("give_up") }, "Give up and compare");
  const handOverButton = taskButton("", problem, () => command("sync").then(() => handOver(game)), "Hand to an agent");
  const header = h(
    "header",
    "flex-row",
    moveCount,
    counted,
    inherited > 0 && h("span", "hint", `after ${count(inherited, "inherited move")}`),
    Object.keys(level.par ?? {}).length > 0 &&
      h("span", "chip", `${parName(level.par ?? {})}${inherited ? " in all" : ""}`),
  );
  const boardFrame = h("div", "board-frame", header, h("div", "holder", drawing.framed()), caption);
  // In a live world, Backspace is for what is being typed.
  const { live } = start.scene;
  if (!live)
    controls.element.querySelector(".hints")?.append(h("dt", {}, h("kbd", {}, "Backspace")), h("dd", {}, "Undo."));
  const side = h(
    "div",
    "side flex-column panel",
    start.warning,
    differs,
    h("div", "actions steps", undo, restart),
    controls.element,
    agentPanel.element,
    h("div", "actions other-actions", handOverButton, giveUp),
    problem,
  );
  const origin = parent
    ? h("a", { href: `/runs/${parent}` }, "See the run that you took over")
    : h("a", { href: `/?${new URLSearchParams({ level: level.id })}` }, "Choose another level");
  const about = h("p", {}, goal, " ", (!parent && links) || origin);
  const heading = h("header", "wrap-row", h("h1", {}, level.title), about);

  const end = async () => {
    const { timeline, finish } = game;
    if (!timeline || !finish) return;
    controls.release();
    boardFrame.classList.toggle("solved", finish.outcome === "solved");
    fill(
      caption,
      h("p", "outcome", pixelText(OUTCOMES[finish.outcome]), h("span", "visually-hidden", OUTCOMES[finish.outcome])),
    );
    const { drawStandings } = await withSheets("play/standings.js", import("./standings.js")).catch(
      throwAndReloadAfterOutage,
    );
    const { title, element } = drawStandings(timeline.start, finish, game, handOverButton);
    fill(about, goal, " ", origin);
    fill(side, element, agentPanel.element, problem);
    if (!document.querySelector("dialog:modal")) title.focus({ preventScroll: true });
  };
  const remark = () => {
    if (game.frames.length === 1 && game.canUndo) return "Restarted. Undo brings your game back.";
    if (start.startsSolved) return "This level starts solved, so it needs no move.";
    return rendererOf(game.scene).remark?.(game.scene) ?? "";
  };
  const refresh = () => {
    write(moveCount, count(game.frames.length - 1, "move"));
    write(counted, countedAgainst(level.par ?? {}, game.frames));
    // Not `disabled`, which would take the focus from them.
    undo.ariaDisabled = String(!game.canUndo);
    restart.ariaDisabled = String(game.frames.length === 1);
    handOverButton.disabled = giveUp.disabled = !game.timeline;
    handOverButton.title = giveUp.title = game.timeline ? "" : "Your game begins with your first move.";
    fill(caption, h("p", {}, remark()));
    controls.refresh();
    end();
  };
  const showEvents = () => {
    agentPanel.refresh();
    const notice = live && game.timeline?.lead.timedEvents.findLast(({ event }) => saysDiffers(event))?.event;
    if (notice?.type === "notice") write(differs, notice.text);
  };
  showEvents();
  let description = game.scene;
  game.listener = {
    dragFor: drawing.dragFor,
    onEvents: showEvents,
    settled,
    changed(carried) {
      follow(game.frames, carried);
      if (description !== game.scene)
        write(announcement, `${changes(description, game.scene)}${count(game.frames.length - 1, "move")}.`);
      description = game.scene;
      refresh();
    },
    refused(move, reason) {
      fill(caption, h("p", "bad", explainRefusal(game.scene, move, reason)));
    },
    failed: (error) => showError(caption, error, h("p", "bad", errorMessage(error))),
  };
  bindKeys({ Backspace: !live && (() => command("undo")), "Control+z": () => command("undo") });
  refresh();
  game.watch();
  return h("div", "game", heading, boardFrame, side, announcement);
}
