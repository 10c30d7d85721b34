/** Sliding blocks. A block that is picked up records a path, which is played as one move when it is let go. */

import { fill, h, svg } from "../../lib/dom.js";
import { drawArrow } from "../arrows.js";
import { between, cellsAlong, clamp, middle, put, STEPS } from "../geometry.js";
import { cellAt, DIRECTIONS, toward } from "../input.js";

/** How far, in cells, the pointer must lead a block to draw it on. Over a half, so that a wobble changes nothing. */
const DRAG_THRESHOLD = 0.6;

/** @param {InputContext} context @param {(id: string) => SVGElement} draw a copy of a block @returns {InputHandler} */
export function slideInput({ scene, play, layer, say }, draw) {
  const board = () => /** @type {KlotskiScene} */ (scene());
  let chosen = board().goal.piece;
  let [held, shown, path] = [false, false, ""];
  /** Whether the keys are in use, which have nothing like a finger's lifting to end a slide. */
  let keyed = false;
  /** Whether the press began on a block, and whether that block was in hand already. */
  let [onBlock, again] = [false, false];
  const [landed, lifted] = [svg("g"), svg("g")];
  layer.append(landed, lifted);
  const ok = h("button", { type: "button", "aria-label": "OK: take or let go", onclick: () => toggle() }, "OK");

  /** @param {string} id @param {Cell} corner @returns {Cell[]} */
  const cellsOf = (id, corner = board().pieces[id]) =>
    board().shapes[id].map(([row, col]) => [row + corner[0], col + corner[1]]);
  /** @param {Cell} cell */
  const blockAt = (cell) =>
    Object.keys(board().shapes).find((id) => cellsOf(id).some((own) => String(own) === String(cell)));
  const route = (steps = path) => cellsAlong(board().pieces[chosen], steps);
  const end = (steps = path) => route(steps)[steps.length];

  /** @param {string} name @param {number[]} place */
  const copy = (name, place) => put(svg("g", { class: name }, draw(chosen)), place);
  /** @param {number[]} place */
  const refresh = (place = end()) => {
    const [down, across] = board().shapes[chosen][0];
    const line = route().map(([row, col]) => middle([row + down, col + across]));
    ok.classList.toggle("primary", !!path);
    // The arrow stops short of the block's letter.
    if (path) line.push(between(line[path.length - 1], /** @type {Point} */ (line.pop()), 0.7));
    const [x, y] = middle([place[0] + down, place[1] + across]);
    fill(
      lifted,
      held && copy("left-behind", route()[0]),
      shown && copy(held ? "in-hand" : "chosen", place),
      !!path && svg("g", { class: "arrows" }, drawArrow(line, 6, 0.8)),
      !!path && keyed && svg("text", { class: "prompt", x, y: y + 30 }, "Enter"),
    );
  };
  const drop = () => {
    [held, path] = [false, ""];
    refresh();
  };
  const finish = async () => {
    if (!path) return drop();
    const waiting = svg("g", {}, copy("left-behind", route()[0]), copy("in-hand", end()));
    const move = `${chosen}:${path}`;
    landed.append(waiting);
    drop();
    await play([move], true);
    waiting.remove();
    refresh();
  };
  /** @param {string} id */
  const take = (id) => {
    if (id !== chosen) finish();
    [chosen, held, shown] = [id, true, true];
    say(`Holding ${id}, at ${board().pieces[id]}.`);
    refresh();
  };

  /** Going back over the path shortens it. @param {string} step */
  const extend = (step) => {
    const earlier = route().findIndex((cell) => String(cell) === String(end(path + step)));
    path = earlier < 0 ? path + step : path.slice(0, earlier);
  };
  /** The shortest path to each place where the block can slide, by that place. The service still validates the move. */
  const reachable = () => {
    const { grid, shapes } = board();
    const others = new Set(Object.keys(shapes).flatMap((id) => (id === chosen ? [] : cellsOf(id).map(String))));
    const fits = (/** @type {Cell} */ corner) =>
      cellsOf(chosen, corner).every(([row, col]) => grid[row]?.[col] === "." && !others.has(`${row},${col}`));
    const paths = new Map([[String(end("")), ""]]);
    for (const steps of paths.values()) {
      for (const step of Object.keys(DIRECTIONS)) {
        const next = end(steps + step);
        if (!paths.has(String(next)) && fits(next)) paths.set(String(next), steps + step);
      }
    }
    return paths;
  };
  /** The nearest place where the whole block is still in view. @param {number[]} place */
  const framed = (place) => {
    const { shapes, rows, cols } = board();
    return [rows, cols].map((size, axis) =>
      clamp(place[axis], 0, size - 1 - Math.max(...shapes[chosen].map((cell) => cell[axis]))),
    );
  };
  /** A pointer cuts corners, so a path through something gives way to one round it. @param {number[]} place */
  const dragTo = ([row, col]) => {
    const [before, lead] = [path, () => [row - end()[0], col - end()[1]]];
    while (lead().some((far) => Math.abs(far) > DRAG_THRESHOLD)) extend(toward(lead()[0], lead()[1]));
    if (path === before) return;
    const paths = reachable();
    if (route().some((cell) => !paths.has(String(cell)))) path = paths.get(String(end())) ?? path;
  };
  /** Of the block's parts that can reach a cell, the nearest goes there. @param {Cell} cell */
  const sendTo = ([row, col]) => {
    const far = (/** @type {number[]} */ [r, c]) => Math.hypot(r - end()[0], c - end()[1]);
    const corners = board().shapes[chosen].map(([r, c]) => [row - r, col - c]);
    corners.sort((a, b) => far(a) - far(b));
    const paths = reachable();
    dragTo(corners.find((corner) => paths.has(String(corner))) ?? framed(corners[0]));
  };
  /** The next block in a direction. @param {string} step */
  const neighbour = (step) => {
    const [down, across] = STEPS[step];
    for (let far = 1; far < Math.max(board().rows, board().cols); far++) {
      const found = cellsOf(chosen).map(([row, col]) => blockAt([row + down * far, col + across * far]));
      const other = found.find((id) => id && id !== chosen);
      if (other) return other;
    }
    return chosen;
  };
  const toggle = () => (held ? finish() : take(chosen));

  return {
    hints: [
      ["Drag", "Slide a block, round corners too. Or tap it, then tap where it goes."],
      ["A–Z", "Take the block with that letter."],
      ["← ↑ ↓ →", "Slide the block in hand, or else choose one."],
      ["Enter", "Take or let go. A whole slide is one move."],
      ["Esc", "Put it back."],
    ],
    panel: (pad) => pad(ok),
    step(step) {
      if (held) extend(step);
      else if (shown) chosen = neighbour(step);
      if (String(framed(end())) !== String(end())) path = path.slice(0, -1);
      [shown, keyed] = [true, true];
      const way = Array.from(path, (letter) => DIRECTIONS[letter]).join(", ");
      say(`${chosen}${way && ` ${way}`}, at ${end()}.`);
      refresh();
    },
    keys: {
      ...Object.fromEntries(Object.keys(board().shapes).map((id) => [id, () => take(id)])),
      Enter: toggle,
      " ": toggle,
      get Escape() {
        return held && drop;
      },
    },
    press({ from }) {
      const id = blockAt(cellAt(from));
      [onBlock, again, keyed] = [!!id, held && id === chosen, false];
      if (id) take(id);
    },
    drag({ from, to }) {
      if (!onBlock || !held) return;
      const [row, col] = route()[0];
      const place = framed([row + (to[1] - from[1]) / 100, col + (to[0] - from[0]) / 100]);
      dragTo(place);
      refresh(place);
    },
    lift({ to, dragged }) {
      if (!held || (onBlock && !dragged && !again)) return;
      if (!onBlock) sendTo(cellAt(to));
      shown = false;
      finish();
    },
    drop,
    finish,
    refresh: () => refresh(),
  };
}
