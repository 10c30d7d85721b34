// Passwords, cards and one-time codes: which fields hold them, and where else the page shows them.

const MASK = "[masked]";
/** A shorter value would match ordinary text all over the page. */
const MIN_ECHO_LENGTH = 3;
/** Stands between two text nodes, since a page may split one value over several. */
const TEXT_JOINT = "\ue000";

const SECRET_AUTOCOMPLETE = /\b(cc-[a-z-]+|current-password|new-password|one-time-code)\b/i;
const SECRET_WORDS = new RegExp(
  `\\b(${[
    "pass ?(word|wd|code|phrase|wort)|pass|pwd?|pin|mot de passe|contraseña",
    "(credit|debit|payment) ?card|card ?(number|num|no|nr|code|verification|exp\\w*)|kartennummer|numéro de carte",
    "cc ?(number|num|no|exp\\w*|csc)|cv[cvn] ?2?|csc|ccv",
    "expiry|expiration|exp ?(date|month|year)|mm ?yy(yy)?",
    "t?otp|2 ?fa|mfa|one ?time ?(code|pass\\w*)",
    "(security|verification|authentication|authenticator|auth|sms|recovery|backup|login|\\d digit) ?code",
  ].join("|")})\\b`,
  "i",
);
const CARD_GAP = `[\\s${TEXT_JOINT}.-]{0,4}`;
const CARD_NUMBER = new RegExp(
  `(?<!\\d)(?=([2-6]\\d{3}(?:(?:${CARD_GAP}\\d{4}){3}|${CARD_GAP}\\d{6}${CARD_GAP}\\d{4,5}|\\d{9,15})(?!\\d)))`,
  "g",
);

/** Once secret, always secret: "show password" turns a field into plain text. @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** Found to be ordinary since the page was last searched. @type {Set<Element>} */
const ordinaryFields = new Set();
/** The last value of each, which outlasts the field. @type {Map<Element, string>} */
const secretValues = new Map();
/** @type {RegExp[]} */
let secretPatterns = [];
/** What to show for each text that holds a secret. @type {Map<Text, string>} */
let maskedTexts = new Map();

/** @param {string} text */
const soundsSecret = (text) => SECRET_WORDS.test(text.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[\W_]+/g, " "));

/** @param {Element} element */
function isSecretField(element) {
  if (!pageOptions.masks) return false;
  if (secretFields.has(element)) return true;
  if (!isTextField(element) && !isTag(element, "select")) return false;
  const isPassword = isTag(element, "input") && element.type === "password";
  if (ordinaryFields.has(element) && !isPassword) return false;
  const hints = ["name", "id", "placeholder"].map((name) => element.getAttribute(name) ?? "");
  const secret =
    isPassword ||
    SECRET_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") ||
    !["", "none"].includes(styleOf(element).getPropertyValue("-webkit-text-security")) ||
    [...hints, domAccessibility.computeAccessibleName(element), captionOf(element)].some(soundsSecret);
  (secret ? secretFields : ordinaryFields).add(element);
  return secret;
}

/** The short text just before a field with no label, which a person reads as its label. @param {Element} field */
function captionOf(field) {
  if (/** @type {HTMLInputElement} */ (field).labels?.length) return "";
  for (const at of lineage(field).slice(0, 2)) {
    let before = at.previousSibling;
    while (before && !isElement(before) && !before.textContent?.trim()) before = before.previousSibling;
    if (before) return (before.textContent ?? "").trim().length <= 40 ? (before.textContent ?? "") : "";
  }
  return "";
}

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
  const value = isSecretField(field) && !isTag(field, "select") && fieldValue(field);
  if (value) secretValues.set(field, value);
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
  return [new RegExp(isNumber && letters.length < 8 ? `(?<!\\d)${body}(?!\\d)` : body, "giu")];
}

/** The start and end of each secret in a text, in order and apart. @param {string} text */
function secretSpans(text) {
  if (!pageOptions.masks || !text) return [];
  const cards = [...text.matchAll(CARD_NUMBER)].filter((found) => passesLuhn(found[1].replace(/\D/g, "")));
  const echoes = secretPatterns.flatMap((pattern) => [...text.matchAll(pattern)]);
  const found = [...cards, ...echoes].map((one) => [one.index, one.index + (one[1] ?? one[0]).length]);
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

/** Looks through the whole page, however much of it is read. Returns what a screenshot must not show. */
function findSecrets() {
  if (!pageOptions.masks) return [];
  ordinaryFields.clear();
  const nodes = [...drawnNodes()];
  const elements = nodes.filter(isElement);
  elements.forEach(rememberSecret);
  secretPatterns = [...new Set(secretValues.values())].flatMap(echoPattern);
  const closed = elements.filter((one) => isMaskedField(one) || isMaskedFrame(one));
  const areas = [...closed.map(areaOf), ...maskTexts(nodes.filter(isText))];
  return areas.map((area) => overlapOf(area, viewportArea())).filter((area) => !isEmptyArea(area));
}

/** Fills `maskedTexts`, and returns where their secrets are drawn. @param {Text[]} texts */
function maskTexts(texts) {
  const spans = secretSpans(texts.map((text) => text.data).join(TEXT_JOINT));
  maskedTexts = new Map();
  const areas = [];
  let [start, next] = [0, 0];
  for (const text of texts) {
    while (spans[next]?.[1] <= start) next++;
    const own = [];
    for (let at = next; spans[at]?.[0] < start + text.length; at++) {
      const [from, to] = [Math.max(spans[at][0] - start, 0), Math.min(spans[at][1] - start, text.length)];
      const range = text.ownerDocument.createRange();
      range.setStart(text, from);
      range.setEnd(text, to);
      areas.push(placed(range.getBoundingClientRect(), text.ownerDocument));
      own.push([from, to]);
    }
    if (own.length) maskedTexts.set(text, redacted(text.data, own));
    start += text.length + TEXT_JOINT.length;
  }
  return areas;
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
