/** The class's move beside the one that was played and a better one. */

import { drawBoard, nameMove, rendererOf } from "../boards/board.js";
import { focusButton, h, set } from "../lib/dom.js";
import { formatBounds, formatLength } from "../lib/format.js";

/** @param {MoveGrade} graded @param {Metric} metric @returns {[tone: string, title: string, why: string]} */
function verdict(graded, metric) {
  const { grade, distance, solvable, wasted_by, on_dead_board, cause } = graded;
  if (on_dead_board) return ["", "Too late", "This board was lost already. No move can save it."];
  if (grade === "unknown" && solvable)
    return ["", "~ Still solvable", `It leaves ${formatBounds(graded, metric)}, and is not proved best.`];
  const proof = cause ? `Now ${cause}.` : "A search proves that no solution is left.";
  if (grade === "unknown" && solvable === false)
    return ["bad", "! Lost by here", `${proof} The board may have been lost already.`];
  if (grade === "unknown") return ["", "? Unknown", "The solver could not prove a grade in time."];
  if (grade === "fatal") return ["bad", "✗ Fatal", proof];
  if (grade === "exploring") return ["good", "○ Exploring", "It is off the shortest way, but finds something out."];
  if (grade === "wasted") return ["warn", "! Wasted", `It costs ${formatLength(wasted_by ?? 0, metric)} extra.`];
  return ["good", "✓ Best", distance ? `${formatLength(distance, metric)} to go.` : "It solves the puzzle."];
}

/**
 * @param {GradedGuess & {guess: MoveGrade}} answer
 * @param {{scene: Scene, pictureUrl: PictureUrl, who: string}} question
 * @param {(moves: string[] | undefined, tone: string) => void} show on the big board: arrows, or else the class's move
 */
export function drawGrades({ guess, played, metric }, { scene, pictureUrl, who }, show) {
  /** @type {HTMLElement[]} */
  const buttons = [];
  /** @param {string} name @param {string[]} moves @param {string[]} said */
  const card = (name, moves, [tone, title, why]) => {
    const way = rendererOf(scene).quiz?.formatGuess?.(moves, scene) ?? nameMove(scene, moves[0]);
    const board = drawBoard(scene, pictureUrl, `${name}: ${way}`);
    board.suggest(scene, moves, tone);
    const onclick = () => {
      for (const other of buttons) other.ariaPressed = String(other === button);
      show(moves === guess.moves ? undefined : moves, tone);
    };
    const button = set(focusButton(name, onclick), { "aria-pressed": String(!buttons.length) });
    buttons.push(button);
    const head = h("h3", "wrap-row spread", button, h("b", tone, title));
    return h(
      "li",
      "guess-card side-card panel pressable",
      h("div", "board-frame", board.element),
      h("div", {}, head, h("p", "way", way), h("p", {}, why)),
    );
  };
  const another = guess.better.length > 0 && String(guess.better) !== String(played?.moves);
  return h(
    "ul",
    "guess-cards",
    card("The class", guess.moves, verdict(guess, metric)),
    played ? card(who, played.moves, verdict(played, metric)) : h("li", "hint", `${who} went no further from here.`),
    another && card("A better move", guess.better, ["good", "", "The solver’s choice."]),
  );
}
