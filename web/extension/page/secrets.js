// Where a page shows the values of its secret fields, or any card number.

const MASK = "[masked]";
/** A shorter value would match ordinary text all over the page. */
const MIN_ECHO_LENGTH = 3;
/** A shorter value is matched only as a whole word or number. */
const MIN_INNER_ECHO_LENGTH = 8;
/** Stands between two text nodes, since a page may split one value over several. */
const TEXT_JOINT = "\ue000";

const CARD_GAP = `[\\s${TEXT_JOINT}.-]{0,4}`;
const CARD_NUMBER = new RegExp(
  `(?<!\\d)(?=([2-6]\\d{3}(?:(?:${CARD_GAP}\\d{4}){3}|${CARD_GAP}\\d{6}${CARD_GAP}\\d{4,5}|\\d{9,15})(?!\\d)))`,
  "g",
);

/** The last value of each, which outlasts the field. @type {Map<Element, string>} */
const secretValues = new Map();
/** @type {RegExp[]} */
let secretPatterns = [];
/** What to show for each text that holds a secret. @type {Map<Text, string>} */
let maskedTexts = new Map();

/**
 * Whether a field's value is kept from the agent, for what the field is or for what it holds.
 * @param {Element} field
 */
function isMaskedField(field) {
  const shown = isTag(field, "select")
    ? field.selectedOptions[0]?.label
    : isTag(field, "input", "textarea") && field.value;
  return isSecretField(field) || secretSpans(shown || "").length > 0;
}

/** Another site's frame cannot be searched, and is where card forms often are. @param {Element} element */
const isMaskedFrame = (element) => pageOptions.masks && isFrame(element) && !documentIn(element);

/** @param {Element} field */
function rememberSecret(field) {
  if (!isSecretField(field) || isTag(field, "select") || holdsCommonValue(field)) return;
  const line = boxesWith(field);
  remember(field, fieldValue(field));
  if (line) remember(line.holder, line.value);
}

/** @param {Element} holder @param {string} value */
function remember(holder, value) {
  if (!value || value === secretValues.get(holder)) return;
  secretValues.set(holder, value);
  globalThis.arcadeSecret?.(JSON.stringify({ field: idOf(holder), value }));
}

/** Catches what happens between two readings: a password that is shown, or one that is typed and then cleared. */
function watchSecrets() {
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (isElement(target) && oldValue?.toLowerCase() === "password") secretFields.add(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  addEventListener("input", (event) => rememberSecret(/** @type {Element} */ (event.composedPath()[0])), true);
}

/** @param {string} digits */
function passesLuhn(digits) {
  const doubled = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return doubled.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

/** @param {string} text */
const cardNumbersIn = (text) =>
  [...text.matchAll(CARD_NUMBER)].filter(([, card]) => passesLuhn(card.replace(/\D/g, "")));

/** Matches a value however it is spaced, and as an address would encode it. @param {string} value */
function echoPattern(value) {
  const isNumber = /^[\d\s/-]+$/.test(value);
  const letters = [...value.replace(isNumber ? /\D/g : /\s/g, "")].slice(0, 200);
  if (letters.length < MIN_ECHO_LENGTH) return [];
  const spelt = letters.map((letter) => {
    const bytes = [...new TextEncoder().encode(letter)].map((byte) => `%${byte.toString(16).padStart(2, "0")}`);
    return `(?:\\u{${letter.codePointAt(0)?.toString(16)}}|${bytes.join("")})`;
  });
  const body = spelt.join(`(?:[\\s+${TEXT_JOINT}${isNumber ? "/-" : ""}]|%20|%2f){0,4}`);
  const [before, after] = isNumber ? ["\\d\\.?", "\\.?\\d"] : ["[a-z]", "[a-z]"];
  // An escape, such as %3D or \n, ends in a letter or digit that is no part of a word.
  const whole = `(?:(?<!${before})|(?<=%[0-9a-f]{2}|\\\\[a-z]))${body}(?!${after})`;
  return [new RegExp(letters.length < MIN_INNER_ECHO_LENGTH ? whole : body, "giu")];
}

/** The start and end of each secret in a text, in order and apart. @param {string} text */
function secretSpans(text) {
  if (!pageOptions.masks || !text) return [];
  const echoes = secretPatterns.flatMap((pattern) => [...text.matchAll(pattern)]);
  const found = [...cardNumbersIn(text), ...echoes].map((one) => [one.index, one.index + (one[1] ?? one[0]).length]);
  /** @type {number[][]} */
  const spans = [];
  for (const span of found.sort((a, b) => a[0] - b[0])) {
    const last = spans.at(-1);
    if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1]);
    else spans.push(span);
  }
  return spans;
}

