// Keys by name, and their DevTools events, as on a US keyboard.

const MODIFIER_BITS = { Alt: 1, Control: 2, Shift: 8 };
/** @type {Record<string, number>} */
const KEY_CODES = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
};
/** By lower-case name. Command counts as Control, so that one chord means the same on every system. */
const KEY_NAMES = new Map(
  [
    ...[...Object.keys(KEY_CODES), ...Object.keys(MODIFIER_BITS)].map((key) => [key.toLowerCase(), key]),
    ...["Left", "Up", "Right", "Down"].flatMap((way) =>
      [way, `${way}arrow`].map((name) => [name.toLowerCase(), `Arrow${way}`]),
    ),
    ...["ctrl", "cmd", "command", "meta", "controlormeta"].map((name) => [name, "Control"]),
    ...Object.entries({ return: "Enter", esc: "Escape", del: "Delete", pgup: "PageUp", pgdn: "PageDown" }),
    ...Object.entries({ option: "Alt", space: " ", spacebar: " ", plus: "+", minus: "-" }),
  ].map(([name, key]) => [name, key]),
);
/** Each key's code, its number, and what it types without Shift and with it. @type {[string, number, string][]} */
const PRINTING_KEYS = [
  ["Space", 32, " "],
  ["Semicolon", 186, ";:"],
  ["Equal", 187, "=+"],
  ["Comma", 188, ",<"],
  ["Minus", 189, "-_"],
  ["Period", 190, ".>"],
  ["Slash", 191, "/?"],
  ["Backquote", 192, "`~"],
  ["BracketLeft", 219, "[{"],
  ["Backslash", 220, "\\|"],
  ["BracketRight", 221, "]}"],
  ["Quote", 222, "'\""],
];
for (const [digit, sign] of [...")!@#$%^&*("].entries())
  PRINTING_KEYS.push([`Digit${digit}`, 48 + digit, digit + sign]);
for (let code = 65; code <= 90; code++) {
  PRINTING_KEYS.push([`Key${String.fromCharCode(code)}`, code, String.fromCharCode(code + 32, code)]);
}

/** @param {string} key */
const printingKey = (key) => (key.length === 1 ? PRINTING_KEYS.find(([, , typed]) => typed.includes(key)) : undefined);

/** @param {string} key */
const isCharacter = (key) => [...key].length === 1;

/** @param {string} text As in Control+Shift+ArrowLeft. @returns {PageChord} */
function chordOf(text) {
  const chord = { key: "", modifiers: 0 };
  const spelt = isCharacter(text)
    ? text
    : text.trim().replace(/\b(ctrl|control|shift|alt|cmd|meta)[- ](?=[^+\s])/gi, "$1+");
  const parts = isCharacter(spelt) ? [spelt] : spelt.split(/\s*\+\s*(?=.)/);
  for (const [at, part] of parts.entries()) {
    const plain = part.toLowerCase().replace(/[\s_-]/g, "");
    const key = isCharacter(part) ? part : (KEY_NAMES.get(plain) ?? /^(?:key|digit)(\w)$/.exec(plain)?.[1]);
    const bit = MODIFIER_BITS[/** @type {"Alt"} */ (key)];
    if (!key || Boolean(bit) === (at === parts.length - 1)) {
      throw new PageRefusal(
        `${JSON.stringify(shortened(text, 40))} is no key that can be pressed. Use one character, Space, ` +
          `${Object.keys(KEY_CODES).join(", ")}, or a chord such as Control+a. To enter text, use type`,
      );
    }
    if (bit) chord.modifiers |= bit;
    else chord.key = key === "\n" ? "Enter" : key === "\t" ? "Tab" : key;
  }
  if (isCharacter(chord.key) && chord.modifiers & MODIFIER_BITS.Control) chord.key = chord.key.toLowerCase();
  else if (chord.modifiers === MODIFIER_BITS.Shift) chord.key = printingKey(chord.key)?.[2][1] ?? chord.key;
  return chord;
}

/** @param {PageChord} chord */
function chordName({ key, modifiers }) {
  const held = Object.entries(MODIFIER_BITS).filter(([, bit]) => modifiers & bit);
  return [...held.map(([name]) => name), key === " " ? "Space" : key].join("+");
}

/**
 * @param {PageChord} chord
 * @param {string[]} [commands] Editing commands, which macOS does not infer. @returns {PageStep[]}
 */
function keySteps({ key, modifiers }, commands = []) {
  const [code, windowsVirtualKeyCode, typed] = printingKey(key) ?? [
    key in KEY_CODES ? key : "",
    KEY_CODES[key] ?? 0,
    "",
  ];
  const text = modifiers & ~MODIFIER_BITS.Shift ? "" : key === "Enter" ? "\r" : isCharacter(key) ? key : "";
  const shift = typed[1] === key ? MODIFIER_BITS.Shift : 0;
  const params = { key, code, windowsVirtualKeyCode, modifiers: modifiers | shift };
  return [
    { method: "Input.dispatchKeyEvent", params: { ...params, type: text ? "keyDown" : "rawKeyDown", text, commands } },
    { method: "Input.dispatchKeyEvent", params: { ...params, type: "keyUp" } },
  ];
}

/** @param {string} text @returns {PageStep} */
const insertStep = (text) => ({ method: "Input.insertText", params: { text } });
