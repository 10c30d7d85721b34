/** What the memory's panel and its editor both say of entries. */

import { joinFacts } from "../lib/format.js";

/** Each kind with its heading. @type {[MemoryEntry["kind"], string][]} */
export const KINDS = [
  ["lesson", "Lasting lessons"],
  ["note", "Notes on runs"],
];

/** @param {MemoryEntry} entry */
export const sourceOf = ({ level, edited }) => joinFacts(level, edited && "by its owner");
