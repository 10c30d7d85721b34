/** Who plays a sweep: the planner, plug-in agents, and any models whose keys the tab has. */

import { accounts } from "../api/credentials.js";
import { pluginAgents } from "../lib/config.js";
import { h } from "../lib/dom.js";
import { closeButton } from "../lib/icons.js";
import { addKeyButton } from "../setup/key-dialog.js";
import { drawModelFields } from "../setup/model-fields.js";
import { accountName } from "../setup/providers.js";

/** @param {() => void} changed @param {Provider[]} first the provider of each model that is there from the start */
export function drawSweepAgents(changed, first = []) {
  const planner = h("input", { type: "checkbox", checked: true });
  const plugins = pluginAgents(false).map(({ name }) => ({ name, box: h("input", { type: "checkbox" }) }));
  const [list, actions] = [h("div", "stack"), h("div", "actions")];
  /** @type {Set<{account: Account, fields: ReturnType<typeof drawModelFields>}>} */
  const models = new Set();

  /** @param {Account} account */
  const addRow = (account) => {
    const model = { account, fields: drawModelFields(account, "ignore") };
    const name = accountName(account);
    const remove = closeButton(`Remove this model: ${name}`, () => {
      models.delete(model);
      row.remove();
      changed();
      addKey.focus();
    });
    const header = h("header", "flex-row spread", h("b", {}, name), remove);
    const row = h("fieldset", { class: "player", "aria-label": name }, header, model.fields.element);
    models.add(model);
    return list.appendChild(row);
  };
  /** @param {Account} account */
  const add = (account) => {
    const row = addRow(account);
    changed();
    row.querySelector("select")?.focus();
  };
  const offer = () => {
    const known = accounts().map((account) =>
      h("button", { type: "button", onclick: () => add(account) }, `Add a model: ${accountName(account)}`),
    );
    actions.replaceChildren(...known, addKey);
  };
  const addKey = addKeyButton((account) => {
    offer();
    add(account);
  });
  offer();
  for (const provider of first) {
    const account = accounts().find((one) => one.provider === provider);
    if (account) addRow(account);
  }

  const baseline = h("div", "switch", h("label", "flex-row", planner, "The planner, as a baseline: no model, no key"));
  const switches = plugins.map(({ name, box }) =>
    h("div", "switch", h("label", "flex-row", box, `The ${name} plug-in: no model`)),
  );
  return {
    element: h("fieldset", "stack", h("legend", {}, "Agents"), baseline, ...switches, list, actions),
    /** @param {Caps} limits @param {boolean} needsVision */
    show(limits, needsVision) {
      for (const { fields } of models) fields.show(limits, needsVision);
    },
    providers: () => [...models].map(({ account }) => account.provider),
    /** @returns {(SweepAgent & {free?: boolean})[]} */
    read: () => [
      ...[...models].map(({ account, fields }) => ({ ...fields.read(), account, free: fields.free() })),
      ...plugins.flatMap(({ name, box }) => (box.checked ? [{ agent: name }] : [])),
      ...(planner.checked ? [{ agent: "planner" }] : []),
    ],
  };
}
