/** The short way from a key to a run: paste it, read the model and the cap, click once. */

import { startRun } from "../api.js";
import { fill, h, write } from "../dom.js";
import { accounts, forgetAccount, keepAccount } from "../keys.js";
import { icon } from "../marks.js";
import { onWindow, visitSignal } from "../visit.js";
import { sentence } from "../words.js";
import { askForKey } from "./key-dialog.js";
import { boundOf } from "./model-fields.js";
import { accountName, checkKey, guessProvider } from "./providers.js";

/** One long word. No level file is, and a key must not be uploaded as one. */
const KEY_LIKE = /^(sk-\S+|[\w.-]{24,})$/;
const TERMS =
  "Anthropic, OpenAI or OpenRouter. The arcade passes it only to its provider and never stores it. " +
  "You see the cap before anything is spent.";

/** @param {Limits} limits @param {Level} level @param {() => void} openPicker */
export function drawCoinSlot(limits, level, openPicker) {
  const input = h("input", { type: "password", id: "coin", autocomplete: "off", placeholder: "sk-…", required: true });
  const [progress, problem] = [
    h("p", { class: "hint", role: "status" }),
    h("p", { class: "alert bad", role: "alert" }),
  ];
  const slot = h(
    "form",
    {},
    h("label", { for: "coin" }, "Have a key? Paste it here"),
    h("div", "pair", input, h("button", {}, "Use it")),
  );
  const ticket = h("div", "ticket");
  const element = h("div", "coin-slot panel", slot, ticket, progress, problem);
  let attempt = 0;

  /** @param {Account} account @param {Model} model */
  const drawStart = (account, model) => {
    const start = h("button", "primary", icon("play"), `Run ${model.name || model.id}`);
    start.onclick = async () => {
      start.disabled = true;
      write(problem, "");
      try {
        const run = { level: level.id, agent: `${account.provider}:${model.id}`, limits };
        location.assign(`/runs/${await startRun(run, account)}`);
        // It stays off while the page leaves, so that a second click starts no second run.
        await new Promise((back) => addEventListener("pageshow", back, { once: true }));
      } catch (error) {
        write(problem, sentence(error));
      }
      start.disabled = false;
    };
    return start;
  };
  const show = () => {
    const [account] = accounts();
    [slot.hidden, ticket.hidden] = [!!account, !account];
    if (!account) return write(progress, TERMS);
    const model = account.catalog.models.find(({ id }) => id === account.catalog.default);
    const forget = () => {
      forgetAccount(account.provider);
      show();
      (slot.hidden ? ticket.querySelector("button") : input)?.focus();
    };
    fill(
      ticket,
      h("b", {}, `Your key is ready: ${accountName(account)}`),
      h(
        "div",
        "actions",
        model && drawStart(account, model),
        h("button", { onclick: openPicker }, model ? "Change…" : "Choose a model"),
        h("button", { class: "quiet", onclick: forget }, "Forget it"),
      ),
    );
    write(progress, model ? `Plays ${level.title} in team mode. ${boundOf(model.price, limits)}` : "");
  };

  /** A key is sent unasked only where its prefix leaves no doubt. @param {string} key */
  const take = async (key) => {
    const [guess, mine] = [guessProvider(key), ++attempt];
    [slot.hidden, ticket.hidden] = [false, true];
    write(problem, "");
    try {
      if (guess?.sure) {
        write(progress, `Checking the key with ${accountName(guess)}…`);
        const account = await checkKey({ ...guess, key });
        if (mine === attempt) keepAccount(account);
      } else await askForKey(key);
    } catch (error) {
      if (mine === attempt) write(problem, sentence(error));
    }
    if (mine !== attempt) return;
    input.value = "";
    show();
    element.scrollIntoView({ block: "nearest" });
    if (!problem.textContent) ticket.querySelector("button")?.focus();
  };
  slot.onsubmit = (event) => {
    event.preventDefault();
    take(input.value.trim());
  };
  /** @param {ClipboardEvent} event */
  const onPaste = (event) => {
    const text = event.clipboardData?.getData("text/plain").trim() ?? "";
    const elsewhere = /** @type {Element} */ (event.target).matches("input:not([type=radio]), textarea");
    const meant = event.target === input || (!elsewhere && KEY_LIKE.test(text));
    if (!text || !meant || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    event.stopPropagation();
    input.value = text;
    take(text);
  };
  onWindow("paste", onPaste, { capture: true });
  // A dialog can add a key or forget one.
  document.addEventListener("close", show, { capture: true, signal: visitSignal() });
  show();
  return element;
}
