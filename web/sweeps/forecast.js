/** Whether a sweep's cap is likely to cover it, as the service says while the form is filled in. */

import { forecastSweep } from "../api/sweeps.js";
import { h, write } from "../lib/dom.js";

const SETTLE_MS = 400;

const NOTHING = { input: 0, output: 0 };

/** Only a local server with no key lists its models as free. @param {Account} [account] */
const isFree = (account) => account?.catalog.models.some(({ price }) => price.source === "free");

/** The forecast gets no key, so it cannot tell which models are free. @param {SweepAgent} one @returns {SweepAgent} */
const withFreePrices = (one) => ({
  ...one,
  ...(isFree(one.account) && { price: one.price ?? NOTHING }),
  ...(isFree(one.explorerAccount) && { explorer_price: one.explorer_price ?? NOTHING }),
});

export function drawForecast() {
  const element = h("p", { class: "alert forecast", role: "status" });
  let [timer, asked] = [0, ""];
  return {
    element,
    /** With no suite, there is nothing to pay. @param {SuiteDraft | null} suite @param {SweepAgent[]} entrants */
    show(suite, entrants) {
      const priced = entrants.map(withFreePrices);
      const question = JSON.stringify([suite, priced.map(({ account, explorerAccount, ...setup }) => setup)]);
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
