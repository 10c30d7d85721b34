// Which fields hold a password, a card or a one-time code.

const SECRET_AUTOCOMPLETE = /\b(cc-[a-z-]+|current-password|new-password|one-time-code)\b/i;
const EXPIRY_WORDS = "expiry|expiration|(cc|card) ?exp\\w*|exp ?(date|month|year)|mm ?yy(yy)?";
/** @param {string[]} words */
const wholeWords = (...words) => new RegExp(`(?<!\\p{L})(${words.join("|")})(?!\\p{L})`, "iu");
const SECRET_WORDS = wholeWords(
  "\\p{L}*pass ?(word|wd|code|phrase|wort)\\p{L}*|(?<!search.*)pass|pwd?|pin|mot de passe|contraseña",
  "(credit|debit|payment) ?card|card ?(number|num|no|nr|code|verification)",
  "karten(prüf)?nummer|numéro de carte|cryptogramme|número de (la )?tarjeta|código de seguridad",
  "cc ?(number|num|no|csc)|cv[cvn]|csc|ccv",
  EXPIRY_WORDS,
  "t?otp|2 ?fa|mfa|one ?time ?(code|pass\\w*)",
  "(security|verification|authentication|authenticator|auth|sms|recovery|backup|login|\\d digit) ?code",
);
const COMMON_VALUE_WORDS = wholeWords(EXPIRY_WORDS, "cc (\\w+ )?(name|type)");
/** A card's number or a code is often split over this many short fields, or more. */
const MIN_BOXES = 3;
const BOX_NAME = /^$|digit|character|part|\d/i;
const [MAX_BOX_LENGTH, MAX_BOX_WIDTH] = [6, 100];

/** Once secret, always secret: "show password" turns a field into plain text. @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** Found to be ordinary since the page was last searched. @type {Set<Element>} */
const ordinaryFields = new Set();

/** @param {string} text such as `cardNumber` or `card_cvv` */
const asWords = (text) =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** @param {string} text */
const soundsSecret = (text) => SECRET_WORDS.test(asWords(text));

/** @param {Element} element */
function isSecretField(element) {
  if (!pageOptions.masks) return false;
  if (secretFields.has(element)) return true;
  if (!isTextField(element) && !isTag(element, "select")) return false;
  if (ordinaryFields.has(element) && !isPassword(element)) return false;
  const secret = saysSecret(element) || isPartOfSecret(element);
  (secret ? secretFields : ordinaryFields).add(element);
  return secret;
}

/** @param {Element} field */
const isPassword = (field) => isTag(field, "input") && field.type === "password";

/** @param {Element} field */
function saysSecret(field) {
  const autocomplete = field.getAttribute("autocomplete") ?? "";
  const isDotted = !["", "none"].includes(styleOf(field).getPropertyValue("-webkit-text-security"));
  if (isPassword(field) || isDotted || SECRET_AUTOCOMPLETE.test(autocomplete)) return true;
  // In India, a postal code is a "PIN code".
  return !autocomplete.includes("postal-code") && hintsOf(field).some(soundsSecret);
}

/** @param {Element} field */
const hintsOf = (field) => [
  ...["name", "id", "placeholder", "autocomplete"].map((name) => field.getAttribute(name) ?? ""),
  domAccessibility.computeAccessibleName(field),
  captionOf(field),
];

/** The short text just before a field with no label, which a person reads as its label. @param {Element} field */
function captionOf(field) {
  if (/** @type {HTMLInputElement} */ (field).labels?.length) return "";
  for (const at of lineage(field).slice(0, 2)) {
    let before = at.previousSibling;
    while (before && !isElement(before) && !before.textContent?.trim()) before = before.previousSibling;
    if (before && isElement(before) && before.querySelector("input, select")) return "";
    if (before) return (before.textContent ?? "").trim().length <= 40 ? (before.textContent ?? "") : "";
  }
  return "";
}

/** The line of short fields that share one value with this one, if any do, and what holds them. @param {Element} field */
function boxesWith(field) {
  const { top } = field.getBoundingClientRect();
  const isBox = (/** @type {HTMLInputElement} */ one) => {
    const box = one.getBoundingClientRect();
    const isShort = box.width <= MAX_BOX_WIDTH || (one.maxLength > 0 && one.maxLength <= MAX_BOX_LENGTH);
    if (!(isTextField(one) && isShort && box.width > 0 && Math.abs(box.top - top) < box.height)) return false;
    return BOX_NAME.test(domAccessibility.computeAccessibleName(one)) || saysSecret(one);
  };
  if (!isTag(field, "input") || !isBox(field)) return undefined;
  for (const holder of lineage(field).slice(1, 4)) {
    const boxes = [...holder.querySelectorAll("input")].filter(isBox);
    if (boxes.length >= MIN_BOXES) return { holder, boxes, value: boxes.map((one) => one.value).join("") };
  }
  return undefined;
}

/** @param {Element} field */
function isPartOfSecret(field) {
  const line = boxesWith(field);
  if (!line) return false;
  const group = line.holder.closest("fieldset, [role=group]");
  const titles = [captionOf(line.holder), group ? domAccessibility.computeAccessibleName(group) : ""];
  const hasSecretBox = line.boxes.some((one) => saysSecret(one) && !holdsCommonValue(one));
  return hasSecretBox || titles.some(soundsSecret) || cardNumbersIn(line.value).length > 0;
}

/** A card's holder and dates are not looked for elsewhere: masking every "2027" would give them away. @param {Element} field */
function holdsCommonValue(field) {
  const isCommon = (/** @type {string} */ hint) => COMMON_VALUE_WORDS.test(asWords(hint));
  const telling = hintsOf(field).filter((hint) => isCommon(hint) || soundsSecret(hint));
  return !isPassword(field) && telling.length > 0 && telling.every(isCommon);
}
