/** The fold for a run's explorers: their model, on any of the tab's accounts, and their limits. */

import { accountById, accountId, accounts } from "../api/credentials.js";
import { fill, h, write } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { explorerLimitFacts, roleFacts } from "../run/roles.js";
import { asExplorerOptions, explorerModelOf } from "./explorer-setup.js";
import { addKeyButton } from "./key-dialog.js";
import { chooseModel, drawModelFields } from "./model-fields.js";
import { numberInput, optionalNumber } from "./number-input.js";
import { drawOptionsFold } from "./options-fold.js";
import { accountName } from "./providers.js";

/** @type {{name: keyof ExplorerLimits, label: string, called: string, max: number}[]} */
const LIMITS = [
  { name: "max_explorers", label: "Explorers in all", called: "The cap on explorers", max: 100 },
  { name: "max_parallel", label: "At once", called: "The number of explorers at once", max: 8 },
  { name: "max_explorer_turns", label: "Turns of each", called: "The cap on an explorer’s turns", max: 100 },
];
const SAME_MODEL = "This is the lead’s model, so what is left at its default is as the lead has it.";

/**
 * @param {RunLimits} defaults @param {FirstSetup} first
 * @param {() => void} keyAdded the form then offers the tab's accounts anew
 */
export function drawExplorerFields(defaults, first, keyAdded) {
  const [menu, details, sameNote] = [h("select"), h("div", "stack"), h("p", "hint")];
  const addKey = addKeyButton((account) => {
    offer(accountId(account));
    keyAdded();
    menu.dispatchEvent(new Event("change", { bubbles: true }));
    menu.focus();
  }, "Add their key");
  const modelFields = h(
    "fieldset",
    "stack",
    h("div", "pair", field("Explorers play on", menu), addKey),
    details,
    sameNote,
  );
  const limits = LIMITS.map(({ name, label, called, max }) => {
    const value = first.limits?.[name] === defaults[name] ? undefined : first.limits?.[name];
    return { name, label, value, input: numberInput(called, { min: 1, max, step: 1, value }) };
  });
  const limitFields = h("div", "fields", ...limits.map(({ label, input }) => field(label, input)));
  const fold = drawOptionsFold("Explorers", modelFields, limitFields);
  /** @type {ChosenModel | undefined} */
  let model;
  /** @type {ChosenModel | undefined} */
  let lead;
  let applies = false;

  const choose = () => {
    const earlier = model;
    model = chooseModel(model, accountById(menu.value), (account) =>
      drawModelFields(account, "read", explorerModelOf(first), "explorer"),
    );
    if (model !== earlier) fill(details, model?.fields.element);
  };
  /** Lists the keys that the tab has now. One that the first setup lacked is chosen as soon as it is there. */
  const offer = (chosen = wanted ?? menu.value) => {
    const keyed = accounts().map((account) =>
      h("option", { value: accountId(account), selected: accountId(account) === chosen }, accountName(account)),
    );
    fill(menu, h("option", { value: "" }, "The lead’s model"), ...keyed);
    if (menu.value) wanted = undefined;
    choose();
  };
  let wanted = first.chosenExplorer;
  menu.onchange = () => {
    wanted = undefined;
    choose();
  };
  offer();

  const own = () => (applies && lead ? model : undefined);
  const hasLeadsModel = () =>
    !!lead && own()?.account.provider === lead.account.provider && own()?.fields.id() === lead.fields.id();
  /** Undefined for one that is left at its default. @returns {Partial<ExplorerLimits>} */
  const readLimits = () =>
    Object.fromEntries(limits.map(({ name, value, input }) => [name, applies ? optionalNumber(input) : value]));
  return {
    element: fold.element,
    offer,
    /** @param {boolean} explores @param {ChosenModel | undefined} leads @param {boolean} needsVision @param {RunLimits} usual */
    show(explores, leads, needsVision, usual) {
      [applies, lead] = [explores, leads];
      fold.show(applies);
      modelFields.hidden = modelFields.disabled = !lead;
      model?.fields.show(needsVision);
      for (const { name, input } of limits) input.placeholder = String(usual[name]);
      write(sameNote, hasLeadsModel() ? SAME_MODEL : "");
      sameNote.hidden = !sameNote.textContent;
      const fields = own()?.fields;
      const { effort = null, temperature, top_p } = fields?.read() ?? {};
      const facts = fields
        ? [fields.id() || "another model", ...roleFacts({ effort, sampling: { temperature, top_p } })]
        : [];
      fold.describe([...facts, ...explorerLimitFacts(readLimits())], lead ? "the lead’s model" : "the usual limits");
    },
    /** What their calls would be counted at: undefined with the lead's model, and null when it is not known yet. */
    price() {
      const chosen = own();
      if (!chosen || !lead) return undefined;
      const isShared = hasLeadsModel() && accountId(chosen.account) === accountId(lead.account);
      return isShared && !chosen.fields.read().price ? undefined : (chosen.fields.price() ?? null);
    },
    read() {
      const chosen = own();
      return {
        options: chosen && asExplorerOptions(chosen.fields.read()),
        account: chosen?.account,
        limits: readLimits(),
      };
    },
  };
}
