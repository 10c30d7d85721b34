/** Sets up a small sweep. `?suite=ID` takes the name and levels of a leaderboard, so that the results join it. */

import { getLevels, getStatus, request } from "../api.js";
import { fill, h, write } from "../dom.js";
import { icon } from "../marks.js";
import { drawCapFields } from "../setup/cap-fields.js";
import { field } from "../setup/form.js";
import { drawLevelList } from "../sweeps/level-list.js";
import { drawPlayerFields } from "../sweeps/player-fields.js";
import { launch, QUICK } from "../sweeps/requests.js";
import { count, dollars, MODES, OBSERVATIONS, sentence } from "../words.js";

export const STYLES = ["setup", "owning", "sweeps"];

/** @param {string} suite @returns {Promise<SuiteDraft>} */
async function draftOf(suite) {
  /** @type {Results} */
  const { suite: played, grid, groups } = await request(`/leaderboard/${encodeURIComponent(suite)}`);
  const [{ mode, limits, observation }] = groups;
  const observations = observation ? groups.flatMap((group) => group.observation ?? []) : undefined;
  const levels = grid.map(({ level }) => level);
  return { name: played.name, version: played.version, levels, modes: [mode], observations, limits };
}

/** @param {{free?: boolean}[]} models @param {number} runs of each @param {Caps} caps @param {number} cap */
function mostCost(models, runs, caps, cap) {
  if (!models.length) return "No models, nothing to pay.";
  const paid = models.filter(({ free }) => !free).length;
  if (!paid) return "A local server with no key is free.";
  return `At most ${dollars(Math.min(cap || 0, paid * runs * (caps.max_cost || 0)))}.`;
}

/** @param {HTMLElement} main */
export async function show(main) {
  document.title = "Start a sweep · Agent Arcade";
  const linked = new URLSearchParams(location.search).get("suite");
  /** @type {[ServiceStatus, Level[], SuiteDraft]} */
  const [status, builtIn, first] = await Promise.all([getStatus(), getLevels(), linked ? draftOf(linked) : QUICK]);
  const name = h("input", { required: true, maxlength: 100, value: first.name });
  const levels = drawLevelList(status.families, builtIn, first.levels, first.observations);
  const sight = h("p", "hint");
  const repeats = h("input", { type: "number", required: true, min: 1, step: 1, value: 1 });
  const boxes = Object.entries(MODES).map(([value, { title, detail }]) => {
    const box = h("input", { type: "checkbox", value, checked: first.modes.some((mode) => mode === value) });
    return { box, label: h("label", {}, box, h("b", {}, title), h("small", {}, detail)) };
  });
  const modes = () => boxes.filter(({ box }) => box.checked).map(({ box }) => /** @type {Mode} */ (box.value));
  const players = drawPlayerFields(() => refresh());
  const caps = drawCapFields("Caps for each run: it stops at the first it reaches", first.limits ?? status.limits);
  const cap = h("input", { type: "number", required: true, min: 0.0001, step: "any", value: 2 });
  const money = h("fieldset", "stack", field("Cap for the whole sweep, in dollars", cap), caps.element);
  const [total, obstacle] = [
    h("p", { class: "total", role: "status" }),
    h("p", { class: "alert warn", role: "status" }),
  ];
  const problem = h("p", { class: "alert bad", role: "alert" });
  const start = h("button", "primary large", icon("play"), "Start the sweep");

  const refresh = () => {
    players.show(caps.read(), levels.needsVision());
    const [agents, each] = [players.read(), levels.size() * modes().length * (repeats.valueAsNumber || 0)];
    const [models, runs] = [agents.filter(({ account }) => account), each * agents.length];
    const facts = levels.observations()?.map((kind) => OBSERVATIONS[kind].fact) ?? [];
    write(sight, `To join the leaderboard on equal terms: ${facts.join(" · ")}.`);
    sight.hidden = !facts.length;
    money.hidden = money.disabled = !models.length;
    write(total, `${count(runs, "run")}. ${mostCost(models, each, caps.read(), cap.valueAsNumber)}`);
    const limit = `A sweep started here may have ${count(status.max_sweep_runs, "run")}. Use arcade bench for more.`;
    write(obstacle, runs > status.max_sweep_runs ? limit : runs ? "" : "Choose a level, an agent and a mode.");
    start.disabled = !!obstacle.textContent;
  };
  refresh();

  const pooling = "Sweeps with the same name and the very same levels share a leaderboard.";
  const form = h(
    "form",
    { class: "page sweep-setup", oninput: refresh, onchange: refresh },
    h(
      "header",
      {},
      h("h1", {}, "Start a sweep"),
      h("p", {}, "Every agent plays every level, in every mode you choose."),
    ),
    h(
      "div",
      "panel stack",
      field("Name", name),
      h("p", "hint", pooling),
      levels.element,
      field("Repeats of each level", repeats),
    ),
    h(
      "div",
      "panel stack",
      players.element,
      h("fieldset", "choices", h("legend", {}, "Modes"), h("div", {}, ...boxes.map(({ label }) => label))),
      sight,
      money,
    ),
    h("footer", "panel", problem, obstacle, total, start),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    write(problem, "");
    const suite = { ...first, name: name.value, levels: levels.read(), modes: modes(), repeats: repeats.valueAsNumber };
    const spending = money.disabled ? {} : { max_cost: cap.valueAsNumber, limits: { ...first.limits, ...caps.read() } };
    const draft = { ...suite, ...spending, observations: levels.observations() };
    launch(start, draft, players.read()).catch((error) => write(problem, sentence(error)));
  };
  fill(main, form);
}
