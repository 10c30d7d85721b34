/** One line of a race's form: who plays, and in which mode. */

import { accounts } from "../api/credentials.js";
import { pluginAgents } from "../lib/config.js";
import { fill, h } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { MODES } from "../lib/format.js";
import { closeButton } from "../lib/icons.js";
import { drawLessonsField } from "../setup/lessons-field.js";
import { drawModelFields } from "../setup/model-fields.js";
import { accountName } from "../setup/providers.js";
import { drawEntrantBadge, entrantName } from "./entrants.js";

/** @param {FamilyCard[]} families @param {Mode} firstMode @param {() => void} onRemove */
export function drawEntrantFields(families, firstMode, onRemove) {
  const modes = Object.entries(MODES).map(([value, { title, detail }]) =>
    h("option", { value, selected: value === firstMode }, `${title}: ${detail.toLowerCase()}`),
  );
  const [agent, mode, badge, details] = [h("select"), h("select", {}, ...modes), h("span"), h("div", "stack")];
  const remove = closeButton("Remove", onRemove);
  const fields = h("div", "fields", field("Agent", agent), field("Mode", mode));
  const lessons = drawLessonsField(families);
  const element = h("fieldset", "entrant", badge, h("div", "stack", fields, details, lessons.element), remove);
  /** @type {{account: Account, fields: ReturnType<typeof drawModelFields>} | undefined} */
  let model;

  const choose = () => {
    const account = accounts().find(({ provider }) => provider === agent.value);
    // What was chosen for a model stays when another key is added.
    if (JSON.stringify(account) === JSON.stringify(model?.account)) return;
    model = account && { account, fields: drawModelFields(account, "read") };
    fill(details, model?.fields.element);
  };
  /** Lists the keys that the tab has now. */
  const offer = (chosen = agent.value) => {
    const keyed = accounts().map((account) =>
      h("option", { value: account.provider, selected: account.provider === chosen }, accountName(account)),
    );
    const plugins = pluginAgents(false).map(({ name }) =>
      h("option", { value: name, selected: name === chosen }, `${name} plug-in: no model`),
    );
    fill(agent, h("option", { value: "planner" }, "Planner: no model, no key"), ...plugins, ...keyed);
    choose();
  };
  agent.onchange = choose;
  offer();

  /** @param {number} number @param {boolean} removable @param {Caps} limits @param {boolean} needsVision @param {string} family */
  const show = (number, removable, limits, needsVision, family) => {
    lessons.show(family, !!model);
    element.ariaLabel = entrantName(number);
    remove.ariaLabel = `Remove ${entrantName(number)}`;
    remove.disabled = !removable;
    fill(badge, drawEntrantBadge(number));
    model?.fields.show(limits, needsVision);
  };
  /** @param {Caps} limits @returns {Entrant & {free: boolean}} */
  const read = (limits) => ({
    setup: {
      agent: agent.value,
      mode: /** @type {Mode} */ (mode.value),
      ...lessons.read(),
      ...(model && { ...model.fields.read(), limits }),
    },
    account: model?.account,
    free: !!model?.fields.free(),
  });
  return { element, offer, show, read };
}
