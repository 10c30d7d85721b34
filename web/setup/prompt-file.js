/** Reads a prompt from a file, as editors save one. */

import { count } from "../lib/format.js";

/** The most that a character takes, in any encoding. */
const CHARACTER_BYTES = 4;
/** Documents that start as text does. */
const FORMATTED = /^(\{\\rtf|%PDF-)/;

/** UTF-16 if its BOM says so, or else UTF-8, or else the code page that Windows has long used. @param {Uint8Array} bytes */
function decode(bytes) {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** @param {File} file @param {number} most characters */
export async function readPromptFile(file, most) {
  const head = file.slice(0, CHARACTER_BYTES * (most + 1));
  const text = decode(new Uint8Array(await head.arrayBuffer()))
    .replace(/\r\n?/g, "\n")
    .trim();
  if (text.includes("\0") || FORMATTED.test(text))
    throw new Error(`${file.name} is not plain text. Save the prompt as text in UTF-8.`);
  if (head.size < file.size || isTooLong(text, most)) throw new Error(tooLongText(file.name, most));
  if (!text) throw new Error(`${file.name} is empty.`);
  return text;
}

/** As the service counts. @param {string} text @param {number} most */
export const isTooLong = (text, most) => [...text].length > most;

/** @param {string} name as it starts a sentence @param {number} most */
export const tooLongText = (name, most) => `${name} is too long: a prompt may have ${count(most, "character")}.`;
