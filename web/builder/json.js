/** JSON whose objects are Maps. A plain object would put a key such as "2" first, and so change a file's order. */

const STRING = /"((?:[^"\\]|\\.)*)"(\s*:)?/g;
/** What the file reader drops or takes for a space, unless it is escaped. */
const INVISIBLE = /(?! )[\p{Cf}\p{Z}\x7f-\x9f]/gu;

/** @param {string} json @param {(key: string) => string} change */
const withKeys = (json, change) =>
  json.replace(STRING, (all, key, colon) => (colon ? `"${change(key)}"${colon}` : all));

/** @param {string} text */
const escaped = (text) => text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** @param {string} json */
export const parse = (json) =>
  JSON.parse(
    withKeys(json, (key) => `.${key}`),
    (_, value) =>
      value?.constructor === Object ? new Map(Object.entries(value).map(([key, one]) => [key.slice(1), one])) : value,
  );

/** @param {unknown} value @param {number} indent */
function stringify(value, indent) {
  const json = JSON.stringify(
    value,
    (_, one) => (one instanceof Map ? Object.fromEntries([...one].map(([key, each]) => [`.${key}`, each])) : one),
    indent,
  );
  return withKeys(json, (key) => key.slice(1));
}

/** In ASCII, as the service stores it. @param {unknown} value */
export const compact = (value) => stringify(value, 0).replace(/[^ -~]/g, escaped);

/** For people to read. @param {unknown} value */
export const indented = (value) => `${stringify(value, 2).replace(INVISIBLE, escaped)}\n`;

/** @param {object} value of plain objects @returns {DraftPart} */
export const toPart = (value) => parse(JSON.stringify(value));

/** A faulty file may have anything where a list belongs. @param {unknown} value @returns {any[]} */
export const asList = (value) => (Array.isArray(value) ? value : []);

/** @param {unknown} value @returns {DraftPart} */
export const asMap = (value) => (value instanceof Map ? value : new Map());

/** @param {unknown} value */
export const asText = (value) => (typeof value === "string" || typeof value === "number" ? String(value) : "");

/** @param {DraftNode} node @param {DraftKey} key */
export const valueAt = (node, key) => (node instanceof Map ? node.get(String(key)) : node[Number(key)]);

/** Keeps its place among the keys. @param {DraftPart} map @param {string} from @param {string} to */
export function renameKey(map, from, to) {
  const entries = [...map];
  map.clear();
  for (const [key, value] of entries) map.set(key === from ? to : key, value);
}
