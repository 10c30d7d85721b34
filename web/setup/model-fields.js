/** The part of a form that only a model needs: which one, its effort, its price and what bounds the run. */

import { pluginAgents } from "../lib/config.js";
import { h, onChange, write } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { splitAgent } from "../lib/format.js";
import { drawModelChoice } from "./model-choice.js";
import { numberInput } from "./number-input.js";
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

/** @param {Account} account @param {import("./model-choice.js").PreferenceUse} preferenceUse @param {Partial<AgentSetup>} [first] */
export function drawModelFields(account, preferenceUse, first) {
  const choice = drawModelChoice(account, preferenceUse, first);
  const plugin = drawPluginChoice(splitAgent(first?.agent ?? "").name);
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
    h("div", "fields", ...prices.map(({ label, input }) => field(label, input))),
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

  /** @param {Caps} caps @param {boolean} needsVision */
  const show = (caps, needsVision) => {
    showPrices(choice.id());
    for (const { input } of prices.slice(0, 2)) input.required = !!choice.read().price;
    write(bound, spendingBound(choice.price(), caps));
    write(visionWarning, needsVision && choice.model()?.vision === false ? NO_VISION : "");
  };
  const { note } = account.catalog;
  const element = h(
    "div",
    "stack",
    !!note && h("p", "hint", note),
    choice.element,
    plugin.element,
    visionWarning,
    bound,
    priceFields,
  );
  return {
    element,
    show,
    read: () => ({ ...choice.read(), agent: plugin.prefix() + choice.read().agent }),
    free: () => choice.price()?.source === "free",
  };
}
