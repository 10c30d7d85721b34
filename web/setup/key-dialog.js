/** Takes a key, checks it with its provider and keeps it for this tab. */

import { getCatalog } from "../api.js";
import { h, write } from "../dom.js";
import { keepAccount } from "../keys.js";
import { PROVIDERS } from "../words.js";
import { choices, field, openForm } from "./form.js";

/** The longer prefixes come first. @type {[prefix: string, provider: Provider, baseUrl: string][]} */
const PREFIXES = [
  ["sk-ant-", "anthropic", ""],
  ["sk-or-", "compatible", "https://openrouter.ai/api/v1"],
  ["sk-", "openai", ""],
];
const DETAILS = { anthropic: "Claude", openai: "GPT", compatible: "Ollama, vLLM, OpenRouter" };

/** @returns {Promise<boolean>} whether an account was added */
export function askForKey() {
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
  key.oninput = () => {
    const guess = PREFIXES.find(([prefix]) => key.value.trim().startsWith(prefix));
    if (guess && !chosenByHand) [, provider.value, address.value] = guess;
    show();
  };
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
  show();

  return new Promise((resolve) => {
    const content = [field("API key", key), provider.element, field("Base URL", address), destination];
    const dialog = openForm(
      "Use your own model",
      "key-dialog",
      content,
      h("button", "primary large", "Check the key"),
      async () => {
        const account = {
          provider: /** @type {Provider} */ (provider.value),
          baseUrl: address.value.trim(),
          key: key.value.trim(),
        };
        if (/[^!-~]/.test(account.key))
          throw new Error("That key has a space or an unusual character in it. Copy it again.");
        const catalog = await getCatalog(account);
        if (!dialog.open) return;
        keepAccount({ ...account, catalog });
        dialog.close("added");
      },
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "added"));
  });
}
