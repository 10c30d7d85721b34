/** The board of a plug-in's family: its text or its own `drawScene`, played with a button for each move or by typing. */

import { fill, h, onChange, svg } from "../lib/dom.js";
import { ends } from "./geometry.js";

/** Of a character, in board units. */
const [WIDTH, HEIGHT] = [60, 125];
/** The smallest view, so that a short text is not drawn huge. */
const [MIN_COLUMNS, MIN_ROWS] = [20, 6];
const WIDE = /\p{Emoji_Presentation}|\p{Script=Han}|\p{Script=Hiragana}|\p{Script=Katakana}|\p{Script=Hangul}/gu;

/** @param {string} line */
const columnsOf = (line) => [...line].length + (line.match(WIDE)?.length ?? 0);

/** A line in runs, with the characters that differ from `before` marked. @param {string} line @param {string} before */
function markChanges(line, before) {
  const old = [...before];
  /** @type {{changed: boolean, text: string}[]} */
  const runs = [];
  for (const [column, character] of [...line].entries()) {
    const [changed, last] = [character !== old[column], runs.at(-1)];
    if (last?.changed === changed) last.text += character;
    else runs.push({ changed, text: character });
  }
  return runs.map(({ changed, text }) => (changed ? svg("tspan", { class: "changed" }, text) : text));
}

/** Draws a scene's text. The view only grows, so that a board does not jump about. */
function textDrawer() {
  let [columns, rows] = [0, 0];
  return (/** @type {Scene} */ scene, /** @type {Scene} */ before) => {
    const lines = scene.text_lines ?? [];
    columns = lines.reduce((most, line) => Math.max(most, columnsOf(line)), columns);
    rows = Math.max(rows, lines.length);
    const [width, height] = [Math.max(columns, MIN_COLUMNS) * WIDTH, Math.max(rows, MIN_ROWS) * HEIGHT];
    const viewBox = [(columns * WIDTH - width) / 2, (rows * HEIGHT - height) / 2, width, height].join(" ");
    const drawn = lines.map((line, row) =>
      svg("text", { y: (row + 0.5) * HEIGHT }, ...markChanges(line, before.text_lines?.[row] ?? "")),
    );
    return svg("svg", { viewBox, class: "board-text" }, ...drawn);
  };
}

/** @param {Player} player @returns {Controls} */
function attachButtons({ scene, play }) {
  const buttons = h("div", { class: "legal-moves", role: "group", "aria-label": "Legal moves", tabindex: -1 });
  const typed = h("input", {
    "aria-label": "Type moves",
    placeholder: "Type moves",
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    play([typed.value]);
    typed.value = "";
  };
  const element = h(
    "div",
    "controls plain-controls stack",
    buttons,
    h("form", { onsubmit }, typed, h("button", {}, "Play")),
  );
  const showButtons = onChange((/** @type {string[] | undefined} */ moves) => {
    const hadFocus = buttons.contains(document.activeElement);
    fill(buttons, ...(moves ?? []).map((move) => h("button", { onclick: () => play([move]) }, move)));
    if (hadFocus) buttons.focus({ preventScroll: true });
  });
  const refresh = () => showButtons(scene().legal_moves);
  refresh();
  return { element, refresh, finish() {}, release: () => element.remove() };
}

/** @param {(scene: Scene) => SVGSVGElement} [drawScene] the family's own @returns {Renderer} */
export function plainRenderer(drawScene) {
  /** Once the family's code has failed, its boards are drawn as text. @param {Scene} scene */
  const ownDrawing = (scene) => {
    try {
      const drawn = drawScene?.(scene);
      if (!drawScene || drawn?.viewBox.baseVal.width) return drawn;
      throw new TypeError("It must return an <svg> element with a viewBox.");
    } catch (error) {
      console.error(`The drawScene of the family ${scene.family} failed.`, error);
      drawScene = undefined;
      return undefined;
    }
  };
  /** @param {Scene} first @returns {FamilyDrawing} */
  const draw = (first) => {
    const [layer, drawText] = [svg("g"), textDrawer()];
    const element = svg("svg", {}, layer);
    /** @param {Scene} scene @param {Scene} before */
    const paint = (scene, before) => {
      const drawn = ownDrawing(scene) ?? drawText(scene, before);
      const { width, height } = drawn.viewBox.baseVal;
      for (const [name, size] of Object.entries({ width, height })) drawn.setAttribute(name, String(size));
      element.setAttribute("viewBox", `0 0 ${width} ${height}`);
      fill(layer, drawn);
    };
    paint(first, first);
    let shown = first;
    return {
      element,
      arrows: () => [],
      input: { kind: "custom", attach: attachButtons },
      show(pose) {
        const [before, scene] = ends(pose);
        if (scene !== shown) paint(scene, before);
        shown = scene;
      },
    };
  };
  return { draw, pace: 350, playPace: 60, quiz: { instructions: "Choose one move." } };
}
