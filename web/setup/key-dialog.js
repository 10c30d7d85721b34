/** Takes a key, checks it with its provider and keeps it for this tab. */

import { h, write } from "../dom.js";
import { keepAccount } from "../keys.js";
import { PROVIDERS } from "../words.js";
import { choices, field, openForm } from "./form.js";
import { checkKey, guessProvider } from "./providers.js";

const DETAILS = { anthropic: "Claude", openai: "GPT", compatible: "Ollama, vLLM, OpenRouter" };

/** @param {string} pasted a key whose provider is in doubt @returns {Promise<boolean>} whether one was added */
export function askForKey(pasted = "") {
  const key = h("input", { type: "password", autocomplete: "off", autofocus: true, placeholder: "Paste it here" });
  const address = h("input", { type: "url", spellcheck: "false" });
  const options = Object.entries(PROVIDERS).map(([value, title]) => ({
    value,
    title,
    detail: DETAILS[/** @type {Provider} */ (value)],
  }));
  const provider = choices("Provider", "provider", options);
  const destination = h("p", "hint");
  let chosenByHand = false;

  const show = () => {
    const compatible = provider.value === "compatible";
    key.required = !compatible;
    key.placeholder = compatible ? "Leave empty if the server needs none" : "Paste it here";
    address.required = compatible;
    address.placeholder = compatible ? "http://localhost:11434/v1" : "Optional: only for a proxy";
    const receiver =
      address.value || (compatible ? "the address above" : PROVIDERS[/** @type {Provider} */ (provider.value)]);
    write(
      destination,
      `The key stays in this tab until you close it or forget the key. ` +
        `The arcade passes it only to ${receiver} and never stores it.`,
    );
  };
  const guessFromKey = () => {
    const guess = guessProvider(key.value.trim());
    if (guess && !chosenByHand) [provider.value, address.value] = [guess.provider, guess.baseUrl];
    show();
  };
  key.oninput = guessFromKey;
  address.oninput = () => {
    chosenByHand = true;
    show();
  };
  provider.element.onchange = () => {
    // An address guessed from one provider's key must not receive another's.
    if (!chosenByHand) address.value = "";
    chosenByHand = true;
    show();
  };
  key.value = pasted;
  guessFromKey();

  return new Promise((resolve) => {
    const doubt = pasted && "This key does not say whose it is, and has not been sent anywhere. Check its provider.";
    const content = [
      !!doubt && h("p", "alert warn", doubt),
      field("API key", key),
      provider.element,
      field("Base URL", address),
      destination,
    ];
    const dialog = openForm(
      "Use your own model",
      "key-dialog",
      content,
      h("button", "primary large", "Check the key"),
      async () => {
        const account = await checkKey({
          provider: /** @type {Provider} */ (provider.value),
          baseUrl: address.value.trim(),
          key: key.value.trim(),
        });
        if (!dialog.open) return;
        keepAccount(account);
        dialog.close("added");
      },
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "added"));
  });
}
