/** Whether a sweep's cap is likely to cover it, as the service says while the form is filled in. */

import { forecastSweep } from "../api/sweeps.js";
import { h, write } from "../lib/dom.js";

const SETTLE_MS = 400;

export function drawForecast() {
  const element = h("p", { class: "alert forecast", role: "status" });
  let [timer, asked] = [0, ""];
  return {
    element,
    /** With no suite, there is nothing to pay. @param {SuiteDraft | null} suite @param {(SweepAgent & {free?: boolean})[]} entrants */
    show(suite, entrants) {
      const priced = entrants.map((one) => (one.free ? { ...one, price: { input: 0, output: 0 } } : one));
      const question = JSON.stringify([suite, priced.map(({ agent, effort, price }) => [agent, effort, price])]);
      if (question === asked) return;
      asked = question;
      clearTimeout(timer);
      write(element, "");
      if (!suite) return;
      timer = setTimeout(async () => {
        // A mistake in the form is reported when it is sent.
        const found = await forecastSweep(suite, priced).catch(() => null);
        if (!found || question !== asked) return;
        element.classList.toggle("warn", found.covered === "unlikely");
        write(element, found.sentence);
      }, SETTLE_MS);
    },
  };
}
