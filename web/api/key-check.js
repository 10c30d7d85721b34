/** Keeps a key out of text that will be public. */

import { accounts } from "./credentials.js";

/** So much of a key is a secret. A shorter key is a local server's placeholder, and may well be an ordinary word. */
const MIN_SECRET_LENGTH = 12;

/** Whether it holds a long part of any of this tab's keys. @param {string} text */
export const holdsKey = (text) =>
  accounts().some(({ key }) =>
    [...key.slice(MIN_SECRET_LENGTH - 1)].some((_, at) => text.includes(key.slice(at, at + MIN_SECRET_LENGTH))),
  );
