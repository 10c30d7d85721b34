/** Level ids: `family/NAME`, or `family/PRESET@SEED` for a fresh level. */

/** @param {string} id */
export const familyOf = (id) => id.split("/")[0];

/** @param {FamilyCard[]} families @param {string} name */
export const familyTitle = (families, name) => families.find((family) => family.name === name)?.title ?? name;

/** Without a live family that lists no level, since its runs start elsewhere. @param {FamilyCard[]} families @param {Level[]} levels */
export const offeredFamilies = (families, levels) =>
  families.filter(({ name, live }) => !live || levels.some(({ family }) => family === name));

/** Whether a family plays another's levels in first person. Any other variant is played by cursor. @param {string} family */
export const is3d = (family) => family.endsWith("-3d");

/** The family that plays a family's levels in another way. @param {FamilyCard[]} families @param {string} name */
export const variantOf = (families, name) => families.find(({ base }) => base === name);

/** The same level under another family's name, to play it as a variant or not. @param {string} id @param {string} family */
export const inFamily = (id, family) => family + id.slice(familyOf(id).length);

/** @param {string} id @returns {string | undefined} */
export const presetOf = (id) => /^[^/]+\/([^@]+)@\d+$/.exec(id)?.[1];

/** Its seed is short enough to read out to a class. @param {string} family @param {string} preset */
export const freshId = (family, preset) => `${family}/${preset}@${Math.floor(Math.random() * 1e6)}`;

/** Completes a bare seed, or `PRESET@SEED`, to an id. @param {string} text @param {string} family @param {string} preset */
export function typedId(text, family, preset) {
  if (text.includes("/")) return text;
  return /^\d+$/.test(text) ? `${family}/${preset}@${text}` : `${family}/${text}`;
}

/** The id of a level in its own family, and not a variant. @param {string} id */
export const baseId = (id) => id.replace(/-(cursor|3d)\//, "/");

/** @param {string} id */
export const isUpload = (id) => id.includes("/own-");

/** @param {string} level */
export const playUrl = (level) => `/play?${new URLSearchParams({ level })}`;