/** @param {string} text @param {number[][]} [spans] */
const redacted = (text, spans = secretSpans(text)) =>
  spans.reduceRight((rest, [start, end]) => rest.slice(0, start) + MASK + rest.slice(end), text);

/** A form that is sent by GET puts its secrets in the next page's address. @param {string} address */
function redactedAddress(address) {
  if (!pageOptions.masks) return address;
  const hide = (/** @type {string} */ pair, /** @type {string} */ name) =>
    soundsSecret(name) || /token|secret|^code$/i.test(name) ? `${name}=${MASK}` : pair;
  const bare = address.replace(/\/\/[^/?#]*@/, "//").replace(/(?<=\d)(\+|%20)(?=\d{4})/g, " ");
  return redacted(bare.replace(/(?<=[?&#])([^=&#]+)=[^&#]*/g, hide)).replaceAll(" ", "+");
}

/** A tool's answer can name secrets that the page never showed. @param {string} text */
const redactedJson = (text) =>
  redacted(text).replace(/("([^"\\]{1,60})"\s*:\s*)("(?:[^"\\]|\\.)*"|\d+)/g, (pair, start, key) =>
    pageOptions.masks && soundsSecret(key) ? `${start}"${MASK}"` : pair,
  );

/** Looks through the whole page, however much of it is read. Returns what holds a secret. */
function findSecrets() {
  if (!pageOptions.masks) return { elements: [], ranges: [] };
  ordinaryFields.clear();
  const nodes = [...drawnNodes()];
  const elements = nodes.filter(isElement);
  elements.forEach(rememberSecret);
  secretPatterns = [...new Set([...pageOptions.secrets, ...secretValues.values()])].flatMap(echoPattern);
  const closed = elements.filter((one) => isMaskedField(one) || isMaskedFrame(one));
  return { elements: closed, ranges: maskTexts(nodes.filter(isText)) };
}

/** Fills `maskedTexts`, and returns the ranges of their secrets. @param {Text[]} texts */
function maskTexts(texts) {
  const spans = secretSpans(texts.map((text) => text.data).join(TEXT_JOINT));
  maskedTexts = new Map();
  const ranges = [];
  let [start, next] = [0, 0];
  for (const text of texts) {
    while (spans[next]?.[1] <= start) next++;
    const own = [];
    for (let at = next; spans[at]?.[0] < start + text.length; at++) {
      const [from, to] = [Math.max(spans[at][0] - start, 0), Math.min(spans[at][1] - start, text.length)];
      const range = text.ownerDocument.createRange();
      range.setStart(text, from);
      range.setEnd(text, to);
      ranges.push(range);
      own.push([from, to]);
    }
    if (own.length) maskedTexts.set(text, redacted(text.data, own));
    start += text.length + TEXT_JOINT.length;
  }
  return ranges;
}

/** @param {Element | null} element */
function refuseIfSecret(element) {
  if (!pageOptions.masks || !element) return;
  const field = lineage(element).find(isMaskedField);
  if (field) throw new PageRefusal(`${described(field)} is for a password, card or code: the person must fill this in`);
  if (isMaskedFrame(element)) {
    throw new PageRefusal("that is a frame of another site, which is masked: the person must fill this in");
  }
}
