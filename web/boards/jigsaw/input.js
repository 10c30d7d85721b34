/** Placing tiles: from the tray to the frame, within the frame, and back. */

import { fill, h, set, svg } from "../../lib/dom.js";
import { box, clamp, put, STEPS } from "../geometry.js";
import { cellAt, stepKeys, WASD } from "../input.js";

/**
 * @param {InputContext} context @param {(id: string) => SVGElement} draw a copy of a tile
 * @param {(id: string, place: TilePlace) => Box} boxOf @returns {InputHandler}
 */
export function placeInput({ scene, play, layer, say }, draw, boxOf) {
  const { rows, cols, tiles } = /** @type {JigsawScene} */ (scene());
  let held = "";
  /** Where the keys point. The tray's columns follow the frame's. @type {Cell | undefined} */
  let spot;
  /** Whether the press began on a tile, and whether that tile was in hand already. */
  let [onTile, again] = [false, false];
  const [landed, lifted] = [svg("g"), svg("g")];
  layer.append(landed, lifted);

  const placeOf = (/** @type {string} */ id) => /** @type {TilePlace} */ (scene().pieces[id]);
  /** @param {Cell} cell @returns {TilePlace} */
  const placeOfCell = ([row, col]) => (col < cols ? [row, col] : "tray");
  /** The tile whose slot in the tray this is. @param {Cell} cell */
  const ownerOf = ([row, col]) => tiles[row * cols + col - cols];
  /** @param {Cell} cell */
  const tileOn = (cell) =>
    tiles.find((id) => String(placeOf(id)) === String(placeOfCell(cell)) && (cell[1] < cols || id === ownerOf(cell)));
  /** @param {Point} point */
  const tileAt = ([x, y]) =>
    tiles.find((id) => {
      const [left, top, width, height] = boxOf(id, placeOf(id));
      return left <= x && x < left + width && top <= y && y < top + height;
    });
  /** Anywhere off the frame is the tray. @param {Point} point @returns {TilePlace} */
  const placeAt = (point) => {
    const [row, col] = cellAt(point);
    return row < 0 || row >= rows || col < 0 ? "tray" : placeOfCell([row, col]);
  };
  /** @param {string} name @param {number[]} place */
  const copy = (name, place) => put(svg("g", { class: name }, draw(held)), place);

  const buttons = tiles.map((id) =>
    h(
      "button",
      { type: "button", "aria-label": `Tile ${id}`, onclick: () => take(held === id ? "" : id) },
      svg("svg", { class: "jigsaw", viewBox: "0 0 100 100", "aria-hidden": "true" }, draw(id)),
    ),
  );
  const back = h("button", { type: "button", class: "back", onclick: () => place("tray") }, "To the tray");
  /** @param {Point} [pointer] */
  const refresh = (pointer) => {
    const aim = pointer ? placeAt(pointer) : spot && placeOfCell(spot);
    fill(
      lifted,
      !!held && box("taken", ...boxOf(held, placeOf(held))),
      !!held && !pointer && Array.isArray(aim) && copy("preview", aim),
      Array.isArray(aim) && box("aim", ...boxOf(held, aim)),
      aim === "tray" && !pointer && spot && box("aim", ...boxOf(ownerOf(spot), aim)),
      !!held && pointer && copy("in-hand", [pointer[1] / 100 - 0.5, pointer[0] / 100 - 0.5]),
    );
    tiles.forEach(
      (id, i) => void set(buttons[i], { "aria-pressed": String(id === held), disabled: placeOf(id) !== "tray" }),
    );
    back.disabled = !held || placeOf(held) === "tray";
  };
  /** @param {string} id */
  const take = (id) => {
    held = id;
    say(id ? `Holding ${id}.` : "Nothing in hand.");
    refresh();
  };
  /** @param {TilePlace} to */
  const place = async (to, carried = false) => {
    const [id, waiting] = [held, svg("g")];
    if (String(to) === String(placeOf(id))) return take("");
    if (carried && to !== "tray") landed.append(fill(waiting, copy("in-hand", to)));
    held = "";
    refresh();
    await play([`${id}:${to}`], carried);
    waiting.remove();
    refresh();
  };
  /** @param {Cell} cell */
  const point = (cell) => {
    spot = cell;
    say(`${cell[1] < cols ? cell : "Tray"}: ${tileOn(cell) ?? "empty"}.`);
    refresh();
  };
  /** @param {string} letter */
  const step = (letter) => {
    const [down, across] = STEPS[letter];
    point(spot ? [clamp(spot[0] + down, 0, rows - 1), clamp(spot[1] + across, 0, 2 * cols - 1)] : [0, 0]);
  };
  /** @param {number} by */
  const browse = (by) => {
    const loose = tiles.filter((id) => placeOf(id) === "tray");
    spot ??= [0, 0];
    take(loose.at((Math.max(loose.indexOf(held), by < 0 ? 0 : -1) + by) % loose.length) ?? "");
  };
  const takeOrPlace = () => {
    if (!spot) point([0, 0]);
    else if (held) place(placeOfCell(spot), spot[1] < cols);
    else take(tileOn(spot) ?? "");
  };

  refresh();
  return {
    hints: [
      ["Drag", "Move a tile. Or tap it, then tap where it goes."],
      ["N P", "Take the next or previous tile from the tray."],
      ["← ↑ ↓ →", "Point at a square of the frame or the tray."],
      ["Enter", "Take or place a tile there."],
      ["T", "Send a tile back to the tray."],
    ],
    panel: () => h("div", { class: "tray", role: "group", "aria-label": "Tray" }, ...buttons, back),
    step,
    keys: {
      ...stepKeys(WASD, step),
      n: () => browse(1),
      p: () => browse(-1),
      t() {
        held ||= (spot && tileOn(spot)) ?? "";
        if (held) place("tray");
      },
      Enter: takeOrPlace,
      " ": takeOrPlace,
      get Escape() {
        return !!held && (() => take(""));
      },
    },
    press({ from }) {
      const id = tileAt(from);
      [onTile, again, spot] = [!!id, id === held, undefined];
      if (id) take(id);
    },
    drag({ to }) {
      if (onTile) refresh(to);
    },
    lift({ to, dragged }) {
      if (held && (dragged || again || !onTile)) place(placeAt(to), onTile && dragged);
      else refresh();
    },
    drop: () => take(""),
    refresh: () => refresh(),
  };
}
