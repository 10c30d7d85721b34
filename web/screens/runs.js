/** Past runs, newest first. */

import { getRuns, getStatus, importRun } from "../api.js";
import { fill, h, placard, write } from "../dom.js";
import { ownerToken } from "../keys.js";
import { listOwn } from "../owning/api.js";
import { deleteButton, publishSwitch, retention } from "../owning/controls.js";
import { drawImported, sweepLinks } from "../run/heading.js";
import { drawOutcome } from "../run/telling.js";
import { choices } from "../setup/form.js";
import { costName, count, isExternal, isModel, MODES, moment, playerName, sentence, sightName } from "../words.js";

const PAGE = 30;

/** @param {RunSummary} run */
function spend(run) {
  const { cost_usd, cost_at_most, estimated_usd, tokens } = run;
  if (isExternal(run)) return ["Cost unknown", "not metered here"];
  if (!isModel(run)) return ["No model", "nothing to pay"];
  const note = estimated_usd ? `+ ${costName(estimated_usd, cost_at_most)} estimated` : count(tokens, "token");
  if (cost_usd === 0 && !estimated_usd && tokens) return ["Free", note];
  return [cost_usd === null ? "Cost unknown" : costName(cost_usd, cost_at_most), note];
}

/** @param {RunSummary} run @param {boolean} shared whether strangers use this service too */
function drawRow(run, shared) {
  /** @param {Child[]} lines */
  const cell = ([first, second]) => h("div", {}, first, h("small", {}, second));
  /** @param {string} href @param {string} text */
  const chip = (href, text) => h("span", "chip origin", h("a", { href }, text));
  const yours = isExternal(run) && !run.outcome && !!ownerToken(run.id);
  const title = h("a", { class: "title", href: `/${yours ? "play" : "runs"}/${run.id}` }, run.title);
  const name = cell([title, run.level]);
  const chips = [
    yours && chip(`/play/${run.id}`, "Your game: play on"),
    !!run.race && chip(`/races/${run.race}`, "In a race"),
    ...sweepLinks(run).map((link) => h("span", "chip origin", link)),
    !!run.parent && chip(`/runs/${run.parent}`, "Fork of another run"),
    run.imported && drawImported(),
  ];
  if (chips.some(Boolean)) name.append(h("p", "origins", ...chips));
  const row = h(
    "li",
    {},
    name,
    cell([drawOutcome(run), count(run.moves, "move")]),
    cell([
      playerName(run),
      [`${MODES[run.mode].title} mode`, sightName(run.family, run.observation)].filter(Boolean).join(" · "),
    ]),
    cell(spend(run)),
    cell([h("a", { class: "to-trace", href: `/runs/${run.id}/trace` }, "Trace"), moment(run.started_at)]),
  );
  if (shared && ownerToken(run.id)) {
    const remove = !!run.outcome && deleteButton("runs", run.id, run.title, () => row.remove());
    row.append(h("div", "owner", publishSwitch("runs", run), remove));
  }
  return row;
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
      const { id, renamed } = await importRun(file);
      const why = `${file.name} was imported under a new id. Its own was used here before, so the old link stays dead. `;
      if (renamed) fill(refusal, why, h("a", { href: `/runs/${id}` }, "Open the run"));
      else location.assign(`/runs/${id}`);
      refusal.className = "alert";
    } catch (error) {
      refusal.className = "alert bad";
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
  const status = await getStatus();
  const list = h("ol", "history panel");
  const problem = h("p", { class: "alert bad", role: "alert" });
  const more = h("button", {}, "Show older runs");
  const whose = choices("Whose runs", "whose", [
    { value: "own", title: "Yours", detail: "Unlisted unless you say" },
    { value: "listed", title: "Listed", detail: "Published by their owners" },
  ]);
  const own = () => status.public && whose.value === "own";
  const none = h("p", "alert");
  /** @type {RunSummary[]} */
  let shown = [];

  /** @param {RunSummary[]} before */
  const load = async (before) => {
    const asked = whose.value;
    const runs = own()
      ? (await listOwn("runs")).slice(before.length, before.length + PAGE)
      : await getRuns(PAGE, before.at(-1)?.id);
    if (asked !== whose.value) return;
    shown = [...before, ...runs];
    fill(list, ...shown.map((run) => drawRow(run, status.public))).hidden = !shown.length;
    write(none, shown.length ? "" : own() ? "This browser has started no runs here." : "Nobody has listed a run yet.");
    more.hidden = runs.length < PAGE;
  };
  /** @param {RunSummary[]} before */
  const turn = async (before) => {
    more.disabled = true;
    write(problem, "");
    await load(before).catch((error) => write(problem, sentence(error)));
    more.disabled = false;
  };
  more.onclick = () => turn(shown.filter((run) => !own() || ownerToken(run.id)));
  whose.element.onchange = () => turn([]);
  await load([]);

  const start = h("a", { class: "button primary", href: "/" }, "Start a run");
  const { controls, refusal } = drawImport();
  const actions = h("div", "actions", ...controls, start);
  if (shown.length || status.public) {
    const [header, terms] = [h("header", {}, h("h1", {}, "Runs"), actions), h("p", "hint", retention(status))];
    fill(main, h("div", "page", header, refusal, status.public && whose.element, list, none, problem, more, terms));
  } else {
    const empty = placard("No runs yet", "Every run is kept here, to replay, read and export.", actions);
    empty.append(refusal);
    fill(main, empty);
  }
}
