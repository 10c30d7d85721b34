/** Sets up a small sweep. `?suite=ID` takes the name and levels of a leaderboard, so that the results join it, and `?web` those of the web tasks' suite. */

import { getStatus, request } from "../api/client.js";
import { getLevels } from "../api/levels.js";
import { launchSweep, quickSuite, webSuite } from "../api/sweeps.js";
import { drawProblem, runAction } from "../lib/actions.js";
import { fill, h, write } from "../lib/dom.js";
import { openDraft } from "../lib/drafts.js";
import { choices, field } from "../lib/form.js";
import { count, dollars, MODES, OBSERVATIONS } from "../lib/format.js";
import { setTitle } from "../lib/header.js";
import { icon } from "../lib/icons.js";
import { drawCapFields, sweepCapInput } from "../setup/cap-fields.js";
import { numberInput } from "../setup/number-input.js";
import { drawSweepAgents } from "../sweeps/agent-fields.js";
import { drawForecast } from "../sweeps/forecast.js";
import { drawGroupChoice } from "../sweeps/group-choice.js";
import { drawLevelList } from "../sweeps/level-list.js";

const CAPS = "Caps for each run: it stops at the first it reaches";
/** @type {Record<string, {title: string, detail: string, values: boolean[]}>} */
const MEMORY = {
  off: { title: "No memory", detail: "Each run starts afresh", values: [false] },
  on: { title: "With memory", detail: "In order, learning as it goes", values: [true] },
  both: { title: "With and without", detail: "Twice the runs, to compare", values: [false, true] },
};

/** @param {Results} results @returns {SuiteDraft} */
const draftOf = ({ suite: { name, version }, grid }) => ({
  name,
  version,
  levels: grid.map(({ level }) => level),
  modes: [],
});

/** @param {{free?: boolean}[]} models @param {number} paidRuns @param {Caps} caps @param {number} cap */
function maxCostText(models, paidRuns, caps, cap) {
  if (!models.length) return "No models, nothing to pay.";
  if (models.every(({ free }) => free)) return "A local server with no key is free.";
  return `At most ${dollars(Math.min(cap || 0, paidRuns * (caps.max_cost || 0)))}.`;
}

