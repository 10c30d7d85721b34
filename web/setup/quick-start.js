/** The quick way from a key to a run: paste it, read the model, its effort and the cap, click once. */

import { accounts, forgetAccount, storeAccount } from "../api/credentials.js";
import { startRun } from "../api/start-run.js";
import { drawProblem, runAction, startOnce, trackNewest } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { errorMessage, showError } from "../lib/errors.js";
import { icon } from "../lib/icons.js";
import { onWindow, screenSignal } from "../lib/lifecycle.js";
import { askForKey } from "./key-dialog.js";
import { drawModelChoice } from "./model-choice.js";
import { loadSetup } from "./preferences.js";
import { accountName, checkKey, guessProvider, needsWorkspace } from "./providers.js";
import { spendingBound } from "./spending-bound.js";

/** One long word. No level file is, and a key must not be uploaded as one. */
const KEY_LIKE = /^(sk-\S+|[\w.-]{24,})$/;
const UNKNOWN_PROVIDER = "This key does not say whose it is, and has not been sent anywhere. Check its provider.";
const TERMS =
  "Anthropic, OpenAI or OpenRouter. The arcade passes it only to its provider and never stores it. " +
  "You see the cap before anything is spent.";

/** @param {RunLimits} defaults @param {Level} level @param {() => void} openPicker */
export function drawQuickStart(defaults, level, openPicker) {
  const input = h("input", {
    type: "password",
    id: "quick-key",
    autocomplete: "off",
    placeholder: "sk-…",
    required: true,
  });
  const [progress, problem] = [h("p", { class: "hint", role: "status" }), drawProblem()];
  const keyForm = h(
    "form",
    {},
    h("label", { for: "quick-key" }, "Have a key? Paste it here"),
    h("div", "pair", input, h("button", {}, "Use it")),
  );
  const runForm = h("form", "quick-run");
  const element = h("div", "quick-start panel", keyForm, runForm, progress, problem);
  const startCheck = trackNewest();

  /** @param {Account} account */
  const showRunForm = (account) => {
    // Of the remembered caps it takes only the one that it shows.
    const limits = { ...defaults, max_cost: loadSetup(defaults).limits.max_cost };
    const choice = drawModelChoice(account, "share");
    const [name, terms] = [h("span"), h("p", "hint")];
    const start = h("button", "primary", icon("play"), name);
    const describe = () => {
      write(name, `Run ${choice.model()?.name || choice.id() || "it"}`);
      write(terms, `Plays ${level.title} in team mode. ${spendingBound(choice.price(), limits)}`);
    };
    runForm.oninput = describe;
    runForm.onsubmit = () => {
      const run = { level: level.id, ...choice.read(), limits };
      runAction(start, problem, () => startOnce(async () => `/runs/${await startRun(run, { account })}`));
    };
    const forget = () => {
      forgetAccount(account);
      show();
      (keyForm.hidden ? runForm.querySelector("button") : input)?.focus();
    };
    const { checked, note } = account.catalog;
    fill(
      runForm,
      h("b", {}, checked ? `Your key is ready: ${accountName(account)}` : accountName(account)),
      !!note && h("p", "alert warn", note),
      choice.element,
      terms,
      h(
        "div",
        "actions",
        start,
        h("button", { type: "button", onclick: openPicker }, "More options…"),
        h("button", { type: "button", class: "quiet", onclick: forget }, "Forget it"),
      ),
    );
    describe();
  };
  const show = () => {
    const [account] = accounts();
    [keyForm.hidden, runForm.hidden] = [!!account, !account];
    write(progress, account ? "" : TERMS);
    if (account) showRunForm(account);
  };

  /** A key is sent unasked only where its prefix leaves no doubt. @param {string} key */
  const take = async (key) => {
    const [guess, isNewest] = [guessProvider(key), startCheck()];
    [keyForm.hidden, runForm.hidden] = [false, true];
    write(problem, "");
    try {
      if (guess?.certain) {
        write(progress, `Checking the key with ${accountName(guess)}…`);
        const account = await checkKey({ ...guess, key });
        if (isNewest()) storeAccount(account);
      } else await askForKey({ known: { key }, reason: UNKNOWN_PROVIDER });
    } catch (error) {
      if (!isNewest()) return;
      if (needsWorkspace(error))
        await askForKey({ known: { ...guess, key }, reason: errorMessage(error), workspace: true });
      else showError(problem, error);
    }
    if (!isNewest()) return;
    input.value = "";
    show();
    element.scrollIntoView({ block: "nearest" });
    if (!problem.textContent) runForm.querySelector("button")?.focus();
  };
  keyForm.onsubmit = () => take(input.value.trim());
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
  document.addEventListener("close", show, { capture: true, signal: screenSignal() });
  show();
  return element;
}
