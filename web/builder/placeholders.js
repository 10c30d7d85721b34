/** Where a text shows a secret. The file writes `{pin.2}`, and the page shows a chip that says "Pin, no. 2". */

import { h } from "../lib/dom.js";
import { asList, asMap, asText, valueAt } from "./json.js";

const PLACEHOLDER = /\{([^{}\s]+)\}/g;

/** An id or a key, as words. @param {string} id */
export const inWords = (id) => (id.charAt(0).toUpperCase() + id.slice(1)).replace(/[-_]/g, " ");

/** @param {string} path */
export const placeholderName = (path) =>
  inWords(
    path
      .replace(/\.(\d+)/, ", no. $1")
      .replace(/\.id$/, ".answer")
      .replace(/\.(?=\S)/, ": "),
  );

/** @param {string} text */
export const withoutPlaceholders = (text) => text.replace(PLACEHOLDER, "");

/** For where there can be no chip, as in a menu. @param {string} text */
export const plainText = (text) => text.replace(PLACEHOLDER, (_, path) => `‹${placeholderName(path)}›`);

/** @param {string} text */
export const placeholdersIn = (text) => [...text.matchAll(PLACEHOLDER)].map(([, path]) => path);

/** Brackets that name no secret stay as they were typed. @param {RoomDraft} draft @param {string} text */
export function withChips(draft, text) {
  return text.split(PLACEHOLDER).map((piece, at) => {
    if (at % 2 === 0) return piece;
    if (!draft.find(piece.split(".")[0], ["secrets"])) return `{${piece}}`;
    return h("span", { class: "secret-chip", contenteditable: "false", "data-path": piece }, placeholderName(piece));
  });
}

/** @param {DraftPart} secret */
export const entriesOf = (secret) => asList(secret.get("one_of") ?? secret.get("shuffle"));

/** The keys that its entries have. None if they are texts. @param {DraftPart} secret */
export const detailsOf = (secret) => [...new Set(entriesOf(secret).flatMap((entry) => [...asMap(entry).keys()]))];

/** Every way to show a secret. @param {RoomDraft} draft @param {DraftPart} secret */
export function pathsOf(draft, secret) {
  const name = draft.idOf(secret);
  const numbered = (/** @type {number} */ length) => Array.from({ length }, (_, at) => `${name}.${at + 1}`);
  const most = draft.specAt(secret, "digits").maximum ?? 0;
  if (secret.get("digits")) return [name, ...numbered(Math.min(most, Number(secret.get("digits"))))];
  const [details, entries] = [detailsOf(secret), secret.get("shuffle") ? numbered(entriesOf(secret).length) : [name]];
  return details.length ? entries.flatMap((entry) => details.map((detail) => `${entry}.${detail}`)) : entries;
}

/**
 * Changes how every text shows a secret.
 * @param {RoomDraft} draft @param {string} name
 * @param {(rest: string[]) => string[] | string} change gets the steps after the name, and gives a path or plain words
 */
export function rewritePlaceholders(draft, name, change) {
  /** @param {string} all @param {string} path */
  const rewritten = (all, path) => {
    const [first, ...rest] = path.split(".");
    const changed = first === name ? change(rest) : all;
    return Array.isArray(changed) ? `{${changed.join(".")}}` : changed;
  };
  for (const node of draft.nodes()) {
    for (const [key, value] of [...node.entries()]) {
      if (typeof value === "string" && value.includes("{")) draft.set(node, key, value.replace(PLACEHOLDER, rewritten));
    }
  }
}

/** Where a secret holds the answers to a question, if one does. @param {RoomDraft} draft @param {DraftPart} question */
export function answerCells(draft, question) {
  const [name, ...rest] = placeholdersIn(asText(question.get("answer")))[0]?.split(".") ?? [];
  const entries = entriesOf(draft.find(name, ["secrets"]) ?? new Map());
  return entries.map((entry, at) => {
    /** @type {[DraftNode, DraftKey]} */
    const [holder, key] = entry instanceof Map ? [entry, rest.at(-1) ?? ""] : [entries, at];
    return { entries, entry, holder, key, value: valueAt(holder, key) };
  });
}
