/** Which of a sweep's models are sent as variants, and in which modes those play. */

import { hasExplorers } from "../lib/format.js";
import { isPromptUsed, ownPrompts } from "../run/roles.js";

/** Equal for two models that would play alike in this mode. @param {SweepAgent} one @param {Mode} mode */
function playIn({ prompts, limits, free, ...options }, mode) {
  const explores = hasExplorers(mode);
  return JSON.stringify([
    Object.entries(options).filter(([name]) => explores || !name.startsWith("explorer")),
    explores && limits,
    ownPrompts({ prompts }).filter(({ name }) => isPromptUsed(name, mode)),
  ]);
}

/** @param {SweepAgent} one */
const hasOwnOptions = (one) => [one.explorer_agent, ...Object.values({ ...one.prompts, ...one.limits })].some(Boolean);

/**
 * A model is a variant if it has a name, explorers or prompts of its own, or is there twice with other options. It
 * leaves out the modes in which it would repeat another, which the service refuses.
 * @param {SweepAgent[]} models @param {string[]} names empty where none was given @param {Mode[]} modes
 * @returns {SweepAgent[]}
 */
export function withVariants(models, names, modes) {
  const plain = models.filter((one) => !hasOwnOptions(one));
  const ordered = [...plain, ...models.filter(hasOwnOptions)];
  return models.map((one, index) => {
    const earlier = ordered.slice(0, ordered.indexOf(one));
    const fresh = modes.filter((mode) => earlier.every((other) => playIn(other, mode) !== playIn(one, mode)));
    const isRepeated = fresh.length > 0 && earlier.some(({ agent }) => agent === one.agent);
    return names[index] || hasOwnOptions(one) || isRepeated
      ? { ...one, name: names[index] || `Variant ${index + 1}`, mode: fresh.length ? fresh : modes }
      : one;
  });
}
