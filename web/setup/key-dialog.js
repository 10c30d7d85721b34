/** Takes a key, with its workspace if it needs one, checks it with its provider and stores it for this tab. */

import { storeAccount } from "../api/credentials.js";
import { CONFIG, providerNamed } from "../lib/config.js";
import { h, write } from "../lib/dom.js";
import { choices, field, openForm } from "../lib/form.js";
import { icon } from "../lib/icons.js";
import { checkKey, guessProvider, needsWorkspace } from "./providers.js";

/**
 * @param {object} [options]
 * @param {Partial<Credentials>} [options.known] what to start with. A provider that is given cannot be changed.
 * @param {string} [options.title]
 * @param {string} [options.reason] why the dialog has opened
 * @param {boolean} [options.workspace] whether to ask for a workspace id from the start
 * @param {string} [options.action] names the button
 * @returns {Promise<Account | undefined>} the account, if one was added
 */
export function askForKey({
  known = {},
  title = "Use your own model",
  reason,
  workspace = false,
  action = "Check the key",
} = {}) {
  const key = h("input", { type: "password", autocomplete: "off", autofocus: !(workspace && known.key) });
  const address = h("input", { type: "url", spellcheck: "false", value: known.baseUrl });
  const workspaceId = h("input", {
    spellcheck: "false",
    autocomplete: "off",
    placeholder: "wrkspc_…",
    autofocus: !key.autofocus,
    value: known.workspaceId,
  });
  const workspaceField = field("Workspace id", workspaceId);
  const specs = CONFIG.providers.filter(({ name }) => name === (known.provider ?? name));
  const options = specs.map(({ name, title, description }) => ({ value: name, title, detail: description }));
  const provider = choices("Provider", "provider", options);
  const destination = h("p", "hint");
  let chosenByHand = !!known.provider;
  /** The key that is known to need a workspace. Another key may not. */
  let unscoped = workspace ? known.key : undefined;
  let asksWorkspace = workspace || !!known.workspaceId;

  const show = () => {
    const spec = providerNamed(provider.value);
    key.required = !!spec?.requires_key;
    key.placeholder = key.required ? "Paste it here" : "Leave empty if the server needs none";
    address.required = !spec?.address;
    address.placeholder = address.required ? "http://localhost:11434/v1" : "Optional: only for a proxy";
    workspaceField.hidden = workspaceId.disabled = !asksWorkspace || !spec?.takes_workspace;
    workspaceId.required = key.value.trim() === unscoped;
    const receiver = address.value || (address.required ? "the address above" : spec?.title);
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
  key.value = known.key ?? "";
  guessFromKey();

  const check = async () => {
    const access = {
      provider: provider.value,
      baseUrl: address.value.trim(),
      key: key.value.trim(),
      workspaceId: workspaceId.disabled ? undefined : workspaceId.value.trim(),
    };
    try {
      return await checkKey(access);
    } catch (error) {
      if (needsWorkspace(error)) {
        [asksWorkspace, unscoped] = [true, access.key];
        show();
        workspaceId.focus();
      }
      throw error;
    }
  };
  const content = [
    !!reason && h("p", "alert warn", reason),
    field("API key", key),
    workspaceField,
    provider.element,
    field("Base URL", address),
    destination,
  ];
  return new Promise((resolve) => {
    /** @type {Account | undefined} */
    let added;
    const dialog = openForm(title, "key-dialog", content, h("button", "primary large", action), async () => {
      const account = await check();
      if (!dialog.open) return;
      added = account;
      storeAccount(account);
      dialog.close();
    });
    dialog.addEventListener("close", () => resolve(added));
  });
}

/** @param {(account: Account) => void} added */
export function addKeyButton(added, label = "Add a key") {
  const onclick = () => askForKey().then((account) => account && added(account));
  return h("button", { type: "button", onclick }, icon("key"), label);
}
