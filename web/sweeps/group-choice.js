/** Offers the groups of a leaderboard, so that a new sweep can use the settings of one and rank in it. */

import { isSameAddress } from "../api/credentials.js";
import { h, write } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { count, dollars, hasExplorers, joinFacts, MODES, OBSERVATIONS } from "../lib/format.js";
import { baseUrlOf, termsOf } from "./terms.js";

/** @param {Group} group @param {Status} status */
const isOpen = ({ arcade_version, sandbox }, status) =>
  arcade_version === status.version &&
  (!sandbox || status.sandbox.state === "preparing" || sandbox === status.sandbox.name);

/** @param {Group} group @param {number} index */
function nameOf({ mode, observation, limits, entries, explorer_endpoint, remember }, index) {
  const parts = [
    `Table ${index + 1}: ${MODES[mode].title}`,
    observation && OBSERVATIONS[observation].title,
    entries.length ? `${dollars(limits.max_cost)} a run · ${count(entries.length, "model")}` : "the planner alone",
    explorer_endpoint && "explorers elsewhere",
    remember && "with memory",
  ];
  return joinFacts(...parts);
}

/** @param {Group[]} groups @param {Status} status @param {() => void} changed */
export function drawGroupChoice(groups, status, changed) {
  const [fullest] = [...groups].sort(
    (a, b) => Number(isOpen(b, status)) - Number(isOpen(a, status)) || b.entries.length - a.entries.length,
  );
  const options = groups.map((group, index) =>
    h("option", { value: group.id, selected: group === fullest }, nameOf(group, index)),
  );
  const menu = h("select", { autocomplete: "off", onchange: changed }, ...options);
  const [terms, apart] = [h("p", "hint"), h("p", { class: "alert warn", role: "status" })];
  const read = () => groups[menu.selectedIndex];
  return {
    element: h("div", "stack group-choice", field("Use the settings of", menu), terms, apart),
    read,
    /** Says what would keep the sweep out of the group. @param {Mode[]} modes @param {Caps} caps @param {SweepAgent[]} models @param {boolean[]} remember */
    show(modes, caps, models, remember) {
      const group = read();
      const explores = hasExplorers(group.mode);
      const unused = explores ? "" : "max_explorer_reply_tokens";
      const [limits, endpoint] = [group.limits, group.endpoint];
      const otherCaps = [caps, ...(explores ? models.map((model) => model.limits ?? {}) : [])]
        .flatMap((some) => Object.entries(some))
        .some(([name, value]) => value && name !== unused && value !== limits[/** @type {keyof RunLimits} */ (name)]);
      /** @param {Account | undefined} account @param {string | null} at */
      const elsewhere = (account, at) => account && !isSameAddress(account.provider, account.baseUrl, baseUrlOf(at));
      /** @param {SweepAgent} model */
      const explorersElsewhere = ({ account, explorerAccount }) =>
        (explorerAccount || group.explorer_endpoint) &&
        elsewhere(explorerAccount ?? account, group.explorer_endpoint ?? endpoint);
      const differing = [
        !isOpen(group, status) && "this arcade’s version or sandbox",
        !modes.includes(group.mode) && "the mode",
        models.length && !remember.includes(group.remember) && "the memory",
        endpoint && models.length && otherCaps && "the caps",
        endpoint && models.some(({ account }) => elsewhere(account, endpoint)) && "a model’s address",
        endpoint && explores && models.some(explorersElsewhere) && "the explorers’ address",
      ].filter(Boolean);
      write(terms, termsOf(group, status.limits));
      write(
        apart,
        differing.length ? `It will rank in a table of its own. What differs: ${differing.join(", ")}.` : "",
      );
    },
  };
}
