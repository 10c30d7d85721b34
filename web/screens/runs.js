/** Past runs, newest first. */

import { getRuns, importRun } from "../api.js";
import { fill, h, placard, write } from "../dom.js";
import { ownerToken } from "../keys.js";
import { drawImported } from "../run/heading.js";
import { drawOutcome } from "../run/telling.js";
import { count, dollars, isExternal, isModel, MODES, playerName, sentence, sightName } from "../words.js";

export const STYLES = ["home"];

const PAGE = 30;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {RunSummary} run */
function spend({ agent, cost_usd, estimated_usd, tokens }) {
  if (isExternal(agent)) return ["Cost unknown", "not metered here"];
  if (!isModel(agent)) return ["No model", "nothing to pay"];
  const note = estimated_usd ? `+ ${dollars(estimated_usd)} estimated` : count(tokens, "token");
  return [cost_usd === null ? "Cost unknown" : dollars(cost_usd), note];
}

/** @param {RunSummary} run */
function drawRow(run) {
  /** @param {Child[]} lines */
  const cell = ([first, second]) => h("div", {}, first, h("small", {}, second));
  /** @param {string} href @param {string} text */
  const chip = (href, text) => h("span", "chip origin", h("a", { href }, text));
  const yours = isExternal(run.agent) && !run.outcome && !!ownerToken(run.id);
  const title = h("a", { class: "title", href: `/${yours ? "play" : "runs"}/${run.id}` }, run.title);
  const name = cell([title, run.level]);
  const chips = [
    yours && chip(`/play/${run.id}`, "Your game: play on"),
    !!run.race && chip(`/races/${run.race}`, "In a race"),
    !!run.parent && chip(`/runs/${run.parent}`, "Fork of another run"),
    run.imported && drawImported(),
  ];
  if (chips.some(Boolean)) name.append(h("p", "origins", ...chips));
  return h(
    "li",
    {},
    name,
    cell([drawOutcome(run.outcome), count(run.moves, "move")]),
    cell([
      playerName(run),
      [`${MODES[run.mode].title} mode`, sightName(run.family, run.observation)].filter(Boolean).join(" · "),
    ]),
    cell(spend(run)),
    cell([
      h("a", { class: "to-trace", href: `/runs/${run.id}/trace` }, "Trace"),
      WHEN.format(new Date(run.started_at)),
    ]),
  );
}

/** Takes a trace file, and goes to its run. */
function drawImport() {
  const input = h("input", { type: "file", hidden: true });
  const button = h("button", { onclick: () => button.ariaBusy || input.click() }, "Import a trace");
  const refusal = h("p", { class: "alert bad", role: "alert" });
  input.onchange = async () => {
    const file = input.files?.[0];
    if (!file) return;
    button.ariaBusy = "true";
    write(button, "Verifying…");
    write(refusal, "");
    try {
      location.assign(`/runs/${(await importRun(file)).id}`);
    } catch (error) {
      write(refusal, `${file.name} was not imported. ${sentence(error)}`);
    }
    // Choosing the same file again, once it is mended, must count as a change.
    input.value = "";
    button.ariaBusy = null;
    write(button, "Import a trace");
  };
  return { controls: [input, button], refusal };
}

/** @param {HTMLElement} main */
export async function show(main) {
  document.title = "Runs · Agent Arcade";
  const list = h("ol", "history panel");
  const problem = h("p", { class: "alert bad", role: "alert" });
  const more = h("button", {}, "Show older runs");
  /** @type {string | undefined} */
  let oldest;
  const load = async () => {
    const runs = await getRuns(PAGE, oldest);
    list.append(...runs.map(drawRow));
    oldest = runs.at(-1)?.id;
    more.hidden = runs.length < PAGE;
  };
  more.onclick = async () => {
    more.disabled = true;
    write(problem, "");
    await load().catch((error) => write(problem, sentence(error)));
    more.disabled = false;
  };
  await load();
  const start = h("a", { class: "button primary", href: "/" }, "Start a run");
  const { controls, refusal } = drawImport();
  const actions = h("div", "actions", ...controls, start);
  if (oldest) fill(main, h("div", "page", h("header", {}, h("h1", {}, "Runs"), actions), refusal, list, problem, more));
  else {
    const empty = placard("No runs yet", "Every run is kept here, to replay, read and export.", actions);
    empty.append(refusal);
    fill(main, empty);
  }
}
