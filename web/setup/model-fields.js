/** The part of the picker that only a model needs: which one, its effort, its price and what bounds the run. */

import { fill, h, write } from "../dom.js";
import { count, dollars } from "../words.js";
import { field } from "./form.js";

const EFFORTS = ["low", "medium", "high", "xhigh", "max"];
const PRICES = { input: "Input", output: "Output", cache_read: "Cache read", cache_write: "Cache write" };

/** @param {Partial<Usage> | null | undefined} rate @returns {rate is Pick<Usage, "input" | "output">} */
const isWhole = (rate) => rate?.input !== undefined && rate.output !== undefined;

/** What keeps a run from spending more. @param {Partial<Usage> | null | undefined} rate @param {Limits} limits */
export function boundOf(rate, limits) {
  if (!isWhole(rate)) {
    const tokens = count(limits.max_tokens || 0, "token");
    return `This model has no known price, so the dollar cap cannot bind it. The run stops at ${tokens}.`;
  }
  const price = `${dollars(rate.input)} in and ${dollars(rate.output)} out per million tokens`;
  return `Spends at most ${dollars(limits.max_cost || 0)}, at ${price}.`;
}

/** @param {Account} account */
export function drawModelFields({ provider, catalog: { models, default: preferred } }) {
  const options = models.map(({ id, name }) => h("option", { value: id, selected: id === preferred }, name || id));
  const list = h("select", {}, ...options, h("option", { value: "" }, "Another model id…"));
  const typed = h("input", { spellcheck: "false", autocomplete: "off" });
  const effort = h("select");
  const prices = Object.entries(PRICES).map(([part, label]) => ({
    part,
    label,
    input: h("input", { type: "number", min: 0, step: "any" }),
  }));
  const [typedField, effortField] = [field("Model id", typed), field("Effort", effort)];
  const [bound, blind] = [h("p", "bound"), h("p", "alert warn")];
  const priceFields = h(
    "fieldset",
    "prices",
    h("legend", {}, "Your price, in dollars per million tokens (optional)"),
    h("div", "fields", ...prices.map(({ label, input }) => field(label, input))),
  );

  const modelId = () => list.value || typed.value.trim();
  const model = () => models.find(({ id }) => id === modelId());
  /** @returns {Partial<Usage> | undefined} */
  const ownPrice = () => {
    const given = prices.filter(({ input }) => input.value !== "");
    return model()?.price || !given.length
      ? undefined
      : Object.fromEntries(given.map(({ part, input }) => [part, input.valueAsNumber]));
  };
  const priced = () => isWhole(model()?.price ?? ownPrice());
  /** @type {string | undefined} */
  let shown;

  /** @param {Limits} limits @param {boolean} needsVision */
  const show = (limits, needsVision) => {
    const { price, vision, efforts } = model() ?? {};
    if (shown !== modelId()) {
      shown = modelId();
      fill(effort, h("option", { value: "" }, "Default"), ...(efforts ?? EFFORTS).map((name) => h("option", {}, name)));
      for (const { input } of prices) input.value = "";
    }
    typedField.hidden = typed.disabled = list.value !== "";
    typed.required = true;
    effortField.hidden = efforts?.length === 0;
    priceFields.hidden = !!price;
    const own = ownPrice();
    for (const { input } of prices.slice(0, 2)) input.required = !!own;
    bound.className = `bound alert ${priced() ? "" : "warn"}`;
    write(bound, boundOf(price ?? own, limits));
    write(
      blind,
      needsVision && vision === false
        ? "This model reads only text, and this run shows it pictures. Choose a model that can see."
        : "",
    );
  };
  const element = h(
    "div",
    "stack",
    h("div", "fields", field("Model", list), typedField, effortField),
    blind,
    bound,
    priceFields,
  );
  const read = () => ({ agent: `${provider}:${modelId()}`, effort: effort.value || undefined, price: ownPrice() });
  return { element, show, read, priced };
}
