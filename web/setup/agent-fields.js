/** The part of a dialog that chooses who plays: the agent, its mode, its explorers and prompts, and its caps. */

import { accountById, accountId, accounts, forgetAccount } from "../api/credentials.js";
import { liveTraits, pluginAgents, providerTitle } from "../lib/config.js";
import { fill, h, write } from "../lib/dom.js";
import { choices } from "../lib/form.js";
import { MODES } from "../lib/format.js";
import { drawCapFields } from "./cap-fields.js";
import { addKeyButton } from "./key-dialog.js";
import { drawLessonsField } from "./lessons-field.js";
import { drawMemoryField } from "./memory-field.js";
import { chooseModel, drawModelFields } from "./model-fields.js";
import { drawRoleOptions } from "./role-options.js";

const PLANNER =
  "The planner is a search program, not an AI model. It sees the same board, uses the same tools and costs nothing.";
const LIVE_PLANNER =
  "The planner is a small program, not an AI model. It matches the goal’s quoted words with the screen’s text, so it solves the simplest tasks and gives up on the rest. It costs nothing.";

/**
 * The caller lays out `element` and `caps`, and calls `refresh` on any input to either.
 * @param {Status} status
 * @param {() => boolean} needsVision
 * @param {() => string} family
 * @param {import("./model-choice.js").PreferenceUse} preferenceUse
 * @param {FirstSetup} first
 */
export function drawAgentFields({ limits, families }, needsVision, family, preferenceUse, first) {
  const mode = choices(
    "Mode",
    "mode",
    Object.entries(MODES).map(([value, words]) => ({ value, ...words })),
  );
  mode.value = first.mode ?? "team";
  const lessons = drawLessonsField(families, first.lessons);
  const memory = drawMemoryField(first.remember);
  const caps = drawCapFields("Caps: the run stops at the first it reaches", first.limits ?? limits);
  const [agents, details, about] = [h("div", "stack"), h("div", "stack"), h("p", "alert")];
  const options = drawRoleOptions(limits, first, () => showAgents(model ? accountId(model.account) : "planner"));
  const readMode = () => /** @type {Mode} */ (mode.value);
  /** @type {ChosenModel | undefined} */
  let model;
  /** One that plays with no model. @type {PluginAgent | undefined} */
  let plugin;

  const refresh = () => {
    options.show(model, [readMode()], caps.read(), needsVision());
    write(about, plugin?.description ?? (liveTraits(family()) ? LIVE_PLANNER : PLANNER));
    lessons.show(family(), !!model);
    memory.show(!!(model || plugin));
    caps.element.hidden = caps.element.disabled = !model;
  };
  /** @param {string} [chosen] an account's id, or an agent that takes no model. The newest key by default. */
  const showAgents = (chosen) => {
    const known = accounts();
    const plugins = pluginAgents(false);
    const agent = choices("Agent", "agent", [
      ...known.map((account) => ({
        value: accountId(account),
        title: providerTitle(account.provider),
        detail: account.baseUrl ? new URL(account.baseUrl).host : "Your key",
      })),
      { value: "planner", title: "Planner", detail: "No model, no key" },
      ...plugins.map(({ name }) => ({ value: name, title: name, detail: "Plug-in, no model" })),
    ]);
    const offered = [...known.map(accountId), ...plugins.map(({ name }) => name)];
    if (chosen) agent.value = offered.includes(chosen) ? chosen : "planner";
    // The button that was pressed is drawn anew, so the focus would fall out of the dialog.
    const redraw = () => {
      showAgents();
      agents.dispatchEvent(new Event("change", { bubbles: true }));
      /** @type {HTMLElement} */ (agents.querySelector("input:checked")).focus();
    };
    const add = addKeyButton(redraw);
    const forget = h("button", { type: "button", class: "quiet" }, "Forget this key");
    const choose = () => {
      model = chooseModel(model, accountById(agent.value), (account) => drawModelFields(account, preferenceUse, first));
      plugin = plugins.find(({ name }) => name === agent.value);
      forget.hidden = !model;
      fill(details, model?.fields.element ?? about);
      refresh();
    };
    forget.onclick = () => {
      if (model) forgetAccount(model.account);
      redraw();
    };
    agent.element.onchange = choose;
    fill(agents, agent.element, h("div", "actions", add, forget));
    options.offer();
    choose();
  };
  showAgents(first.chosen);

  /** @returns {Entrant} */
  const read = () => {
    const { setup, ...roles } = options.read({ ...first.limits, ...caps.read() });
    return {
      setup: { agent: plugin?.name ?? "planner", mode: readMode(), ...lessons.read(), ...memory.read(), ...setup },
      ...roles,
    };
  };
  return {
    element: h("div", "stack", agents, details, mode.element, lessons.element, memory.element, options.element),
    caps: caps.element,
    refresh,
    read,
  };
}
