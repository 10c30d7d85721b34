/** What tells entrants apart. Explorers have numbers, so entrants get letters. */

import { h } from "../lib/dom.js";
import { count, dollars, hasExplorers, joinFacts, lessonsName, modeName } from "../lib/format.js";
import { explorerLimitFacts, explorersName, ownPrompts, roleFacts } from "../run/roles.js";

const LETTERS = "ABCD";
const HASH_SHOWN = 8;

/** @param {number} number from 1 */
export const entrantName = (number) => `Entrant ${LETTERS[number - 1]}`;

/** @param {number} number from 1 */
export function drawEntrantBadge(number) {
  const attributes = { class: `entrant-badge marker lane-${number}`, role: "img", "aria-label": entrantName(number) };
  return h("span", attributes, LETTERS[number - 1]);
}

/**
 * How an entrant plays. Its effort and its explorers' limits are named only where another entrant's differ.
 * @param {RunStarted} start @param {import("./timeline.js").Lane[]} lanes
 */
export function entrantTerms(start, lanes) {
  const { agent, mode, limits, effort, roles, prompts_hash } = start;
  const rivals = lanes.map(({ timeline }) => timeline.start).filter((other) => other.agent === agent);
  const exploring = hasExplorers(mode) ? rivals.filter((other) => hasExplorers(other.mode)) : [];
  const otherEffort = rivals.some((other) => other.effort !== effort);
  // A lane may have room for only the first of these.
  return joinFacts(
    explorersName(start),
    ownPrompts(start).length && `Own prompts ${prompts_hash?.slice(0, HASH_SHOWN)}`,
    ...roleFacts({ effort: otherEffort ? effort : null, sampling: roles.lead?.sampling }),
    ...explorerLimitFacts(limits).filter((fact) =>
      exploring.some((other) => !explorerLimitFacts(other.limits).includes(fact)),
    ),
    modeName(start),
    lessonsName(start),
  );
}

export const MIXED_MODES =
  "These entrants play in different modes, so their results do not compare models: a short search script solves " +
  "most levels, and only some modes may run one.";

/**
 * The most that a race can cost. Only a format 1 run can be `unpriced`.
 * @param {{free: boolean, unpriced?: boolean, limits: Caps}[]} models the entrants that are not the planner
 */
export function totalCap(models) {
  if (!models.length) return "No models, nothing to pay.";
  const paid = models.filter(({ free }) => !free);
  if (!paid.length) return "A local server with no key is free.";
  /** @param {typeof models} some @param {keyof Caps} cap */
  const sum = (some, cap) => some.reduce((total, { limits }) => total + (limits[cap] || 0), 0);
  const [priced, unpriced] = [paid.filter((model) => !model.unpriced), paid.filter((model) => model.unpriced)];
  const parts = [
    priced.length && `${dollars(sum(priced, "max_cost"))} for ${count(priced.length, "model")}`,
    unpriced.length &&
      `${count(sum(unpriced, "max_tokens"), "token")} for ${count(unpriced.length, "model")} of unknown price`,
    paid.length < models.length && `nothing for ${count(models.length - paid.length, "local model")}`,
  ];
  return `Total cap: ${parts.filter(Boolean).join(", and ")}.`;
}
