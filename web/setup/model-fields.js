/** The part of a form that only a model needs: which one, its effort, its price and what bounds the run. */

import { h, onChange, write } from "../dom.js";
import { spendingBound } from "./bound.js";
import { field } from "./form.js";
import { drawModelChoice } from "./model-choice.js";

const PRICES = { input: "Input", output: "Output", cache_read: "Cache read", cache_write: "Cache write" };
const BLIND = "This model reads only text, and this run shows it pictures. Choose a model that can see.";

/** @param {Account} account @param {import("./model-choice.js").Memory} memory */
export function drawModelFields(account, memory) {
  const choice = drawModelChoice(account, memory);
  const prices = Object.entries(PRICES).map(([part, label]) => ({
    part,
    label,
    input: h("input", { type: "number", min: 0, step: "any" }),
  }));
  const [bound, blind] = [h("p", "bound alert"), h("p", "alert warn")];
  const priceFields = h(
    "fieldset",
    "prices",
    h("legend", {}, "Your price, in dollars per million tokens (optional)"),
    h("div", "fields", ...prices.map(({ label, input }) => field(label, input))),
  );

  const listed = () => ["catalog", "provider"].includes(choice.price()?.source ?? "");
  /** @returns {Partial<Usage> | undefined} */
  const ownPrice = () => {
    const given = prices.filter(({ input }) => input.value !== "");
    return listed() || !given.length
      ? undefined
      : Object.fromEntries(given.map(({ part, input }) => [part, input.valueAsNumber]));
  };
  const price = () => {
    const { input, output } = ownPrice() ?? {};
    return input === undefined || output === undefined
      ? choice.price()
      : { input, output, source: /** @type {const} */ ("user") };
  };
  const clearPrices = onChange((/** @type {string} */ _model) => {
    for (const { input } of prices) input.value = "";
  });

  /** @param {Caps} caps @param {boolean} needsVision */
  const show = (caps, needsVision) => {
    clearPrices(choice.id());
    priceFields.hidden = listed();
    for (const { input } of prices.slice(0, 2)) input.required = !!ownPrice();
    write(bound, spendingBound(price(), caps));
    write(blind, needsVision && choice.model()?.vision === false ? BLIND : "");
  };
  const { note } = account.catalog;
  const element = h("div", "stack", !!note && h("p", "hint", note), choice.element, blind, bound, priceFields);
  return {
    element,
    show,
    read: () => ({ ...choice.read(), price: ownPrice() }),
    free: () => price()?.source === "free",
  };
}
