/** Who plays a sweep: the planner, plug-in agents, and any models whose keys the tab has. */

import { accountById, accountId, accounts } from "../api/credentials.js";
import { pluginAgents } from "../lib/config.js";
import { h } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { closeButton } from "../lib/icons.js";
import { addKeyButton } from "../setup/key-dialog.js";
import { drawModelFields } from "../setup/model-fields.js";
import { accountName } from "../setup/providers.js";
import { drawRoleOptions } from "../setup/role-options.js";
import { withVariants } from "./variants.js";

/** @param {RunLimits} defaults @param {() => void} changed @param {string[]} first the account of each model that is there from the start */
export function drawSweepAgents(defaults, changed, first = []) {
  const planner = h("input", { type: "checkbox", checked: true });
  const plugins = pluginAgents(false).map(({ name }) => ({ name, box: h("input", { type: "checkbox" }) }));
  const [list, actions] = [h("div", "stack"), h("div", "actions")];
  /** @type {Set<ChosenModel & {options: ReturnType<typeof drawRoleOptions>, name: HTMLInputElement}>} */
  const models = new Set();

  /** @param {Account} account */
  const addRow = (account) => {
    const name = h("input", { maxlength: 100, autocomplete: "off" });
    const [fields, options] = [drawModelFields(account, "ignore"), drawRoleOptions(defaults, {}, offer)];
    const model = { account, fields, options, name };
    const title = accountName(account);
    const remove = closeButton(`Remove this model: ${title}`, () => {
      models.delete(model);
      row.remove();
      changed();
      addKey.focus();
    });
    const header = h("header", "flex-row spread", h("b", {}, title), remove);
    const row = h(
      "fieldset",
      { class: "player", "aria-label": title },
      header,
      fields.element,
      options.element,
      field("Variant’s name in the results", name),
    );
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
    for (const { options } of models) options.offer();
  };
  const addKey = addKeyButton((account) => {
    offer();
    add(account);
  });
  offer();
  for (const id of first) {
    const account = accountById(id);
    if (account) addRow(account);
  }

  /** @param {Mode[]} modes */
  const readModels = (modes) => {
    const rows = [...models];
    const unnamed = rows.map(({ fields, options }) => {
      const { setup, ...roles } = options.read();
      return { ...fields.read(), ...setup, ...roles, free: options.free() };
    });
    const names = rows.map(({ name }) => name.value.trim());
    return withVariants(unnamed, names, modes);
  };

  const baseline = h("div", "switch", h("label", "flex-row", planner, "The planner, as a baseline: no model, no key"));
  const switches = plugins.map(({ name, box }) =>
    h("div", "switch", h("label", "flex-row", box, `The ${name} plug-in: no model`)),
  );
  return {
    element: h("fieldset", "stack", h("legend", {}, "Agents"), baseline, ...switches, list, actions),
    /** @param {Mode[]} modes @param {RunLimits} limits @param {boolean} needsVision */
    show(modes, limits, needsVision) {
      for (const model of models) model.options.show(model, modes, limits, needsVision, limits);
      const read = readModels(modes);
      for (const [index, { name }] of [...models].entries()) name.placeholder = read[index].name ?? "Optional";
    },
    accountIds: () => [...models].map(({ account }) => accountId(account)),
    /** @param {Mode[]} modes @returns {SweepAgent[]} */
    read: (modes) => [
      ...readModels(modes),
      ...plugins.flatMap(({ name, box }) => (box.checked ? [{ agent: name }] : [])),
      ...(planner.checked ? [{ agent: "planner" }] : []),
    ],
  };
}
