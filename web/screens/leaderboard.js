/** The pooled results of one suite, which `?suite=ID` chooses, and apart from them the outside agents. */

import { drawProblem, taskButton } from "../actions.js";
import { getStatus, request } from "../api.js";
import { fill, h, placard } from "../dom.js";
import { ownerToken } from "../keys.js";
import { icon } from "../marks.js";
import { listVisible } from "../owning/api.js";
import { field } from "../setup/form.js";
import { drawOutsiders } from "../sweeps/outsiders.js";
import { drawState } from "../sweeps/progress.js";
import { launch, QUICK } from "../sweeps/requests.js";
import { drawResults } from "../sweeps/results.js";
import { count, figure, moment } from "../words.js";

const INVITATION =
  "A sweep has agents play the same levels, and says who is really better. Start with the planner, a search program " +
  "that is the baseline for every model. It needs no key and costs nothing.";

function drawInvitation() {
  const problem = drawProblem();
  const sweep = () => launch(QUICK, [{ agent: "planner" }]);
  const start = taskButton("primary large", problem, sweep, icon("play"), "Run a free sweep");
  const own = h("a", { class: "button large", href: "/sweep" }, icon("key"), "Use your own model");
  const invitation = placard("The leaderboard is wide open", INVITATION, h("div", "actions", start, own));
  invitation.append(problem);
  return invitation;
}

/** @param {SweepSummary[]} sweeps @param {boolean} shared whether strangers use this service too */
function drawSweeps(sweeps, shared) {
  const rows = sweeps.map((sweep) =>
    h(
      "li",
      {},
      h("a", { href: `/sweeps/${sweep.id}` }, sweep.name),
      drawState(sweep),
      shared &&
        !!ownerToken(sweep.id) &&
        h("span", "chip", sweep.published ? "Yours" : "Yours, unlisted: does not rank"),
      h("small", {}, `${figure(sweep.done)} of ${count(sweep.runs, "run")} · ${moment(sweep.started_at)}`),
    ),
  );
  return !!rows.length && h("section", "part", h("h2", {}, "Recent sweeps"), h("ol", "sweep-list panel", ...rows));
}

/** @param {SuiteSummary[]} suites @param {string} chosen */
function drawChooser(suites, chosen) {
  const options = suites.map(({ id, name, version, seed_offset, levels }) => {
    const parts = [name, `version ${version}`, count(levels, "level"), seed_offset && `seeds + ${seed_offset}`];
    return h("option", { value: id, selected: id === chosen }, parts.filter(Boolean).join(" · "));
  });
  const menu = h("select", { autocomplete: "off" }, ...options);
  menu.onchange = () => location.assign(`/leaderboard?suite=${menu.value}`);
  return field("Suite", menu);
}

/** @param {HTMLElement} main */
export async function show(main) {
  document.title = "Leaderboard · Agent Arcade";
  /** @type {[ServiceStatus, SuiteSummary[], SweepSummary[], Contest[]]} */
  const [status, suites, sweeps, contests] = await Promise.all([
    getStatus(),
    request("/leaderboard"),
    listVisible("sweeps", { limit: "10" }),
    request("/outside-leaderboard"),
  ]);
  const recent = drawSweeps(sweeps, status.public);
  const outsiders = drawOutsiders(contests, status.public);
  const chosen =
    new URLSearchParams(location.search).get("suite") || (suites.find(({ done }) => done) ?? suites[0])?.id;
  if (!chosen) return void fill(main, h("div", "page leaderboard", drawInvitation(), outsiders, recent));

  const path = `/leaderboard/${encodeURIComponent(chosen)}`;
  /** @type {Results} */
  const results = await request(path);
  const view = drawResults(status, `/api${path}`);
  view.show(results);
  const { id, done, levels, sweeps: pooled } = results.suite;
  const facts = `${count(done, "verified run")} from ${count(pooled, "sweep")}. Imports and forks never rank.`;
  const start =
    levels <= status.max_sweep_runs
      ? h("a", { class: "button primary", href: `/sweep?suite=${id}` }, "Add your model")
      : h("a", { class: "button primary", href: "/sweep" }, "Start a sweep");
  const header = h(
    "header",
    {},
    h("div", {}, h("h1", {}, "Leaderboard"), h("p", {}, facts)),
    h("div", "actions", drawChooser(suites, chosen), start),
  );
  fill(main, h("div", "page leaderboard", header, view.element, outsiders, recent));
}
