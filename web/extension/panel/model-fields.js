/** The provider, key and model. The key is stored for the browser's session only. */

import { attempt, button, el, field, problemLine } from "./dom.js";
import { priceText } from "./money.js";

/** @param {import("../service.js").Service} service @param {TabSetup} setup @param {() => void} onChange */
export function drawModelFields(service, { providers, agents }, onChange) {
  const provider = el("select", {}, ...providers.map(({ name, title }) => new Option(title, name)));
  const address = el("input", { type: "url", spellcheck: false });
  const workspace = el("input", { spellcheck: false });
  const key = el("input", { type: "password", autocomplete: "off" });
  const [list, typed] = [el("select"), el("input", { spellcheck: false })];
  const agent = el("select", {}, new Option("Built-in", ""), ...agents.map((name) => new Option(name, `${name}@`)));
  const [price, problem] = [el("small"), problemLine()];
  const check = button("List models", () => attempt(check, problem, listModels));
  const [workspaceField, typedField] = [field("Workspace id", workspace), field("Model id", typed)];
  const server = el("details", {}, el("summary", {}, "Server"), field("Base URL", address), workspaceField);
  const models = el(
    "div",
    "group",
    field("Model", list),
    typedField,
    price,
    agents.length > 0 && field("Agent", agent),
  );
  /** @type {ModelList | undefined} */
  let catalog;

  const spec = () => providers[provider.selectedIndex];
  const card = () => catalog?.models.find(({ id }) => id === list.value);
  /** @returns {TabAccount} */
  const account = () => ({
    provider: provider.value,
    base_url: address.value.trim(),
    workspace_id: workspace.value.trim(),
    key: key.value.trim(),
  });

  function update() {
    const listed = card();
    address.placeholder = spec().address ?? "http://localhost:11434/v1";
    key.placeholder = spec().requires_key ? "" : "If the server needs one";
    server.open ||= !spec().address || !!address.value;
    workspaceField.hidden = !spec().takes_workspace;
    [models.hidden, typedField.hidden, typed.required] = [!catalog, !!listed, !!catalog && !listed];
    price.textContent = [listed && priceText(listed.price), catalog?.note].filter(Boolean).join(" ");
    onChange();
  }

  async function listModels() {
    const asked = account();
    const found = await service.models(asked);
    if (JSON.stringify(asked) !== JSON.stringify(account())) return;
    await chrome.storage.session.set({ account: asked });
    catalog = found;
    const options = found.models.map(({ id, name }) => new Option(name || id, id, false, id === found.default));
    list.replaceChildren(...options, new Option("Another model id…", ""));
    update();
  }

  function forgetModels() {
    catalog = undefined;
    update();
  }

  for (const input of [address, workspace, key]) input.oninput = forgetModels;
  list.onchange = update;
  provider.onchange = () => {
    for (const input of [address, workspace, key]) input.value = ""; // A key must not go to another provider.
    forgetModels();
  };
  key.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    check.click();
  };
  chrome.storage.session.get("account").then(({ account: last }) => {
    if (last && providers.some(({ name }) => name === last.provider)) {
      [provider.value, address.value] = [last.provider, last.base_url];
      [workspace.value, key.value] = [last.workspace_id, last.key];
      check.click();
    }
    update();
  });
  models.hidden = true;

  const keyRow = el("div", "row", field("API key", key), check);
  return {
    element: el("div", "group", field("Provider", provider), server, keyRow, problem, models),
    providerTitle: () => URL.parse(address.value)?.host || spec().title,
    seesPictures: () => card()?.vision !== false,
    /** Undefined until the models are listed. */
    read() {
      if (!catalog) return undefined;
      const { base_url, workspace_id, key: secret } = account();
      const options = {
        agent: `${agent.value}${provider.value}:${list.value || typed.value.trim()}`,
        effort: card()?.efforts?.includes(catalog.effort) ? catalog.effort : null,
        base_url: base_url || null,
        workspace_id: workspace_id || null,
      };
      return { key: secret, options };
    },
  };
}
