/** Which model plays, and at what effort. The browser remembers the choice for each provider and address. */

import { fill, h } from "../dom.js";
import { field } from "./form.js";

const EFFORTS = ["low", "medium", "high", "xhigh", "max"];

/**
 * `effort` is there once the user has picked one, and is empty for the provider's default.
 * @typedef {{model?: string, typed?: boolean, effort?: string}} Choice
 */

/**
 * What a form does with the remembered choice. `ignore` also leaves the effort to the provider, as the command does.
 * @typedef {"share" | "read" | "ignore"} Memory
 */

/** @param {Account} account */
const storageName = ({ provider, baseUrl }) => `arcade.model.${provider}.${baseUrl}`;

/** @param {Account} account @returns {Choice} */
function recall(account) {
  try {
    return JSON.parse(localStorage.getItem(storageName(account)) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

/** @param {Account} account @param {Memory} memory */
export function drawModelChoice(account, memory) {
  const { provider, catalog } = account;
  const { models } = catalog;
  const choice = memory === "ignore" ? { effort: "" } : recall(account);
  const options = models.map(({ id, name }) => h("option", { value: id }, name || id));
  const list = h("select", {}, ...options, h("option", { value: "" }, "Another model id…"));
  const typed = h("input", { spellcheck: "false", autocomplete: "off", required: true });
  const effort = h("select");
  const [typedField, effortField] = [field("Model id", typed), field("Effort", effort)];
  // A listed model that is no longer offered gives way to the default.
  list.value = [choice.model, catalog.default].find((id) => models.some((one) => one.id === id)) ?? "";
  if (choice.typed && choice.model) [list.value, typed.value] = ["", choice.model];

  const id = () => list.value || typed.value.trim();
  const model = () => models.find((one) => one.id === id());
  const showModel = () => {
    const known = model()?.efforts;
    const efforts = known ?? EFFORTS;
    // A compatible server may refuse an effort that it never offered.
    const wanted = choice.effort ?? (known || provider !== "compatible" ? catalog.effort : "");
    const named = efforts.map((name) => h("option", { selected: name === wanted }, name));
    fill(effort, h("option", { value: "" }, "Default"), ...named);
    typedField.hidden = typed.disabled = list.value !== "";
    effortField.hidden = !efforts.length;
  };
  /** @param {Event} event */
  const changed = ({ target }) => {
    if (target === effort) choice.effort = effort.value;
    else showModel();
    if (memory === "share")
      localStorage.setItem(storageName(account), JSON.stringify({ ...choice, model: id(), typed: !list.value }));
  };
  showModel();
  return {
    element: h(
      "div",
      { class: "fields model-choice", oninput: changed },
      field("Model", list),
      typedField,
      effortField,
    ),
    id,
    model,
    /** A model that is not listed has none, unless its server is free. */
    price: () => (model() ?? models.find(({ price }) => price.source === "free"))?.price,
    read: () => ({ agent: `${provider}:${id()}`, effort: effort.value || undefined }),
  };
}