/** @param {HTMLElement} main */
export async function show(main) {
  setTitle("Start a sweep");
  const query = new URLSearchParams(location.search);
  const linked = query.get("suite");
  /** @type {[Status, Level[], Results | null]} */
  const [status, builtIn, board] = await Promise.all([
    getStatus(),
    getLevels(),
    linked ? request(`/leaderboard/${encodeURIComponent(linked)}`) : null,
  ]);
  const first = board ? draftOf(board) : (query.has("web") ? webSuite : quickSuite)(status);
  const choice = board && drawGroupChoice(board.groups, status, () => takeTerms());
  const wantedKinds = () => {
    const kind = choice?.read().observation;
    return kind ? [kind, ...(board?.groups.flatMap((group) => group.observation ?? []) ?? [])] : undefined;
  };
  const name = h("input", { required: true, maxlength: 100, value: first.name });
  const levels = drawLevelList(status, builtIn, first.levels, wantedKinds);
  const observationNote = h("p", "hint");
  const max = status.max_sweep_runs;
  const repeats = numberInput("The number of repeats", { required: true, min: 1, max, step: 1, value: 1 });
  const boxes = Object.entries(MODES).map(([value, { title, detail }]) => {
    const box = h("input", { type: "checkbox", value, checked: first.modes.some((mode) => mode === value) });
    return { box, label: h("label", {}, box, h("b", {}, title), h("small", {}, detail)) };
  });
  const modes = () => boxes.filter(({ box }) => box.checked).map(({ box }) => /** @type {Mode} */ (box.value));
  const memory = choices(
    "Memory",
    "memory",
    Object.entries(MEMORY).map(([value, words]) => ({ value, ...words })),
  );
  const remember = () => MEMORY[memory.element.hidden ? "off" : memory.value].values;
  const savedForm = openDraft();
  const players = drawSweepAgents(status.limits, () => refresh(), savedForm.layout);
  let caps = drawCapFields(CAPS, status.limits);
  const cap = sweepCapInput(2);
  const money = h("fieldset", "stack", field("Cap for the whole sweep, in dollars", cap), caps.element);
  const [total, obstacle] = [
    h("p", { class: "total", role: "status" }),
    h("p", { class: "alert warn", role: "status" }),
  ];
  const problem = drawProblem();
  const start = h("button", "primary large", icon("play"), "Start the sweep");

  const forecast = drawForecast();

  const takeTerms = () => {
    if (!choice) return;
    const { mode, limits, remember: inOrder } = choice.read();
    memory.value = inOrder ? "on" : "off";
    for (const { box } of boxes) box.checked = box.value === mode;
    const theirs = drawCapFields(CAPS, limits);
    caps.element.replaceWith(theirs.element);
    caps = theirs;
  };
  /** @returns {SuiteDraft} */
  const draft = () => {
    const limits = choice?.read().limits;
    return {
      ...first,
      name: name.value,
      levels: levels.read(),
      modes: modes(),
      repeats: repeats.valueAsNumber,
      remember: remember(),
      observations: levels.observations(),
      ...(money.disabled ? { limits } : { max_cost: cap.valueAsNumber, limits: { ...limits, ...caps.read() } }),
    };
  };
  const refresh = () => {
    players.show(modes(), { ...(choice?.read().limits ?? status.limits), ...caps.read() }, levels.needsVision());
    const [agents, each] = [players.read(modes()), levels.size() * (repeats.valueAsNumber || 0)];
    memory.element.hidden = agents.every(({ agent }) => agent === "planner");
    /** @param {SweepAgent} one */
    const waysOf = ({ agent, mode = modes() }) => mode.length * (agent === "planner" ? 1 : remember().length);
    /** @param {SweepAgent[]} some */
    const runsOf = (some) => some.reduce((sum, one) => sum + each * waysOf(one), 0);
    const [models, runs] = [agents.filter(({ account }) => account), runsOf(agents)];
    const facts = levels.observations()?.map((kind) => OBSERVATIONS[kind].fact) ?? [];
    write(observationNote, `To join the leaderboard on equal terms: ${facts.join(" · ")}.`);
    observationNote.hidden = !facts.length;
    money.hidden = money.disabled = !models.length;
    write(
      total,
      `${count(runs, "run")}. ${maxCostText(models, runsOf(models.filter(({ free }) => !free)), caps.read(), cap.valueAsNumber)}`,
    );
    const limit = `A sweep started here may have ${count(max, "run")}. Use arcade bench for more.`;
    write(obstacle, levels.missing() ?? (runs > max ? limit : runs ? "" : "Choose a level, an agent and a mode."));
    start.disabled = !!obstacle.textContent;
    choice?.show(modes(), caps.read(), models, remember());
    const ready = !start.disabled && form.matches(":valid") && models.some(({ free }) => !free);
    forecast.show(ready ? draft() : null, agents);
  };

  const other = query.has("web")
    ? h("a", { href: "/sweep" }, "Use the suite of puzzles")
    : h("a", { href: "/sweep?web" }, "Use the suite of web tasks");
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
      h("p", "hint", pooling, " ", !board && other),
      levels.element,
      field("Repeats of each level", repeats),
    ),
    h(
      "div",
      "panel stack",
      players.element,
      choice?.element,
      h("fieldset", "choices", h("legend", {}, "Modes"), h("div", {}, ...boxes.map(({ label }) => label))),
      memory.element,
      observationNote,
      money,
    ),
    h("footer", "start-bar wrap-row panel", problem, obstacle, forecast.element, total, start),
  );
  form.onsubmit = () => runAction(start, problem, () => launchSweep(draft(), players.read(modes())));
  takeTerms();
  refresh();
  savedForm.attach(form, players.accountIds);
  fill(main, form);
}
