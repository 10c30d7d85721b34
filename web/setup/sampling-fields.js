/** A model's temperature and top_p, where its provider takes them. */

import { providerNamed } from "../lib/config.js";
import { h } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { samplingFacts } from "../run/roles.js";
import { numberInput, optionalNumber } from "./number-input.js";
import { drawOptionsFold } from "./options-fold.js";

/** @param {Provider} provider @param {(label: string) => string} labelled @param {Partial<ModelSetup>} [first] */
export function drawSamplingFields(provider, labelled, first) {
  const temperature = numberInput("The temperature", { min: 0, max: 2, step: "any", value: first?.temperature });
  const topP = numberInput("The top_p", { min: 0.000001, max: 1, step: "any", value: first?.top_p });
  temperature.placeholder = topP.placeholder = "Default";
  const fold = drawOptionsFold(
    labelled("Sampling"),
    h("div", "fields", field(labelled("Temperature"), temperature), field(labelled("Top_p"), topP)),
    h("p", "hint", "Many reasoning models take neither."),
  );
  const takesSampling = !!providerNamed(provider)?.takes_sampling;
  const read = () => (takesSampling ? { temperature: optionalNumber(temperature), top_p: optionalNumber(topP) } : {});
  return {
    element: takesSampling && fold.element,
    show: () => fold.describe(samplingFacts(read()), "default"),
    read,
  };
}
