/** Which model plays, and at what effort. The browser remembers the choice for each provider and address. */

import { providerNamed } from "../lib/config.js";
import { fill, h } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { splitAgent } from "../lib/format.js";
import { loadChoice, storeChoice } from "./preferences.js";

const EFFORTS = ["low", "medium", "high", "xhigh", "max"];

/**
 * What a form does with the remembered choice. `ignore` also leaves the effort to the provider, as the command does.
 * @typedef {"share" | "read" | "ignore"} PreferenceUse
 */

/**
 * @param {Account} account @param {PreferenceUse} preferenceUse @param {Partial<ModelSetup>} [first] comes before what is remembered
 * @returns {import("./preferences.js").Choice}
 */
function firstChoice(account, preferenceUse, first = {}) {
  const { provider, model } = splitAgent(first.agent ?? "");
  if (provider !== account.provider) return preferenceUse === "ignore" ? { effort: "" } : loadChoice(account);
  const typed = !account.catalog.models.some(({ id }) => id === model);
  return { model, typed, effort: first.effort ?? "", price: first.price };
}

/**
 * @param {Account} account @param {PreferenceUse} preferenceUse @param {Partial<ModelSetup>} [first]
 * @param {(label: string) => string} [labelled] tells its fields from another role's
 */
export function drawModelChoice(account, preferenceUse, first, labelled = (label) => label) {
  const { provider, catalog } = account;
  const { models } = catalog;
  const choice = firstChoice(account, preferenceUse, first);
  const options = models.map(({ id, name }) => h("option", { value: id }, name || id));
  const list = h("select", {}, ...options, h("option", { value: "" }, "Another model id…"));
  const typed = h("input", { spellcheck: "false", autocomplete: "off", required: true });
  const effort = h("select");
  const [typedField, effortField] = [field(labelled("Model id"), typed), field(labelled("Effort"), effort)];
  // A listed model that is no longer offered gives way to the default.
  list.value = [choice.model, catalog.default].find((id) => models.some((one) => one.id === id)) ?? "";
  if (choice.typed && choice.model) [list.value, typed.value] = ["", choice.model];

  const id = () => list.value || typed.value.trim();
  const model = () => models.find((one) => one.id === id());
  const showModel = () => {
    const known = model()?.efforts;
    const efforts = known ?? EFFORTS;
    // A generic provider's server may refuse an effort that it never offered.
    const wanted = choice.effort ?? (known || providerNamed(provider)?.address ? catalog.effort : "");
    const named = efforts.map((name) => h("option", { selected: name === wanted }, name));
    fill(effort, h("option", { value: "" }, "Default"), ...named);
    typedField.hidden = typed.disabled = list.value !== "";
    effortField.hidden = !efforts.length;
  };
  /** A model that is not listed has none, unless its server is free. */
  const listedPrice = () => (model() ?? models.find(({ price }) => price.source === "free"))?.price;
  /** A user's price is for one model. */
  const ownPrice = () => (id() === choice.model ? choice.price : undefined);
  const remember = () =>
    preferenceUse === "share" &&
    storeChoice(account, { ...choice, model: id(), typed: !list.value, price: ownPrice() });
  /** @param {Event} event */
  const changed = ({ target }) => {
    if (target === effort) choice.effort = effort.value;
    else showModel();
    remember();
  };
  showModel();
  return {
    element: h(
      "div",
      { class: "fields model-choice", oninput: changed },
      field(labelled("Model"), list),
      typedField,
      effortField,
    ),
    id,
    model,
    listedPrice,
    /** @param {string} refusal why a model that reads only text cannot be chosen, or empty if it can */
    requireVision(refusal) {
      // The one that is chosen stays enabled, since a browser does not count a disabled option as chosen.
      for (const [index, option] of options.entries())
        option.disabled = !!refusal && models[index].vision === false && !option.selected;
      list.setCustomValidity(model()?.vision === false ? refusal : "");
    },
    /** What a run would be counted at. */
    price() {
      const { input, output } = ownPrice() ?? {};
      const given = input !== undefined && output !== undefined;
      return given ? { input, output, source: /** @type {const} */ ("user") } : listedPrice();
    },
    read: () => ({
      agent: `${provider}:${id()}`,
      effort: /** @type {Effort} */ (effort.value) || undefined,
      price: ownPrice(),
    }),
    /** @param {PriceOverride | undefined} price */
    setPrice(price) {
      [choice.model, choice.price] = [id(), price];
      remember();
    },
  };
}
