/** Past runs, newest first. */

import { getStatus } from "../api/client.js";
import { listOwn } from "../api/owner.js";
import { ownerToken } from "../api/owner-tokens.js";
import { poll } from "../api/poll.js";
import { getRuns, getVerificationText } from "../api/runs.js";
import { importRun } from "../api/start-run.js";
import { drawProblem, runAction, trackNewest } from "../lib/actions.js";
import { liveTraits } from "../lib/config.js";
import { emptyState, fill, h, onChange, write } from "../lib/dom.js";
import { errorMessage, showError } from "../lib/errors.js";
import { choices } from "../lib/form.js";
import {
  callsModel,
  costName,
  count,
  formatDate,
  isByHand,
  isExternal,
  joinFacts,
  levelLabel,
  modeName,
  observationName,
  playerName,
} from "../lib/format.js";
import { setTitle } from "../lib/header.js";
import { update } from "../lib/reconcile.js";
import { deleteButton, publishSwitch, retention } from "../owner/controls.js";
import { drawImported, originsOf } from "../run/heading.js";
import { drawOutcome } from "../run/status-text.js";

const [PAGE, MAX_PER_REQUEST, POLL] = [30, 500, 2000];

/** @param {number} wanted */
async function newestRuns(wanted) {
  /** @type {RunSummary[]} */
  const runs = [];
  for (let asked = 0; asked < wanted && runs.length === asked; asked += MAX_PER_REQUEST)
    runs.push(...(await getRuns(Math.min(MAX_PER_REQUEST, wanted - asked), runs.at(-1)?.id)));
  return runs;
}

/** @param {RunSummary} run */
function spend(run) {
  const { cost_usd, cost_at_most, estimated_usd, tokens } = run;
  if (isExternal(run) && !isByHand(run)) return ["Cost unknown", "not metered here"];
  if (!callsModel(run)) return ["No model", "nothing to pay"];
  const note = estimated_usd ? `+ ${costName(estimated_usd, cost_at_most)} estimated` : count(tokens, "token");
  if (cost_usd === 0 && !estimated_usd && tokens) return ["Free", note];
  return [cost_usd === null ? "Cost unknown" : costName(cost_usd, cost_at_most), note];
}

/** @param {RunSummary} run @param {boolean} shared whether strangers use this service too @param {() => void} changed by its owner */
function drawRow(run, shared, changed) {
  /** @param {Child[]} lines */
  const cell = ([first, second]) => h("div", {}, first, h("small", {}, second));
  /** @param {string} href @param {string} text */
  const chip = (href, text) => h("span", "chip origin", h("a", { href }, text));
  const yours = isExternal(run) && !run.outcome && !!ownerToken(run.id);
  const title = h("a", { class: "title stretched", href: `/${yours ? "play" : "runs"}/${run.id}` }, run.title);
  const name = cell([title, levelLabel(run.level)]);
  const chips = [
    yours && chip(`/play/${run.id}`, "Your game: continue"),
    ...originsOf(run).map((origin) => h("span", "chip origin", origin)),
    run.imported && drawImported(run.family),
    !!run.memory && h("span", "chip", `With memory: ${run.memory}`),
    run.hinted && h("span", "chip", "Hinted: does not rank"),
  ];
  if (chips.some(Boolean)) name.append(h("p", "origins wrap-row", ...chips));
  const row = h(
    "li",
    { class: "pressable", "data-key": run.id },
    name,
    cell([drawOutcome(run), count(run.moves, "move")]),
    cell([playerName(run), joinFacts(modeName(run), !isByHand(run) && observationName(run.family, run.observation))]),
    cell(spend(run)),
    cell([h("a", { class: "to-trace", href: `/runs/${run.id}/trace` }, "Trace"), formatDate(run.started_at)]),
  );
  if (shared && ownerToken(run.id)) {
    const remove = !!run.outcome && deleteButton("runs", run.id, run.title, changed);
    row.append(h("div", "owner flex-row", publishSwitch("runs", run, changed), remove));
  }
  return row;
}

/** Takes a trace file, and goes to its run unless there is something to say first. */
function drawImport() {
  const input = h("input", { type: "file", hidden: true });
  const button = h("button", { onclick: () => button.ariaBusy || input.click() }, "Import a trace");
  const refusal = drawProblem();
  const importFile = async (/** @type {File} */ file) => {
    const { id, family, renamed } = await importRun(file);
    const caveat = liveTraits(family) && (await getVerificationText(id).catch(() => "Its result cannot be verified."));
    const how = renamed ? " under a new id. Its own was used here before, so the old link stays dead" : "";
    const note = `${file.name} was imported${how}. ${caveat ? `${caveat} ` : ""}`;
    if (renamed || caveat) fill(refusal, note, h("a", { href: `/runs/${id}` }, "Open the run")).classList.remove("bad");
    else location.assign(`/runs/${id}`);
  };
  input.onchange = async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    refusal.classList.add("bad");
    write(button, "Verifying…");
    const refuse = (/** @type {unknown} */ error) =>
      showError(refusal, error, `${file.name} was not imported. ${errorMessage(error)}`);
    await runAction(button, refusal, () => importFile(file).catch(refuse));
    // Choosing the same file again, once it is fixed, must count as a change.
    input.value = "";
    write(button, "Import a trace");
  };
  return { controls: [input, button], refusal };
}

/** @param {HTMLElement} main */
export async function show(main) {
  setTitle("Runs");
  const status = await getStatus();
  const list = h("ol", "history panel");
  const problem = drawProblem();
  const more = h("button", {}, "Show older runs");
  const whose = choices("Whose runs", "whose", [
    { value: "own", title: "Yours", detail: "Unlisted unless you say" },
    { value: "listed", title: "Listed", detail: "Published by their owners" },
  ]);
  const own = () => status.public && whose.value === "own";
  const none = h("p", "alert");
  const startRefresh = trackNewest();
  let length = PAGE;

  /** A newer refresh, as after a press, supersedes one in flight. */
  const refresh = async () => {
    const isNewest = startRefresh();
    const runs = own() ? await listOwn("runs") : await newestRuns(length + 1);
    if (!isNewest()) return;
    const shown = runs.slice(0, length);
    update(list, ...shown.map((run) => drawRow(run, status.public, refreshNow)));
    list.hidden = !shown.length;
    write(none, shown.length ? "" : own() ? "This browser has started no runs here." : "Nobody has listed a run yet.");
    more.hidden = runs.length <= length;
    showPage(shown.length > 0 || status.public);
  };
  const refreshNow = () => refresh().catch((error) => showError(problem, error));
  /** @param {number} rows */
  const turn = (rows) => {
    length = rows;
    return refresh();
  };
  more.onclick = () => runAction(more, problem, () => turn(length + PAGE));
  whose.element.onchange = () => turn(PAGE).catch((error) => showError(problem, error));

  const start = h("a", { class: "button primary", href: "/" }, "Start a run");
  const { controls, refusal } = drawImport();
  const actions = h("div", "actions", ...controls, start);
  const showPage = onChange((/** @type {boolean} */ hasList) => {
    if (hasList) {
      const [header, terms] = [h("header", {}, h("h1", {}, "Runs"), actions), h("p", "hint", retention(status))];
      fill(main, h("div", "page", header, refusal, status.public && whose.element, list, none, problem, more, terms));
    } else {
      const empty = emptyState("No runs yet", "Every run is kept here, to replay, read and export.", actions);
      empty.append(refusal);
      fill(main, empty);
    }
  });
  await refresh();
  // A long list is asked for less often.
  poll(refresh, () => POLL * Math.ceil(length / 100));
}
