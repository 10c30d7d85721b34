/** The way from one level to the next. */

import { getLevels } from "../api/levels.js";
import { withRetry } from "../api/poll.js";
import { baseId, familyOf, freshId, inFamily, playUrl, presetOf } from "../levels/ids.js";
import { recordSkipped } from "../levels/progress.js";
import { getUpload, playOrder, uploadOf } from "../levels/stored-uploads.js";
import { h } from "../lib/dom.js";

/**
 * The level after this one, in its collection or among the built-in ones, or another fresh one of the same kind.
 * @param {string} id @returns {Promise<{next?: string, collection?: string}>}
 */
export async function findNext(id) {
  const [family, preset] = [familyOf(id), presetOf(id)];
  if (preset) return { next: freshId(family, preset) };
  const upload = await uploadOf(id);
  const ids = upload
    ? playOrder(await getUpload(upload.id), baseId(id)).map((one) => inFamily(one, family))
    : (await getLevels()).filter((level) => level.family === family).map((level) => level.id);
  return {
    next: ids.includes(id) ? ids[ids.indexOf(id) + 1] : undefined,
    collection: upload && upload.count > 1 ? upload.id : undefined,
  };
}

/**
 * The ways out of a collection's level that need no move. Skip comes once the next level is known.
 * @param {string} id @param {string} collection @param {boolean} startsSolved
 */
export function drawCollectionLinks(id, collection, startsSolved) {
  const back = h("a", { href: `/?upload=${collection}` }, "Back to the collection");
  const element = h("span", {}, back);
  withRetry(() => findNext(id)).then(
    ({ next }) => {
      if (!next) return;
      const label = startsSolved ? "Next level" : "Skip this level";
      element.append(" · ", h("a", { href: playUrl(next), onclick: () => recordSkipped(id) }, label));
    },
    // The collection's own page says what is wrong.
    () => {},
  );
  return element;
}
