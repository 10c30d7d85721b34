/** Chooses the level, agent, mode and caps, and starts the run. */

import { startRun } from "../api.js";
import { fill, h } from "../dom.js";
import { accounts, forgetAccount } from "../keys.js";
import { icon } from "../marks.js";
import { MODES, PROVIDERS } from "../words.js";
import { choices, field, openForm } from "./form.js";
import { askForKey } from "./key-dialog.js";
import { drawLevelFields } from "./level-fields.js";
import { drawModelFields } from "./model-fields.js";

/** @type {[keyof Limits, string][]} */
const CAPS = [
  ["max_cost", "Dollars"],
  ["max_tokens", "Tokens"],
  ["max_turns", "Lead’s turns"],
  ["max_seconds", "Seconds"],
];

/** @param {ServiceStatus} status @param {Level[]} levels @param {Level} first */
export function openPicker(status, levels, first, byCursor = false) {
  const level = drawLevelFields(status.families, levels, first, byCursor);
  const mode = choices(
    "Mode",
    "mode",
    Object.entries(MODES).map(([value, words]) => ({ value, ...words })),
  );
  const caps = CAPS.map(([name, label]) => {
    const range = name === "max_cost" ? { min: 0.0001, step: "any" } : { min: 1, step: 1 };
    return { name, label, input: h("input", { type: "number", required: true, value: status.limits[name], ...range }) };
  });
  const limits = () =>
    /** @type {Limits} */ (Object.fromEntries(caps.map(({ name, input }) => [name, input.valueAsNumber])));
  const capFields = h(
    "fieldset",
    {},
    h("legend", {}, "Caps: the run stops at the first it reaches"),
    h("div", "fields", ...caps.map(({ label, input }) => field(label, input))),
  );
  const [agents, details] = [h("div", "stack"), h("div", "stack")];
  /** @type {{account: Account, fields: ReturnType<typeof drawModelFields>} | undefined} */
  let model;

  const refresh = () => {
    model?.fields.show(limits(), level.read().observation !== "text");
    for (const { input } of caps) input.disabled = !model;
    capFields.hidden = !model;
  };
  const showAgents = () => {
    const known = accounts();
    const agent = choices("Agent", "agent", [
      ...known.map(({ provider, baseUrl }) => ({
        value: provider,
        title: PROVIDERS[provider],
        detail: baseUrl ? new URL(baseUrl).host : "Your key",
      })),
      { value: "planner", title: "Planner", detail: "No model, no key" },
    ]);
    const add = h(
      "button",
      { type: "button", onclick: async () => (await askForKey()) && showAgents() },
      icon("key"),
      "Add a key",
    );
    const forget = h("button", { type: "button", class: "quiet" }, "Forget this key");
    const choose = () => {
      const account = known.find(({ provider }) => provider === agent.value);
      model = account && { account, fields: drawModelFields(account.catalog) };
      forget.hidden = !account;
      fill(
        details,
        model?.fields.element ??
          h(
            "p",
            "alert",
            "The planner is a search program, not an AI model. " +
              "It sees the same board, uses the same tools and costs nothing.",
          ),
      );
      refresh();
    };
    forget.onclick = () => {
      if (model) forgetAccount(model.account.provider);
      showAgents();
      agents.querySelector("input")?.focus();
    };
    agent.element.onchange = choose;
    fill(agents, agent.element, h("div", "actions", add, forget));
    choose();
  };
  showAgents();

  const content = h(
    "div",
    { class: "columns", oninput: refresh, onchange: refresh },
    level.element,
    h("div", "stack", agents, details, mode.element, level.play),
    capFields,
  );
  const start = h("button", { class: "primary large", autofocus: true }, icon("play"), "Start the run");
  const dialog = openForm("Set up a run", "picker", [content], start, async () => {
    /** @type {RunRequest} */
    let run = { ...level.read(), agent: "planner", mode: mode.value };
    if (model) {
      const { model: id, effort, price } = model.fields.read();
      run = { ...run, agent: `${model.account.provider}:${id}`, effort, price, limits: limits() };
    }
    location.assign(`/runs/${await startRun(run, model?.account)}`);
    dialog.close();
  });
}
