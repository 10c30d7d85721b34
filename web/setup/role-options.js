/** What the picker, a race's entrant and a sweep's model share beyond the lead's model: explorers and prompts. */

import { h } from "../lib/dom.js";
import { hasExplorers, splitAgent } from "../lib/format.js";
import { drawExplorerFields } from "./explorer-fields.js";
import { drawPromptFields } from "./prompt-fields.js";

/** @param {RunLimits} defaults @param {FirstSetup} first @param {() => void} keyAdded */
export function drawRoleOptions(defaults, first, keyAdded) {
  const [explorers, prompts] = [drawExplorerFields(defaults, first, keyAdded), drawPromptFields(first.prompts)];
  /** @type {ChosenModel | undefined} */
  let lead;
  return {
    element: h("div", "options-folds wrap-row", explorers.element, prompts.element),
    /** Lists the keys that the tab has now. */
    offer: () => explorers.offer(),
    /**
     * It shows the lead's fields too, since their spending bound covers both roles. `read` follows what is shown.
     * @param {ChosenModel | undefined} model the lead's @param {Mode[]} modes @param {Caps} caps
     * @param {boolean} needsVision @param {RunLimits} [usual] what a limit is when its field is empty
     */
    show(model, modes, caps, needsVision, usual = defaults) {
      lead = model;
      lead?.fields.show(needsVision);
      explorers.show(modes.some(hasExplorers), lead, needsVision, usual);
      // A plug-in agent writes its own prompts.
      prompts.show(lead && !splitAgent(lead.fields.read().agent).name ? modes : []);
      lead?.fields.showBound(caps, explorers.price());
    },
    /** @param {Partial<RunLimits>} [caps] a model's other limits @returns {RoleAccounts & {setup: Partial<Omit<AgentSetup, "mode">>}} */
    read(caps) {
      const { options, account, limits } = explorers.read();
      const limited = lead || Object.values(limits).some(Boolean);
      const setup = { ...lead?.fields.read(), ...options, prompts: prompts.read() };
      return {
        setup: { ...setup, limits: limited ? { ...(lead && caps), ...limits } : undefined },
        account: lead?.account,
        explorerAccount: account,
      };
    },
    /** Whether every model is on a local server that takes no key. */
    free() {
      const [leads, theirs] = [lead?.fields.price(), explorers.price()];
      return [leads, theirs === undefined ? leads : theirs].every((price) => price?.source === "free");
    },
  };
}
