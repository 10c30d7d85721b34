/** Colours Python for reading. It only wraps stretches of text, so a wrong guess costs a colour and nothing more. */

import { h } from "../lib/dom.js";

const KEYWORDS =
  "and as assert async await break class continue def del elif else except finally for from global if import in " +
  "is lambda nonlocal not or pass raise return try while with yield";
/** A string that is never closed runs to the end, so no text is scanned twice. */
const TOKEN = new RegExp(
  [
    "(?<comment>#.*)",
    String.raw`(?<string>(?:\b[rbfu]{1,2})?(?:(?<long>"""|''')(?:\\[^]|[^])*?(?:\k<long>|$)|(?<quote>["'])(?:\\[^]|(?!\k<quote>).)*\k<quote>?))`,
    String.raw`(?<keyword>\b(?:${KEYWORDS.replaceAll(" ", "|")})\b)`,
    String.raw`(?<constant>\b(?:True|False|None|\d[\w.]*)\b)`,
    String.raw`(?<call>\b[A-Za-z_]\w*(?=\())`,
  ].join("|"),
  "g",
);

/** With numbered lines, since a traceback names them. @param {string} source */
export function drawPython(source) {
  let line = h("span", "line");
  const block = h("pre", "python", line);
  /** @param {string} text @param {string} [kind] */
  const put = (text, kind) => {
    for (const piece of text.split(/(?<=\n)/)) {
      line.append(kind ? h("span", `py-${kind}`, piece) : piece);
      if (piece.endsWith("\n")) line = block.appendChild(h("span", "line"));
    }
  };
  const code = source.trimEnd();
  let at = 0;
  for (const { 0: text, index, groups = {} } of code.matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    put(code.slice(at, index));
    put(text, kind);
    at = index + text.length;
  }
  put(code.slice(at));
  return block;
}
