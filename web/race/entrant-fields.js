/** One line of a race's form: who plays, in which mode, and with which explorers and prompts. */

import { accountById, accountId, accounts } from "../api/credentials.js";
import { pluginAgents } from "../lib/config.js";
import { fill, h } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { MODES } from "../lib/format.js";
import { closeButton } from "../lib/icons.js";
import { drawLessonsField } from "../setup/lessons-field.js";
import { chooseModel, drawModelFields } from "../setup/model-fields.js";
import { accountName } from "../setup/providers.js";
import { drawRoleOptions } from "../setup/role-options.js";
import { drawEntrantBadge, entrantName } from "./entrants.js";

/** @param {Status} status @param {Mode} firstMode @param {() => void} onRemove @param {() => void} keyAdded */
export function drawEntrantFields({ families, limits: defaults }, firstMode, onRemove, keyAdded) {
  const modes = Object.entries(MODES).map(([value, { title, detail }]) =>
    h("option", { value, selected: value === firstMode }, `${title}: ${detail.toLowerCase()}`),
  );
  const [agent, mode, badge, details] = [h("select"), h("select", {}, ...modes), h("span"), h("div", "stack")];
  const remove = closeButton("Remove", onRemove);
  const fields = h("div", "fields", field("Agent", agent), field("Mode", mode));
  const lessons = drawLessonsField(families);
  const options = drawRoleOptions(defaults, {}, keyAdded);
  const body = h("div", "stack", fields, details, lessons.element, options.element);
  const element = h("fieldset", "entrant", badge, body, remove);
  const readMode = () => /** @type {Mode} */ (mode.value);
  /** @type {ChosenModel | undefined} */
  let model;

  const choose = () => {
    const earlier = model;
    model = chooseModel(model, accountById(agent.value), (account) => drawModelFields(account, "read"));
    if (model !== earlier) fill(details, model?.fields.element);
  };
  /** Lists the keys that the tab has now. */
  const offer = (chosen = agent.value) => {
    const keyed = accounts().map((account) =>
      h("option", { value: accountId(account), selected: accountId(account) === chosen }, accountName(account)),
    );
    const plugins = pluginAgents(false).map(({ name }) =>
      h("option", { value: name, selected: name === chosen }, `${name} plug-in: no model`),
    );
    fill(agent, h("option", { value: "planner" }, "Planner: no model, no key"), ...plugins, ...keyed);
    options.offer();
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
    options.show(model, [readMode()], limits, needsVision);
  };
  /** @param {Caps} limits @returns {Entrant & {free: boolean}} */
  const read = (limits) => {
    const { setup, ...roles } = options.read(limits);
    return {
      setup: { agent: agent.value, mode: readMode(), ...lessons.read(), ...setup },
      ...roles,
      free: options.free(),
    };
  };
  return { element, offer, show, read };
}
