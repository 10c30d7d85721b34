/** The pooled results of one suite, which `?suite=ID` chooses, and apart from them the outside agents. */

import { getStatus, request } from "../api/client.js";
import { listVisible } from "../api/owner.js";
import { ownerToken } from "../api/owner-tokens.js";
import { poll } from "../api/poll.js";
import { launchSweep, quickSuite } from "../api/sweeps.js";
import { drawProblem, taskButton } from "../lib/actions.js";
import { emptyState, fill, h } from "../lib/dom.js";
import { field } from "../lib/form.js";
import { count, formatDate, formatNumber, joinFacts } from "../lib/format.js";
import { setTitle } from "../lib/header.js";
import { icon } from "../lib/icons.js";
import { update } from "../lib/reconcile.js";
import { drawExternalLeaderboard } from "../sweeps/external-leaderboard.js";
import { drawState } from "../sweeps/progress.js";
import { drawResults } from "../sweeps/results.js";

const POLL = 3000;
/** Results take work, so they are asked for again only after so many times as long as they took. */
const REFRESH_FACTOR = 20;
const INVITATION =
  "A sweep has agents play the same levels, and says who is really better. Start with the planner, a search program " +
  "that is the baseline for every model. It needs no key and costs nothing.";

/** @param {Promise<Status>} status */
function drawInvitation(status) {
  const problem = drawProblem();
  const sweep = async () => launchSweep(quickSuite(await status), [{ agent: "planner" }]);
  const start = taskButton("primary large", problem, sweep, icon("play"), "Run a free sweep");
  const own = h("a", { class: "button large", href: "/sweep" }, icon("key"), "Use your own model");
  const invitation = emptyState("The leaderboard is wide open", INVITATION, h("div", "actions", start, own));
  invitation.append(problem);
  return invitation;
}

/** @param {SweepSummary[]} sweeps @param {boolean} shared whether strangers use this service too */
function drawSweeps(sweeps, shared) {
  const rows = sweeps.map((sweep) =>
    h(
      "li",
      { "data-key": sweep.id },
      h("a", { href: `/sweeps/${sweep.id}` }, sweep.name),
      drawState(sweep),
      shared &&
        !!ownerToken(sweep.id) &&
        h("span", "chip", sweep.published ? "Yours" : "Yours, unlisted: does not rank"),
      h("small", {}, `${formatNumber(sweep.done)} of ${count(sweep.runs, "run")} · ${formatDate(sweep.started_at)}`),
    ),
  );
  return [h("h2", {}, "Recent sweeps"), h("ol", "sweep-list row-list panel", ...rows)];
}

/** @param {SuiteSummary[]} suites @param {string} chosen */
function drawChooser(suites, chosen) {
  const options = suites.map(({ id, name, version, seed_offset, levels }) => {
    const parts = [name, `version ${version}`, count(levels, "level"), seed_offset && `seeds + ${seed_offset}`];
    return h("option", { value: id, selected: id === chosen }, joinFacts(...parts));
  });
  const menu = h("select", { autocomplete: "off" }, ...options);
  menu.onchange = () => location.assign(`/leaderboard?suite=${menu.value}`);
  return field("Suite", menu);
}

/** @param {SuiteSummary[]} suites @param {Results} results @param {Status} status */
function drawHeader(suites, { suite: { id, done, levels, sweeps } }, status) {
  const facts = `${count(done, "verified run")} from ${count(sweeps, "sweep")}. Imports and forks never rank.`;
  const joinable = levels <= status.max_sweep_runs;
  const blank = h("a", { class: joinable ? "button" : "button primary", href: "/sweep" }, "Start a sweep");
  const join = joinable && h("a", { class: "button primary", href: `/sweep?suite=${id}` }, "Add your model");
  return [
    h("div", {}, h("h1", {}, "Leaderboard"), h("p", {}, facts)),
    h("div", "actions", drawChooser(suites, id), blank, join),
  ];
}

/** @param {HTMLElement} main */
export async function show(main) {
  setTitle("Leaderboard");
  const [status, asked] = [getStatus(), new URLSearchParams(location.search).get("suite")];
  const [header, recent, invitation] = [h("header"), h("section", "part stack"), drawInvitation(status)];
  const external = drawExternalLeaderboard();
  /** It stays once chosen, whichever suite is played next. @type {{path: string, view: ReturnType<typeof drawResults>} | undefined} */
  let suite;
  let [stamp, took] = ["", 0];
  const page = h("div", "page leaderboard", invitation, external.element, recent);

  const refresh = async () => {
    const began = performance.now();
    /** @type {[Status, SuiteSummary[], SweepSummary[], LevelLeaderboard[]]} */
    const [service, suites, sweeps, contests] = await Promise.all([
      status,
      request("/leaderboard"),
      listVisible("sweeps", { limit: "10" }),
      request("/outside-leaderboard"),
    ]);
    const chosen = asked || (suites.find(({ done }) => done) ?? suites[0])?.id;
    const latest = JSON.stringify([suites, sweeps.map(({ state, failed }) => [state, failed])]);
    if (chosen && latest !== stamp) {
      const path = suite?.path ?? `/leaderboard/${encodeURIComponent(chosen)}`;
      /** @type {Results} */
      const results = await request(path);
      suite ??= { path, view: drawResults(service, `/api${path}`) };
      suite.view.show(results);
      update(header, ...drawHeader(suites, results, service));
      invitation.replaceWith(header, suite.view.element);
      stamp = latest;
    }
    update(recent, ...drawSweeps(sweeps, service.public));
    recent.hidden = !sweeps.length;
    external.show(contests, service.public);
    took = performance.now() - began;
  };
  await refresh();
  fill(main, page);
  // A suite that has been deleted meanwhile stays as it was last seen.
  poll(refresh, () => Math.max(POLL, REFRESH_FACTOR * took)).catch(() => {});
}
