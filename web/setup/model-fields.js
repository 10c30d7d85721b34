/** The part of a form that only a model needs: which one, its effort, sampling and price, and what bounds the run. */

import { pluginAgents } from "../lib/config.js";
import { h, onChange, write } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { splitAgent } from "../lib/format.js";
import { drawModelChoice } from "./model-choice.js";
import { numberInput } from "./number-input.js";
import { drawSamplingFields } from "./sampling-fields.js";
import { spendingBound } from "./spending-bound.js";

const PRICES = { input: "Input", output: "Output", cache_read: "Cache read", cache_write: "Cache write" };
const NO_VISION = "This model reads only text, and this run shows it pictures. Choose a model that can see.";

/** Whether the model plays by itself, or a plug-in agent calls it. @param {string} first a plug-in's name, or empty */
function drawPluginChoice(first) {
  const installed = pluginAgents(true);
  const options = installed.map(({ name, description }) =>
    h("option", { value: name, selected: name === first }, `${name} plug-in${description && `: ${description}`}`),
  );
  const list = h("select", {}, h("option", { value: "" }, "The model itself"), ...options);
  return { element: installed.length > 0 && field("Played by", list), prefix: () => list.value && `${list.value}@` };
}

/**
 * @param {Account} account @param {import("./model-choice.js").PreferenceUse} preferenceUse
 * @param {Partial<ModelSetup>} [first] @param {"lead" | "explorer"} [role]
 */
export function drawModelFields(account, preferenceUse, first, role = "lead") {
  const isLead = role === "lead";
  const labelled = (/** @type {string} */ label) => (isLead ? label : `Explorers’ ${label.toLowerCase()}`);
  const { name, provider } = splitAgent(first?.agent ?? "");
  const choice = drawModelChoice(account, preferenceUse, first, labelled);
  const plugin = drawPluginChoice(name);
  const sampling = drawSamplingFields(account.provider, labelled, provider === account.provider ? first : undefined);
  const prices = Object.entries(PRICES).map(([part, label]) => ({
    part: /** @type {keyof Usage} */ (part),
    label,
    input: numberInput(`The ${label.toLowerCase()} price`, { min: 0, max: 100_000, step: "any" }),
  }));
  const [bound, visionWarning] = [h("p", "bound alert"), h("p", "alert warn")];
  const priceFields = h(
    "fieldset",
    "prices",
    h("legend", {}, "Your price, in dollars per million tokens (optional)"),
    h("div", "fields", ...prices.map(({ label, input }) => field(labelled(label), input))),
  );

  priceFields.addEventListener("input", () => {
    const given = prices.filter(({ input }) => input.value !== "");
    const price = Object.fromEntries(given.map((one) => [one.part, one.input.valueAsNumber]));
    choice.setPrice(given.length ? /** @type {PriceOverride} */ (price) : undefined);
  });
  const showPrices = onChange((/** @type {string} */ _model) => {
    const { price } = choice.read();
    for (const { part, input } of prices) input.value = String(price?.[part] ?? "");
    priceFields.hidden = !price && ["catalog", "provider"].includes(choice.listedPrice()?.source ?? "");
  });

  /** @param {boolean} needsVision */
  const show = (needsVision) => {
    showPrices(choice.id());
    sampling.show();
    for (const { input } of prices.slice(0, 2)) input.required = !!choice.read().price;
    write(visionWarning, needsVision && choice.model()?.vision === false ? NO_VISION : "");
    if (!isLead) choice.requireVision(needsVision ? NO_VISION : "");
  };
  const { note } = account.catalog;
  const element = h(
    "div",
    "stack",
    !!note && h("p", "hint", note),
    choice.element,
    isLead && plugin.element,
    visionWarning,
    bound,
    priceFields,
    sampling.element,
  );
  return {
    element,
    show,
    /** @param {Caps} caps @param {Parameters<typeof spendingBound>[2]} explorerPrice */
    showBound: (caps, explorerPrice) => write(bound, spendingBound(choice.price(), caps, explorerPrice)),
    /** @returns {ModelSetup} */
    read: () => ({ ...choice.read(), ...sampling.read(), agent: plugin.prefix() + choice.read().agent }),
    id: choice.id,
    price: choice.price,
  };
}

/**
 * What was chosen for a model stays for as long as its account is the same.
 * @param {ChosenModel | undefined} chosen @param {Account | undefined} account
 * @param {(account: Account) => ChosenModel["fields"]} draw
 * @returns {ChosenModel | undefined}
 */
export const chooseModel = (chosen, account, draw) =>
  JSON.stringify(account) === JSON.stringify(chosen?.account) ? chosen : account && { account, fields: draw(account) };
