/** The part of a dialog that chooses who plays: the agent, its mode and its caps. */

import { accounts, forgetAccount } from "../api/credentials.js";
import { pluginAgents, providerTitle } from "../lib/config.js";
import { fill, h } from "../lib/dom.js";
import { choices } from "../lib/form.js";
import { MODES } from "../lib/format.js";
import { drawCapFields } from "./cap-fields.js";
import { addKeyButton } from "./key-dialog.js";
import { drawLessonsField } from "./lessons-field.js";
import { drawModelFields } from "./model-fields.js";

const PLANNER =
  "The planner is a search program, not an AI model. It sees the same board, uses the same tools and costs nothing.";

/**
 * The caller lays out `element` and `caps`, and calls `refresh` on any input to either.
 * @param {Status} status
 * @param {() => boolean} needsVision
 * @param {() => string} family
 * @param {import("./model-choice.js").PreferenceUse} preferenceUse
 * @param {Partial<AgentSetup> & {chosen?: string}} first what to start with. `chosen` is a provider, or an agent that takes no model.
 */
export function drawAgentFields({ limits, families }, needsVision, family, preferenceUse, first) {
  const mode = choices(
    "Mode",
    "mode",
    Object.entries(MODES).map(([value, words]) => ({ value, ...words })),
  );
  mode.value = first.mode ?? "team";
  const lessons = drawLessonsField(families, first.lessons);
  const caps = drawCapFields("Caps: the run stops at the first it reaches", first.limits ?? limits);
  const [agents, details] = [h("div", "stack"), h("div", "stack")];
  /** @type {{account: Account, fields: ReturnType<typeof drawModelFields>} | undefined} */
  let model;
  /** One that plays with no model. @type {PluginAgent | undefined} */
  let plugin;

  const refresh = () => {
    model?.fields.show(caps.read(), needsVision());
    lessons.show(family(), !!model);
    caps.element.hidden = caps.element.disabled = !model;
  };
  /** @param {string} [chosen] a provider, or an agent that takes no model. The newest key by default. */
  const showAgents = (chosen) => {
    const known = accounts();
    const plugins = pluginAgents(false);
    const agent = choices("Agent", "agent", [
      ...known.map(({ provider, baseUrl }) => ({
        value: provider,
        title: providerTitle(provider),
        detail: baseUrl ? new URL(baseUrl).host : "Your key",
      })),
      { value: "planner", title: "Planner", detail: "No model, no key" },
      ...plugins.map(({ name }) => ({ value: name, title: name, detail: "Plug-in, no model" })),
    ]);
    const offered = [...known.map(({ provider }) => provider), ...plugins.map(({ name }) => name)];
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
      const account = known.find(({ provider }) => provider === agent.value);
      model = account && { account, fields: drawModelFields(account, preferenceUse, first) };
      plugin = plugins.find(({ name }) => name === agent.value);
      forget.hidden = !account;
      fill(details, model?.fields.element ?? h("p", "alert", plugin ? plugin.description : PLANNER));
      refresh();
    };
    forget.onclick = () => {
      if (model) forgetAccount(model.account.provider);
      redraw();
    };
    agent.element.onchange = choose;
    fill(agents, agent.element, h("div", "actions", add, forget));
    choose();
  };
  showAgents(first.chosen);

  /** @returns {Entrant} */
  const read = () => ({
    setup: {
      agent: plugin?.name ?? "planner",
      mode: /** @type {Mode} */ (mode.value),
      ...lessons.read(),
      ...(model && { ...model.fields.read(), limits: { ...first.limits, ...caps.read() } }),
    },
    account: model?.account,
  });
  return {
    element: h("div", "stack", agents, details, mode.element, lessons.element),
    caps: caps.element,
    refresh,
    read,
  };
}
