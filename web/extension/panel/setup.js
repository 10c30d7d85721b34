/** The form that starts a run on the current tab. */

import { addressProblem } from "../tab/origins.js";
import { button, el, field, problemLine } from "./dom.js";
import { drawModelFields } from "./model-fields.js";

const OBSERVATIONS = { both: "Tree and screenshot", text: "Tree", picture: "Screenshot" };

/** The debugger's list gives titles and addresses without the `tabs` permission. @returns {Promise<TabInfo>} */
async function currentTab() {
  const [{ id }] = await chrome.tabs.query({ active: true, currentWindow: true });
  const { title = "", url = "" } = (await chrome.debugger.getTargets()).find(({ tabId }) => tabId === id) ?? {};
  return { id, title, url };
}

/** @param {string} arcade its address */
function drawCurrentTab(arcade) {
  const element = el("section", { className: "card tab", ariaLabel: "Current tab" });
  /** @type {TabInfo | undefined} */
  let shown;
  let latest = 0;
  async function update() {
    const turn = ++latest;
    const tab = await currentTab();
    if (turn !== latest) return;
    const problem = addressProblem(tab.url, arcade);
    shown = problem ? undefined : tab;
    const detail = problem ? el("p", "warn", problem) : el("code", {}, new URL(tab.url).origin);
    element.replaceChildren(el("strong", "one-line", tab.title || "This tab"), detail);
  }
  chrome.tabs.onActivated.addListener(update);
  chrome.tabs.onUpdated.addListener(update);
  update();
  return { element, read: () => shown };
}

/**
 * @param {import("../service.js").Service} service @param {TabSetup} setup
 * @param {() => void} unpair @param {(order: TabOrder) => void} start
 */
export function drawSetup(service, setup, unpair, start) {
  const current = drawCurrentTab(service.address);
  const placeholder = "What should the agent do on this page?";
  const goal = el("textarea", { required: true, rows: 3, maxLength: setup.max_goal, placeholder });
  const cap = el("input", { type: "number", required: true, min: "0.01", step: "any", value: String(setup.max_cost) });
  const sees = el("select", {}, ...Object.entries(OBSERVATIONS).map(([value, label]) => new Option(label, value)));
  const [recipient, problem] = [el("strong"), problemLine()];
  const model = drawModelFields(service, setup, () => {
    recipient.textContent = model.providerTitle();
    sees.disabled = !model.seesPictures();
    if (sees.disabled) sees.value = "text";
  });
  const form = el(
    "form",
    "form",
    current.element,
    field("Goal", goal),
    model.element,
    el("div", "row limits", field("Cap in dollars", cap), field("The agent sees", sees)),
    el(
      "p",
      "disclosure",
      "This page's content goes to the provider, ",
      recipient,
      ", and into the arcade's journal. So does the goal: put no secrets in it. Password and card fields are masked.",
    ),
    problem,
    el("button", "primary", "Attach and start"),
    el("small", {}, "The agent acts with your logins. Each action waits for your approval."),
    el("footer", "spread", el("small", {}, `Paired with ${service.address}`), button("Unpair", unpair, "quiet")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const [tab, chosen] = [current.read(), model.read()];
    if (!tab) problem.textContent = "Switch to the tab that the agent should work on.";
    else if (!chosen) problem.textContent = "Press List models, and choose one.";
    else {
      const options = { ...chosen.options, observation: sees.value, limits: { max_cost: cap.valueAsNumber } };
      start({ tab, goal: goal.value.trim(), key: chosen.key, options, cap: cap.valueAsNumber });
    }
  };
  return { element: form, problem };
}
